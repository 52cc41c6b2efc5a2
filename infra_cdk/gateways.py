"""The two APIs. Each is made before the functions, which need its address, and routed to them afterwards."""

from aws_cdk import Aws
from aws_cdk import aws_apigatewayv2 as apigw
from aws_cdk import aws_apigatewayv2_authorizers as authorizers
from aws_cdk import aws_apigatewayv2_integrations as integrations
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from infra_cdk.findings import accept
from infra_cdk.names import arn
from infra_cdk.options import Options

STAGE = "live"


def _throttle(options: Options) -> apigw.ThrottleSettings:
    return apigw.ThrottleSettings(rate_limit=options.requests_per_second, burst_limit=2 * options.requests_per_second)


class SocketGateway(Construct):
    def __init__(self, scope: Construct, options: Options) -> None:
        super().__init__(scope, "Socket")
        self.api = apigw.WebSocketApi(
            self, "Api", api_name=f"{options.name}-socket", route_selection_expression="$request.body.type"
        )
        stage = apigw.WebSocketStage(self, "Stage", web_socket_api=self.api, stage_name=STAGE, auto_deploy=True)
        accept(stage, "APIG1", because="Socket access logs need a role that is shared by the whole account.")
        api_id = self.api.api_id
        self.origin = f"wss://{api_id}.execute-api.{Aws.REGION}.amazonaws.com"
        self.url = f"{self.origin}/{STAGE}"
        self.connections_url = self.url.replace("wss://", "https://")
        if options.emulator:
            self.connections_url = f"{options.emulator}/_aws/execute-api/{api_id}/{STAGE}"
            self.url = self.connections_url.replace("https://", "wss://")
        self.connection_arns = [
            arn("execute-api", f"{api_id}/{STAGE}/{method}/@connections/*") for method in ("POST", "DELETE")
        ]

    def route(self, authorizer: lambda_.IFunction, socket: lambda_.IFunction) -> None:
        ticket = authorizers.WebSocketLambdaAuthorizer(
            "Ticket", authorizer, identity_source=["route.request.querystring.ticket"]
        )
        for key in ("$connect", "$disconnect", "message", "$default"):
            # An integration grants API Gateway only the first route that it is bound to, so each route has its own.
            integration = integrations.WebSocketLambdaIntegration("Handler", socket)
            route = self.api.add_route(key, integration=integration, authorizer=ticket if key == "$connect" else None)
            if key != "$connect":
                accept(route, "APIG4", because="A socket can be authorised only when it connects.")


class HttpGateway(Construct):
    def __init__(self, scope: Construct, options: Options) -> None:
        super().__init__(scope, "Http")
        self.api = apigw.HttpApi(self, "Api", api_name=f"{options.name}-http", create_default_stage=False)
        stage = self.api.add_stage("Stage", stage_name="$default", auto_deploy=True, throttle=_throttle(options))
        self.domain = f"{self.api.api_id}.execute-api.{Aws.REGION}.amazonaws.com"
        accept(
            stage, "APIG1", because="Paths can hold webhook secrets. The function logs each request's route instead."
        )
        accept(self, "APIG4", because="The application checks each token; sign-in and webhooks are public by design.")

    def route(self, path: str, name: str, function: lambda_.IFunction) -> None:
        self.api.add_routes(path=path, integration=integrations.HttpLambdaIntegration(name, function))
