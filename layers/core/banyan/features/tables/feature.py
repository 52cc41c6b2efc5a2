from banyan.features.characters.events import CharacterDeleted
from banyan.features.tables.context import describe
from banyan.features.tables.guide import GUIDE
from banyan.features.tables.references import SUPPLY
from banyan.features.tables.store.tables import GRANTED, forget_character
from banyan.features.tables.tools import TOOLS
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Context, Feature


def build() -> Feature:
    return Feature(
        "tables",
        preloads=(GRANTED,),
        context=(Context("tables", describe, stable=True, for_strangers=True),),
        tools=TOOLS,
        guides=(GUIDE,),
        supplies=(SUPPLY,),
        subscriptions=(Subscription(CharacterDeleted, forget_character),),
    )
