"""A host's preparation, in a private chat: packs are sent, checked, kept and tried out there."""

from referee.api.posts import Person
from referee.chat.context import Context, Decline
from referee.chat.packs import intake, voice
from referee.chat.packs.commands import COMMANDS
from referee.chat.packs.keeping import HostPacks
from referee.content.files import Upload
from referee.match.calls import Call
from referee.ports.channels import Incoming

__all__ = ["COMMANDS", "handle", "pack"]


async def handle(context: Context, message: Incoming, call: Call | None) -> bool:
    """Whether the message was for the workshop, which has then answered it."""
    command = COMMANDS.get(call.name) if call else None
    if not (message.private and message.sender and (message.files or command)):
        return False
    if not context.may_host(message.sender):
        raise Decline(voice.NOT_A_HOST)
    if message.files:
        await intake.take(context, message, message.sender)
    elif call and command:
        packs = await HostPacks.of(context, message.sender)
        await command(context, message, packs, call.argument.strip())
    return True


async def pack(context: Context, host: Person, name: str) -> Upload:
    packs = await HostPacks.of(context, host)
    return await packs.load(packs.find(name))
