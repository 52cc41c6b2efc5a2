"""Home Assistant behind `banyan bridge`: commands go down its socket, and it posts the answers back."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from banyan.features.accounts import sockets
from banyan.features.home import links
from banyan.features.home.assistant import problems
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.drivers import offline
from banyan.features.home.models import Applied, Caution, Change, Device, Errand, Home, Outcome
from banyan.features.home.store import bridge_commands
from banyan.kernel import protocol
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id

ANSWER_WITHIN_S = 15
_CHANGES_A_FRAME = 50


@dataclass(frozen=True)
class Bridged:
    host: Host
    home: Home

    def read(self, devices: Sequence[Device]) -> list[Device]:
        return list(devices) if self.is_connected() and not self.home.problem else offline(devices)

    def is_connected(self) -> bool:
        return bool(links.bridge_connections(self.host.db, self.home.household_id))

    def apply(self, changes: Sequence[Change], devices: Sequence[Device], caution: Caution) -> Applied:
        batches = [changes[start : start + _CHANGES_A_FRAME] for start in range(0, len(changes), _CHANGES_A_FRAME)]
        sent = [(self._send(batch, caution), batch) for batch in batches]
        deadline = time.monotonic() + ANSWER_WITHIN_S
        answers = [self._answer(command_id, batch, deadline) for command_id, batch in sent]
        return Applied(
            outcomes=[outcome for answer in answers for outcome in answer.outcomes],
            devices=[device for answer in answers for device in answer.devices],
        )

    def run(self, errand: Errand) -> dict[str, Any]:
        answer = self._answer(self._send([], Caution(), errand), [], time.monotonic() + ANSWER_WITHIN_S)
        if answer.response is not None:
            return answer.response
        problem = answer.problem or problems.NO_ANSWER.en
        code = "timeout" if problem in (problems.NO_ANSWER.en, problems.TOO_SLOW.en) else None
        raise AssistantError(problems.as_phrase(problem), code)

    def _send(self, changes: Sequence[Change], caution: Caution, errand: Errand | None = None) -> str:
        command_id, household_id = new_id(), self.home.household_id
        bridge_commands.add(self.host.db, household_id, command_id)
        unguarded = sorted({each.device for each in changes}.intersection(caution.unguarded))
        asked = {"changes": changes, "unguarded": unguarded, "ways_in": caution.ways_in}
        frame = protocol.encode("home_command", id=command_id, errand=errand and errand.model_dump(), **asked)
        connections = links.bridge_connections(self.host.db, household_id)
        if not any(sockets.send(self.host, [each], frame) for each in connections):
            bridge_commands.remove(self.host.db, command_id)
            raise AssistantError(problems.NO_BRIDGE)
        return command_id

    def _answer(self, command_id: str, changes: Sequence[Change], deadline: float) -> Applied:
        """The answer reaches another process, so it is looked for in the database."""
        pause = 0.005
        while not (answer := bridge_commands.answer_to(self.host.db, command_id)) and time.monotonic() < deadline:
            time.sleep(pause)
            pause = min(pause * 1.3, 0.1)
        bridge_commands.remove(self.host.db, command_id)
        applied = answer or Applied(outcomes=[])
        told = {outcome.change: outcome for outcome in applied.outcomes}
        outcomes = [told.get(change) or Outcome(change=change, status="unconfirmed") for change in changes]
        return applied.model_copy(update={"outcomes": outcomes})
