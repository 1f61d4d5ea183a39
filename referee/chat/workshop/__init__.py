"""A host's preparation, in a private chat: packs are sent, checked, kept and tried out there."""

from referee.channels import Incoming
from referee.chat.office import Decline, Office
from referee.chat.workshop import intake, voice
from referee.chat.workshop.commands import COMMANDS
from referee.chat.workshop.shelf import Shelf
from referee.content.files import Upload
from referee.match.calls import Call
from referee.posts import Person

__all__ = ["COMMANDS", "handle", "pack"]


async def handle(office: Office, message: Incoming, call: Call | None) -> bool:
    """Whether the message was for the workshop, which has then answered it."""
    command = COMMANDS.get(call.name) if call else None
    if not (message.private and message.sender and (message.files or command)):
        return False
    if not office.may_host(message.sender):
        raise Decline(voice.NOT_A_HOST)
    if message.files:
        await intake.take(office, message, message.sender)
    elif call and command:
        shelf = await Shelf.of(office, message.sender)
        await command(office, message, shelf, call.argument.strip())
    return True


async def pack(office: Office, host: Person, name: str) -> Upload:
    shelf = await Shelf.of(office, host)
    return await shelf.load(shelf.find(name))
