"""The container's health check. It runs twice a minute, so it imports nothing of Banyan."""

import os
import sys
from http.client import HTTPConnection


def problem(port: int) -> str | None:
    connection = HTTPConnection("127.0.0.1", port, timeout=8)
    try:
        connection.request("GET", "/api/v1/health")
        answer = connection.getresponse()
        return None if answer.status == 200 else answer.read().decode()
    except OSError as error:
        return f"Nothing answers on port {port}: {error}"
    finally:
        connection.close()


if __name__ == "__main__":
    sys.exit(problem(int(os.environ["BANYAN_HTTP_PORT"])))
