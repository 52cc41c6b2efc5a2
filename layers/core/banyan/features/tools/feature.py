from banyan.features.tools import confirming, registry
from banyan.features.tools.claims.reading import claims_in, read_ask
from banyan.features.tools.store import tool_calls, tool_grants
from banyan.kernel.feature import Context, Feature
from banyan.kernel.uses import Supply, Thing


def build() -> Feature:
    return Feature(
        "tools",
        preloads=(tool_grants.GRANTS, tool_calls.MADE),
        commands=(confirming.take_answer,),
        rehearsals=(lambda text: claims_in(text, read_ask(text)),),
        context=(Context("tool calls", confirming.unseen_calls, data=True, for_strangers=True),),
        supplies=(Supply(("tool",), lambda caller: (Thing("tool", tool.name) for tool in registry.all_tools(caller))),),
        daily=(lambda host: tool_calls.expire_questions(host.db),),
        retention=(tool_calls.RETENTION,),
    )
