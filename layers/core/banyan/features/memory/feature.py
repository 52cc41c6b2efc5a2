from banyan.features.history.events import (
    Forgotten,
    MessagesDeleting,
    MessagesImported,
    RepliesWithdrawn,
    RoomsPassedOn,
)
from banyan.features.memory import commands
from banyan.features.memory.forgetting import late_replies
from banyan.features.memory.forgetting import service as forgetting
from banyan.features.memory.guides import GUIDES
from banyan.features.memory.learning import batches, failed_batches, indexing, replacing, rereading, summaries, tidying
from banyan.features.memory.recall import context as recall
from banyan.features.memory.requests import read_request
from banyan.features.memory.store.ahead import AHEAD
from banyan.features.memory.store.recall import KNOWN
from banyan.features.memory.subjects.mentions import mentions_in
from banyan.features.memory.tools import TOOLS
from banyan.features.memory.transfer import imports
from banyan.kernel import clock
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Context, Feature, Stage
from banyan.language.time.looking_back import days_looked_back_on


def build() -> Feature:
    return Feature(
        "memory",
        preloads=(KNOWN, AHEAD),
        commands=(commands.command,),
        rehearsals=(read_request, mentions_in, lambda text: days_looked_back_on(text, clock.now().date())),
        context=(
            Context("profile", recall.profile, stable=True, data=True, wanted=recall.may_use_memory),
            Context(
                recall.NAME,
                recall.recall,
                data=True,
                slow=True,
                wanted=recall.has_more_than_the_window,
                for_strangers=True,
                in_stories=True,
            ),
        ),
        tools=TOOLS,
        guides=GUIDES,
        stages=(Stage("memory", indexing.after_turn, for_strangers=True, in_stories=True),),
        jobs=(
            indexing.INDEX,
            batches.DIGEST,
            replacing.COMPARE,
            rereading.REREAD,
            summaries.COMPACT,
            failed_batches.RETRY,
            tidying.CONSOLIDATE,
            imports.IMPORT,
            late_replies.CHECK,
        ),
        daily=(indexing.backlog, tidying.schedule_those_due),
        subscriptions=(
            Subscription(MessagesImported, indexing.on_imported),
            Subscription(MessagesDeleting, forgetting.on_messages_deleting),
            Subscription(RoomsPassedOn, indexing.on_rooms_passed_on),
            Subscription(RepliesWithdrawn, forgetting.on_source_withdrawn),
            Subscription(Forgotten, late_replies.on_forgotten),
        ),
    )
