# The AWS deployment. docs/aws.md has the options, which go in cdk.json.
NODE := $(BIN)/python scripts/with_node.py

.PHONY: bundle synth

bundle: dev-env $(WEB)
	$(BIN)/python -m infra_cdk.bundle

synth: bundle ## Write the CloudFormation templates to cdk.out/
	$(NODE) $(BIN)/python -m infra_cdk.app
