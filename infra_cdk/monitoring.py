"""Log groups, alarms and the dashboard."""

from collections.abc import Mapping

from aws_cdk import Aws, Duration, RemovalPolicy
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_cloudwatch_actions as actions
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from aws_cdk import aws_rds as rds
from aws_cdk import aws_sns as sns
from aws_cdk import aws_sns_subscriptions as subscriptions
from aws_cdk import aws_sqs as sqs
from aws_cdk import aws_stepfunctions as sfn
from constructs import Construct

from infra_cdk.options import Options


def log_group(scope: Construct, name: str) -> logs.LogGroup:
    return logs.LogGroup(scope, name, retention=logs.RetentionDays.ONE_MONTH, removal_policy=RemovalPolicy.DESTROY)


class Monitoring(Construct):
    """CloudWatch bills an alarm by the metric, and the first ten are free, so only what needs a person has one."""

    def __init__(self, scope: Construct, options: Options) -> None:
        super().__init__(scope, "Monitoring")
        self._namespace = options.name
        self._topic = sns.Topic(self, "Alarms", enforce_ssl=True)
        # Giving the topic a policy removes the default one, which let the account's alarms publish.
        own_account = {"StringEquals": {"aws:SourceAccount": Aws.ACCOUNT_ID}}
        self._topic.grant_publish(iam.ServicePrincipal("cloudwatch.amazonaws.com", conditions=own_account))
        if options.alarm_email:
            self._topic.add_subscription(subscriptions.EmailSubscription(options.alarm_email))
        self._dashboard = cloudwatch.Dashboard(self, "Dashboard", dashboard_name=f"{options.name}-{Aws.REGION}")

    def watch_functions(self, functions: Mapping[str, lambda_.Function]) -> None:
        for name in ("socket", "turn", "stage", "jobs"):
            self._alarm(f"{name.title()}Errors", functions[name].metric_errors(), 3, f"The {name} function is failing")
        self._alarm("Throttled", lambda_.Function.metric_all_throttles(), 1, "The account is out of Lambda concurrency")
        self._row(
            Invocations=[each.metric_invocations(label=name) for name, each in functions.items()],
            Errors=[each.metric_errors(label=name) for name, each in functions.items()],
            Duration=[each.metric_duration(label=name, statistic="p95") for name, each in functions.items()],
        )

    def watch_product(self, server_errors: cloudwatch.Metric) -> None:
        failed = self._own_metric("TurnsFailed", "Sum")
        self._alarm("TurnsFailed", failed, 3, "Replies are failing: look at the model providers and the NAT")
        # A waking database is answered with 503 for up to a minute, so one bad period means nothing.
        self._alarm("ServerErrors", server_errors, 5, "The HTTP API keeps answering with errors", periods=3)
        first_text = [self._own_metric("FirstText", statistic) for statistic in ("p50", "p95")]
        self._row(
            Replies=[failed, self._own_metric("FirstText", "SampleCount")], FirstText=first_text, Http=[server_errors]
        )

    def watch_deferred_work(self, machine: sfn.StateMachine, wake: sqs.Queue, dead_letters: sqs.Queue) -> None:
        undelivered = dead_letters.metric_approximate_number_of_messages_visible()
        waiting = wake.metric_approximate_age_of_oldest_message()
        self._alarm("DeadLetters", undelivered, 1, "A turn or a wake-up could not be delivered")
        self._row(
            Stages=[machine.metric_started(), machine.metric_failed()], WakeUps=[waiting], DeadLetters=[undelivered]
        )

    def watch_database(self, cluster: rds.DatabaseCluster) -> None:
        load = cluster.metric_acu_utilization()
        self._alarm("DatabaseFull", load, 90, "The database is at its largest size: raise max_acu", periods=3)
        self._row(
            DatabaseCapacity=[cluster.metric_serverless_database_capacity()],
            DatabaseConnections=[cluster.metric_database_connections()],
            DatabaseLoad=[load],
        )

    def _own_metric(self, name: str, statistic: str) -> cloudwatch.Metric:
        return cloudwatch.Metric(
            namespace=self._namespace, metric_name=name, dimensions_map={"service": "turn"}, statistic=statistic
        )

    def _alarm(self, name: str, metric: cloudwatch.Metric, threshold: int, meaning: str, periods: int = 1) -> None:
        alarm = metric.with_(period=Duration.minutes(5)).create_alarm(
            self,
            name,
            alarm_description=meaning,
            threshold=threshold,
            evaluation_periods=periods,
            treat_missing_data=cloudwatch.TreatMissingData.NOT_BREACHING,
        )
        alarm.add_alarm_action(actions.SnsAction(self._topic))

    def _row(self, **graphs: list[cloudwatch.Metric]) -> None:
        widgets = (cloudwatch.GraphWidget(title=title, left=metrics, width=8) for title, metrics in graphs.items())
        self._dashboard.add_widgets(*widgets)
