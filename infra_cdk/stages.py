"""The state machine that runs a turn's stages side by side. It carries ids, never text."""

from aws_cdk import Duration
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_stepfunctions as sfn
from aws_cdk import aws_stepfunctions_tasks as tasks
from constructs import Construct

from infra_cdk.findings import accept, accept_wildcard
from infra_cdk.monitoring import log_group
from infra_cdk.names import Names

STAGES = ("memory", "home", "review")


class Stages(Construct):
    def __init__(self, scope: Construct, names: Names, function: lambda_.IFunction) -> None:
        super().__init__(scope, "Stages")
        fan_out = sfn.Parallel(self, "Fan out").branch(*(self._branch(stage, function) for stage in STAGES))
        self.machine = sfn.StateMachine(
            self,
            "Machine",
            state_machine_name=names.state_machine,
            state_machine_type=sfn.StateMachineType.EXPRESS,
            definition_body=sfn.DefinitionBody.from_chainable(fan_out),
            logs=sfn.LogOptions(destination=log_group(self, "Logs"), level=sfn.LogLevel.ERROR),
        )
        accept_wildcard(self.machine, "*", because="Log delivery cannot be limited to a resource.")
        accept_wildcard(self.machine, f"{function.function_arn}:*", because="The stage function's versions.")
        accept(self.machine, "SF1", because="Failures are logged. Logging every step would cost more than running it.")
        accept(self.machine, "SF2", because="Each turn has its own trace in the web app.")

    def _branch(self, stage: str, function: lambda_.IFunction) -> sfn.IChainable:
        def outcome(name: str) -> sfn.Pass:
            return sfn.Pass(self, f"{stage} {name}", result=sfn.Result.from_object({"stage": stage, "outcome": name}))

        job = f"$.jobs.{stage}"
        run = tasks.LambdaInvoke(
            self,
            f"Run {stage}",
            lambda_function=function,
            payload=sfn.TaskInput.from_object({"job_id": sfn.JsonPath.string_at(job)}),
            retry_on_service_exceptions=False,
        )
        run.add_retry(errors=[sfn.Errors.ALL], interval=Duration.seconds(1), max_attempts=1)
        # Without this, one failure would cancel the other branches. The job stays in its table for the next run.
        run.add_catch(outcome("failed"))
        needed = sfn.Choice(self, f"Is {stage} needed?")
        return needed.when(sfn.Condition.is_present(job), run.next(outcome("done"))).otherwise(outcome("skipped"))
