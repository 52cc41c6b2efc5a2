import sys
from collections.abc import Iterator

import click

# Far more than a message may be in any encoding, so whatever is cut here is refused as too long.
_LONGEST_PIPE = 2**20


@click.command("chat")
@click.argument("message", nargs=-1)
@click.option("--url", envvar="BANYAN_URL", default="http://127.0.0.1:8000", show_default=True, show_envvar=True)
@click.option("--username", "-u", envvar="BANYAN_USERNAME", show_envvar=True, help="Asked for the first time.")
@click.option("--continue", "-c", "resume", is_flag=True, help="Go on with the latest conversation.")
@click.option("--sign-out", is_flag=True, help="End the sign-in that is kept on this computer.")
def command(message: tuple[str, ...], url: str, username: str | None, resume: bool, sign_out: bool) -> None:
    """Talk to a running Banyan: one MESSAGE, or a conversation. Ctrl-C stops a reply, and Ctrl-D leaves."""
    from banyan_app.terminal.account import Account
    from banyan_app.terminal.conversation import Conversation

    account = Account(url)
    if sign_out:
        account.sign_out()
        return
    piped = not message and not sys.stdin.isatty()
    text = _piped_text() if piped else " ".join(message)
    account.sign_in(username, may_ask=not piped)
    conversation = Conversation(account, resume)
    if message or piped:
        sys.exit(0 if conversation.say(text) else 1)
    for line in _typed_lines():
        conversation.say(line)


def _piped_text() -> str:
    from banyan.kernel.decoding import UndecodableError, decode

    try:
        return decode(sys.stdin.buffer.read(_LONGEST_PIPE))
    except UndecodableError as error:
        raise click.ClickException(str(error)) from None


def _typed_lines() -> Iterator[str]:
    import readline  # noqa: F401 - gives input() editing and history

    while True:
        try:
            line = input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            click.echo()
            return
        if line:
            yield line
