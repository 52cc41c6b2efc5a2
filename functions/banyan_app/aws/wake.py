"""Wake-ups to the second, from a scheduler that is exact only to the minute.

A distant time gets a one-time schedule a little before it. The jobs handler then finds nothing due and asks for
the same time again, which is now near enough for a delayed message. That early run also resumes the database.
"""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from uuid import uuid4

import orjson

from banyan_app.aws.client import Client
from banyan_app.aws.deployment import Deployment

# SQS could wait for 15 minutes, but Aurora pauses after 5 and would then make the job late.
NEAR = timedelta(minutes=4)
# A schedule fires up to a minute late, and a paused database can need most of another.
HEAD_START = timedelta(minutes=2)


@dataclass(frozen=True)
class ScheduledWake:
    client: Client
    deployment: Deployment

    def at(self, when: datetime) -> None:
        wait = when - datetime.now(UTC)
        if wait <= NEAR:
            self._delay(max(0, math.ceil(wait.total_seconds())))
        else:
            self._schedule((when - HEAD_START).astimezone(UTC))

    def _delay(self, seconds: int) -> None:
        message = {"QueueUrl": self.deployment.wake_queue_url, "MessageBody": "{}", "DelaySeconds": seconds}
        self.client.call("sqs", "AmazonSQS.SendMessage", message)

    def _schedule(self, minute: datetime) -> None:
        """One schedule serves everything due in its minute, so a name that is taken means that all is well."""
        schedule = {
            "GroupName": self.deployment.schedule_group,
            "ScheduleExpression": f"at({minute:%Y-%m-%dT%H:%M}:00)",
            "FlexibleTimeWindow": {"Mode": "OFF"},
            "ActionAfterCompletion": "DELETE",
            "Target": {
                "Arn": self.deployment.jobs_function,
                "RoleArn": self.deployment.schedule_role,
                "Input": "{}",
                "DeadLetterConfig": {"Arn": self.deployment.dead_letter_queue},
            },
            "ClientToken": str(uuid4()),
        }
        url = f"{self.client.endpoint('scheduler')}/schedules/wake-{minute:%Y%m%d-%H%M}"
        headers = {"content-type": "application/json"}
        self.client.request("scheduler", "POST", url, orjson.dumps(schedule), headers, {HTTPStatus.CONFLICT})
