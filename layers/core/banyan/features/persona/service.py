from functools import cache
from importlib.resources import files

import yaml

from banyan.kernel.character import Character
from banyan.kernel.text import Language
from banyan.kernel.turn import Utterance


def character_for(utterance: Utterance) -> Character:
    return _shipped("rong", utterance.person.language)


@cache
def _shipped(name: str, language: Language) -> Character:
    definition = yaml.safe_load((files(__package__) / "characters" / f"{name}.yaml").read_text("utf-8"))
    return Character(id=definition["id"], language=language, **definition[language])
