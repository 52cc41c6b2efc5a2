"""Works out what to say with the model."""

import time
from functools import partial

from banyan.features.conversation import context, prompt
from banyan.features.conversation.first_reply import FirstReply
from banyan.features.conversation.guided import Guided
from banyan.features.conversation.output import Output
from banyan.features.conversation.tool_loop import ToolLoop
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.llm import spending
from banyan.llm.routing import Route, Routing

_LONGEST_PREPARATION_S = 600


def answer(turn: Turn, output: Output) -> None:
    spending.check_caps(turn.host, turn.person, turn.loaded, for_strangers=Caller.of(turn).by_a_customer)
    routing = Routing.of(turn)
    chain = _ready_chain(turn, output, routing)
    if turn.continuing:
        output.go_on_from(turn.continuing)
    if turn.in_story:
        with turn.trace.span("story"):
            turn.once(turn.host.catalog.story)
    if turn.host.local_chat:
        turn.host.local_chat.expect(turn.session_id)
    with turn.trace.span("context"):
        written = context.gather(turn, output.live, tiny=all(route.tiny for route in chain))
    if not turn.in_story and (fast := routing.chain("fast")):
        output.first_reply = FirstReply(turn, output.live, fast[0])
    if chain and chain[0].small and not (chain[0].tiny or turn.in_story):
        guided = Guided(turn, output, [route for route in chain if not route.tiny], written)
        with turn.trace.span("tools"):
            said = guided.answer()
        if said:
            return output.paragraph(said)
        written = guided.written
    return ToolLoop(turn, output, chain, partial(prompt.request, turn, written)).run()


def _ready_chain(turn: Turn, output: Output, routing: Routing) -> list[Route]:
    """A model that is still downloading or loading is waited for, if there is no other."""
    deadline = time.monotonic() + _LONGEST_PREPARATION_S
    while True:
        preparing = any(state.status == "preparing" for state in routing.local_states())
        chain = routing.chain("chat", turn.character.model_id)
        if chain or not preparing or time.monotonic() > deadline:
            return chain
        time.sleep(0.1)
        output.tick()
