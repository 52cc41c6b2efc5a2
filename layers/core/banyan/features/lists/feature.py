from functools import partial

from banyan.features.lists import commands, phrasings, store
from banyan.features.lists.guides import GUIDE
from banyan.features.lists.tools import LISTS
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature(
        "lists",
        preloads=(store.HAS_ITEMS,),
        commands=(commands.answer,),
        commands_at_home=True,
        rehearsals=(partial(phrasings.readings, after_adding=False),),
        tools=(LISTS,),
        guides=(GUIDE,),
    )
