"""From a day's counts to a month's bill: US dollars in us-east-1, from second-hand quotations of list prices."""

DAYS_A_MONTH = 730 / 24
MILLION = 1e6

ACU_HOUR, ACUS = 0.12, (0.5, 1)
GB_SECOND = {"arm64": 0.0000133334, "x86_64": 0.0000166667}
INVOCATION, HTTP_REQUEST, FRAME, SOCKET_MINUTE = 0.20 / MILLION, 1 / MILLION, 1 / MILLION, 0.25 / MILLION
EXECUTION, QUEUE_REQUEST = 1 / MILLION, 0.40 / MILLION
FIXED = {
    "The NAT instance, its disk and its address": 7.40,
    "Three secrets, the voice image and the buckets": 1.50,
    "Aurora's storage and I/O": 0.30,
    "Lambda's polling of the queue": 0.30,
}

# The simulated clock stands still while a function runs, so these are assumed.
INVOCATION_S, MODEL_CALL_S, EMBEDDING_CALL_S = 0.3, 5, 0.3
FRAMES_A_STREAMED_REPLY = 40


def database(awake):
    """At the smallest size, and at twice that."""
    return [awake.total_seconds() / 3600 * acus * ACU_HOUR * DAYS_A_MONTH for acus in ACUS]


def functions(usage, templates):
    def of(name, invocations):
        function = templates.function(name)
        waiting_s = usage.model_calls[name] * MODEL_CALL_S + usage.embedding_calls[name] * EMBEDDING_CALL_S
        gb_seconds = (invocations * INVOCATION_S + waiting_s) * function["MemorySize"] / 1024
        return invocations * INVOCATION + gb_seconds * GB_SECOND[function["Architectures"][0]]

    return sum(of(*each) for each in usage.invocations.items()) * DAYS_A_MONTH


def frames(usage):
    pushed = usage.aws_calls["execute-api:ManageConnections"] + usage.streamed_replies * FRAMES_A_STREAMED_REPLY
    return pushed + usage.invocations["socket"]


def gateways_and_queues(usage):
    sockets = frames(usage) * FRAME + usage.socket_minutes * SOCKET_MINUTE
    # A message is sent, received and deleted.
    later = (
        usage.aws_calls["states:StartExecution"] * EXECUTION + 3 * usage.aws_calls["sqs:SendMessage"] * QUEUE_REQUEST
    )
    return (sockets + usage.invocations["http"] * HTTP_REQUEST + later) * DAYS_A_MONTH
