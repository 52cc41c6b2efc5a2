# The AWS deployment. Its options go in cdk.json; see docs/aws.md.
FUNCTION ?= http
EVENT ?= $(firstword $(sort $(wildcard events/$(FUNCTION)-*.json)))

.PHONY: bundle synth deploy destroy test-aws aws-costs sam-local

bundle: dev-env $(WEB)
	$(BIN)/python -m infra_cdk.bundle

synth: bundle ## Write the CloudFormation templates to cdk.out/
	$(WITH_NODE) $(BIN)/python -m infra_cdk.app

deploy: synth ## Deploy to AWS, or upgrade, and print the address
	$(WITH_NODE) $(BIN)/python -m infra_cdk.deploy

destroy: synth ## Delete the app from AWS. The database, files and keys stay
	$(WITH_NODE) $(BIN)/python -m infra_cdk.deploy --destroy

test-aws: dev-env $(WEB) ## Run the built bundle, and deploy it to a local emulator
	$(WITH_NODE) $(BIN)/pytest -m optional tests/infra $(ARGS)

aws-costs: dev-env ## Count what each kind of user's day asks of AWS, and write docs/aws-costs.md
	$(BIN)/python -m tests.infra.costs

sam-local: synth ## Run FUNCTION on EVENT in Lambda's own image, against what is deployed. Needs Docker
	$(BIN)/python -m infra_cdk.sam_local $(FUNCTION) $(EVENT)
