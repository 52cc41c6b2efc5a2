"""Structured logs and metrics for CloudWatch. Neither ever holds an event or an exception's message."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.logging.utils import copy_config_to_registered_loggers
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from aws_lambda_powertools.utilities.parameters import GetParameterError
from botocore.exceptions import ClientError

from banyan.features.traces import export
from banyan.kernel.logs import describe, log, log_failure


class HandlerError(Exception):
    """Stands in for the real error, whose message Lambda would log and Step Functions would keep."""


@contextmanager
def observed(context: Any) -> Iterator[None]:
    _logger().append_keys(request_id=context.aws_request_id)
    try:
        yield
    except Exception as error:  # noqa: BLE001 - raised again, without its message
        log_failure("handler", error)
        raise HandlerError(describe(error)) from None
    finally:
        export.flush()


@cache
def _logger() -> Logger:
    logger = Logger()
    copy_config_to_registered_loggers(logger, include={log.name})
    log.addFilter(_drop_exception)
    log.addFilter(_count_turn)
    # Its warnings name the addresses that it retries, and a webhook's address is a secret.
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    return logger


def _drop_exception(record: logging.LogRecord) -> bool:
    """Powertools prints every extra field, and would print this one's message."""
    failure = record.__dict__.pop("failure", None)
    if isinstance(failure, ClientError | GetParameterError):
        record.aws = str(failure)
    return True


def _count_turn(record: logging.LogRecord) -> bool:
    if turn := getattr(record, "turn", None):
        metrics = EphemeralMetrics()
        metrics.add_metric("TurnsFailed", MetricUnit.Count, int(turn["status"] == "failed"))
        if turn["ttft_ms"]:
            metrics.add_metric("FirstText", MetricUnit.Milliseconds, turn["ttft_ms"])
        metrics.flush_metrics()
    return True
