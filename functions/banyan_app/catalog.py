"""The features. Their order is the order of direct commands, prompt context and tools."""

from importlib import import_module

from banyan.features.characters.service import character_names, usual_mode
from banyan.features.plugins import loading
from banyan.features.stories.speakers import character_for
from banyan.features.stories.telling import prompt_of
from banyan.kernel.feature import Catalog

FEATURES = [
    "accounts",
    "history",
    "traces",
    "providers",
    "conversation",
    "characters",
    "stories",
    "inner_life",
    "tools",
    "notifications",
    "voice",
    "pictures",
    "stickers",
    "search",
    "files",
    "knowledge",
    "tables",
    # Before the others with commands, since an item on a list may read like one.
    "lists",
    # Before the others that act, so that the words of a message to a relative are passed on and not carried out.
    "family",
    # Before home, so that a scene wins over the device command that its name sounds like.
    "automations",
    "home",
    "reminders",
    "calendars",
    "health",
    "briefing",
    "memory",
    "privacy",
    "builtin_tools",
    "sandbox",
    "mcp",
    "skills",
    "business_setup",
    "channels",
    "customers",
    "satellites",
    "completions",
    "evaluation",
    "operations",
    # Plugins come here.
    # Last, so that its bare "stop" loses to a ringing timer's, and its guidance stands nearest the message.
    "safety",
]


def build() -> Catalog:
    *others, last = own = [import_module(f"banyan.features.{name}.feature").build() for name in FEATURES]
    plugins = loading.installed(own)
    added = [plugin.feature for plugin in plugins if plugin.feature]
    return Catalog([*others, *added, last], character_for, character_names, usual_mode, prompt_of, plugins)
