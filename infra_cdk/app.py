"""Writes the templates. It needs no account, so it runs with or without the CDK command line."""

import os
from pathlib import Path

from aws_cdk import App, Tags, Validations
from cdk_nag import AwsSolutionsChecks

from infra_cdk.app_stack import AppStack
from infra_cdk.data_stack import DataStack
from infra_cdk.options import ASSEMBLY, options_in, saved_context

# The templates point at the bundle instead of a copy, which is also how SAM finds the code.
ASSETS_IN_PLACE = {"aws:cdk:disable-asset-staging": True, "aws:cdk:enable-asset-metadata": True}


def synthesise(directory: Path) -> None:
    """Fails on any finding of cdk-nag that has not been accepted with a reason."""
    app = App(outdir=str(directory), context=saved_context() | ASSETS_IN_PLACE, analytics_reporting=False)
    options = options_in(app.node.get_all_context())
    data = DataStack(app, options)
    for stack in (data, AppStack(app, options, data)):
        # A DependsOn that CDK adds although a reference implies it.
        stack.add_metadata("cfn-lint", {"config": {"ignore_checks": ["W3005"]}})
    Tags.of(app).add("banyan:deployment", options.name)
    if not options.emulator:
        Validations.of(app).add_plugins(AwsSolutionsChecks(app))
    app.synth()


if __name__ == "__main__":
    synthesise(Path(os.environ.get("CDK_OUTDIR", ASSEMBLY)))
