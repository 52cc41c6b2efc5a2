"""The Lambda functions, each with a role of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from aws_cdk import Duration, Size
from aws_cdk import aws_ecr_assets as ecr_assets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from infra_cdk.findings import accept, accept_wildcard
from infra_cdk.grants import Grants, Use, allow
from infra_cdk.monitoring import log_group
from infra_cdk.names import Names
from infra_cdk.network import Network
from infra_cdk.options import Options

RUNTIME = lambda_.Runtime.PYTHON_3_13
ONE_CPU_MB = 1769
NETWORK_INTERFACES = (
    "ec2:CreateNetworkInterface ec2:DescribeNetworkInterfaces ec2:DescribeSubnets ec2:DeleteNetworkInterface "
    "ec2:AssignPrivateIpAddresses ec2:UnassignPrivateIpAddresses"
)
CORE = (Use.MASTER_KEY, Use.DATABASE, Use.PUSH, Use.WAKE, Use.BLOBS)
# The socket answers a crisis by itself, stages included.
TURNS = (*CORE, Use.TURN, Use.STAGES, Use.READER)
# A tool or a job may run in any function that hosts features, and may use any port there.
FEATURES = (*TURNS, Use.VOICE, Use.SANDBOX)


@dataclass(frozen=True)
class Spec:
    seconds: int
    memory_mb: int
    uses: tuple[Use, ...]
    asynchronous: bool = False
    disk_mb: int | None = None


SPECS = {
    # It also takes and restores backups, which pass through its disk and bring their own master key.
    "migrate": Spec(
        840, ONE_CPU_MB, (Use.MASTER_KEY, Use.NEW_MASTER_KEY, Use.DATABASE, Use.WAKE, Use.BLOBS), disk_mb=6144
    ),
    "authorizer": Spec(10, 1024, (Use.MASTER_KEY,)),
    # API Gateway stops waiting after 29 s, but the function goes on holding a message for a database that is waking.
    "socket": Spec(120, ONE_CPU_MB, TURNS),
    "http": Spec(29, ONE_CPU_MB, (*FEATURES, Use.EDGE_PROOF)),
    "turn": Spec(600, 1024, FEATURES, asynchronous=True),
    "stage": Spec(140, 1024, FEATURES),
    # A run takes jobs for a minute, and the longest may then need ten.
    "jobs": Spec(700, ONE_CPU_MB, FEATURES, asynchronous=True),
    # The most memory that a new account allows. A voice message that it has heard is read for risk, and starts a turn.
    "voice": Spec(600, 3008, (*CORE, Use.TURN, Use.READER, Use.VOICE, Use.EDGE_PROOF), asynchronous=True),
}


class Functions(Construct):
    def __init__(
        self,
        scope: Construct,
        options: Options,
        network: Network | None,
        grants: Grants,
        environment: Mapping[str, str],
        dead_letters: sqs.IQueue,
    ) -> None:
        super().__init__(scope, "Functions")
        self._options = options
        self._names = Names(options.name)
        self._network = network
        self._grants = grants
        self._environment = environment
        self._dead_letters = dead_letters
        self._code = lambda_.Code.from_asset(str(options.bundle / "function"))
        # Apart, so that an upgrade which changes no dependency uploads little.
        self._layers = [self._layer("dependencies"), self._layer("core")]
        wanted = [name for name in SPECS if name != "voice" or (options.voice and not options.emulator)]
        self.by_name = {name: self._function(name, SPECS[name]) for name in wanted}
        self.by_name["sandbox"] = self._sandbox()
        self.by_name["reader"] = self._reader()
        accept(self, "L1", because="The layer is built and tested for Python 3.13, which is supported until 2029.")

    def _layer(self, name: str) -> lambda_.ILayerVersion:
        return lambda_.LayerVersion(
            self,
            name.title(),
            code=lambda_.Code.from_asset(str(self._options.bundle / name)),
            compatible_runtimes=[RUNTIME],
            compatible_architectures=[lambda_.Architecture.ARM_64],
        )

    def _function(self, name: str, spec: Spec) -> lambda_.Function:
        scope = Construct(self, name.title())
        # The authorizer needs no database, and outside the VPC it does not depend on the NAT.
        network = self._network if Use.DATABASE in spec.uses else None
        logs = log_group(scope, "Logs")
        role = _role(scope, in_network=network is not None)
        role.add_to_policy(allow("logs:CreateLogStream logs:PutLogEvents", logs.log_group_arn))
        for use in spec.uses:
            for statement in self._grants[use]:
                role.add_to_policy(statement)
        properties: dict[str, Any] = {
            "function_name": self._names.of(name),
            "architecture": lambda_.Architecture.ARM_64,
            "memory_size": spec.memory_mb,
            "ephemeral_storage_size": Size.mebibytes(spec.disk_mb) if spec.disk_mb else None,
            "timeout": Duration.seconds(spec.seconds),
            "environment": {**self._environment, "POWERTOOLS_SERVICE_NAME": name},
            "role": role,
            "log_group": logs,
        }
        if network:
            properties |= {
                "vpc": network.vpc,
                "vpc_subnets": network.with_egress,
                "security_groups": [network.functions],
            }
        if spec.asynchronous:
            # One job asks for the next one's wake-up. Lambda would take that for a runaway loop after 16 rounds.
            properties |= {"dead_letter_queue": self._dead_letters, "recursive_loop": lambda_.RecursiveLoop.ALLOW}
        if name == "voice":
            image = lambda_.DockerImageCode.from_image_asset(
                str(self._options.bundle / "voice"), platform=ecr_assets.Platform.LINUX_AMD64
            )
            # onnxruntime aborts on Lambda's arm64 machines, which hide the processor's description.
            properties["architecture"] = lambda_.Architecture.X86_64
            return lambda_.DockerImageFunction(scope, "Function", code=image, **properties)
        handler = f"banyan_app.handlers.{name}.handler"
        return lambda_.Function(
            scope, "Function", runtime=RUNTIME, code=self._code, layers=self._layers, handler=handler, **properties
        )

    def _reader(self) -> lambda_.Function:
        """Apart, since its libraries would not fit beside the layers, and onnxruntime needs x86-64 there."""
        scope = Construct(self, "Reader")
        logs, role = log_group(scope, "Logs"), _role(scope, in_network=False)
        role.add_to_policy(allow("logs:CreateLogStream logs:PutLogEvents", logs.log_group_arn))
        return lambda_.Function(
            scope,
            "Function",
            function_name=self._names.of("reader"),
            runtime=RUNTIME,
            architecture=lambda_.Architecture.X86_64,
            code=lambda_.Code.from_asset(str(self._options.bundle / "reader")),
            handler="banyan_app.handlers.reader.handler",
            memory_size=ONE_CPU_MB,
            timeout=Duration.seconds(10),
            role=role,
            log_group=logs,
        )

    def _sandbox(self) -> lambda_.Function:
        """Runs people's code, so it has no layer, no settings, no permission, no log and no route to anywhere."""
        scope = Construct(self, "Sandbox")
        network = self._network
        return lambda_.Function(
            scope,
            "Function",
            function_name=self._names.of("sandbox"),
            runtime=RUNTIME,
            architecture=lambda_.Architecture.ARM_64,
            code=lambda_.Code.from_asset(str(self._options.bundle / "sandbox")),
            handler="runner.handler",
            memory_size=1024,
            timeout=Duration.seconds(40),
            role=_role(scope, in_network=network is not None),
            # A warm environment is otherwise handed from one household to the next.
            tenancy_config=lambda_.TenancyConfig.PER_TENANT,
            vpc=network.vpc if network else None,
            vpc_subnets=network.isolated if network else None,
            security_groups=[network.sealed] if network else None,
        )


def _role(scope: Construct, *, in_network: bool) -> iam.Role:
    role = iam.Role(scope, "Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
    if in_network:
        role.add_to_policy(allow(NETWORK_INTERFACES, "*"))
        accept_wildcard(role, "*", because="Lambda requires it for network interfaces; the code is denied them.")
        # Lambda itself needs these to join the VPC. The key is set only on calls made by the function's own code.
        own_code = {"Null": {"lambda:SourceFunctionArn": "false"}}
        role.add_to_policy(
            iam.PolicyStatement(
                effect=iam.Effect.DENY, actions=NETWORK_INTERFACES.split(), resources=["*"], conditions=own_code
            )
        )
    return role
