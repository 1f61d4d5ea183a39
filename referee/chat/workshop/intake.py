"""Takes in the files that a host sends: a pack, or a picture for the latest one."""

from pathlib import PurePosixPath

from attrs import evolve

from referee.channels import Incoming, RemoteFile, TooLarge, Trouble
from referee.chat.office import Office
from referee.chat.workshop import inspection, voice
from referee.chat.workshop.inspection import Gaps, Rehearsal, aside
from referee.chat.workshop.shelf import Shelf, name_from
from referee.content import bundle, images
from referee.content.files import Upload
from referee.errors import RefereeError, harmless
from referee.posts import Person, Text, lines

# The last of each cannot be read, but is let in to be told how to save it.
PACKS = (".csv", ".tsv", ".txt", ".xlsx", ".ods", ".zip", ".xls")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".heic")
LONGEST_FILE_NAME = 80


async def take(office: Office, message: Incoming, host: Person) -> None:
    """Packs go first, as the pictures are for them. A caption cannot speak for several files."""
    caption = message.text.strip() if len(message.files) == 1 else ""
    for sent in sorted(message.files, key=_is_picture):
        file = evolve(sent, name=harmless(" ".join(sent.name.split()))[-LONGEST_FILE_NAME:])
        shelf = await Shelf.of(office, host)
        try:
            answer = await (_picture if _is_picture(file) else _pack)(office, shelf, file, caption)
        except RefereeError as error:
            answer = voice.not_kept(file.name, str(error))
        office.answer(message, answer, named=False)


def _is_picture(file: RemoteFile) -> bool:
    return file.name.lower().endswith(PICTURES)


async def _pack(office: Office, shelf: Shelf, file: RemoteFile, caption: str) -> Text:
    if not file.name.lower().endswith(PACKS):
        raise RefereeError(voice.WHICH_FILES)
    is_a_name = len(caption.split()) == 1 and not caption.startswith("!")
    name = name_from(caption if is_a_name else PurePosixPath(file.name).stem)
    await shelf.must_fit(name, min(file.size, bundle.LARGEST))
    upload = await _fetch(office, file, bundle.LARGEST)
    old = shelf.get(name)
    try:
        game = await aside(inspection.game_of, upload)
        if old and old.game == game:
            upload = evolve(upload, pictures=(await shelf.load(old)).pictures)
        found = await aside(inspection.check, game, upload)
    except RefereeError as error:
        return lines(voice.not_kept(file.name, str(error)), voice.unchanged(name) if old else ())
    standing = await _standing(name, game, found)
    await shelf.keep(name, game, upload)
    return lines(voice.kept(name, game, sorted(upload.pictures), again=bool(old)), standing)


async def _picture(office: Office, shelf: Shelf, file: RemoteFile, caption: str) -> Text:
    pack = shelf.latest
    label = (caption or PurePosixPath(file.name).stem).upper().rstrip(".):")
    if label not in inspection.LABELS:
        raise RefereeError(voice.WHICH_LETTER)
    await shelf.must_fit(pack.name, min(file.size, images.LARGEST), label)
    picture = await _fetch(office, file, images.LARGEST)
    await aside(images.load, picture)
    upload = await shelf.load(pack)
    if not await aside(inspection.has_place_for, pack.game, upload, label):
        raise RefereeError(voice.no_place(pack.name, label))
    upload = evolve(upload, pictures={**upload.pictures, label: picture.data})
    standing = await _standing(
        pack.name, pack.game, await aside(inspection.check, pack.game, upload)
    )
    await shelf.keep_picture(pack.name, label, picture.data)
    return lines(voice.picture_kept(pack.name, label), standing)


async def _fetch(office: Office, file: RemoteFile, largest: int) -> Upload:
    try:
        return Upload(file.name, await office.platform.download(file, largest))
    except TooLarge:
        raise RefereeError(voice.too_large(largest)) from None
    except Trouble as trouble:
        raise RefereeError(voice.not_fetched(str(trouble))) from None


async def _standing(name: str, game: str, found: Rehearsal | Gaps) -> Text:
    if isinstance(found, Gaps):
        return voice.lacking(found.labels, found.faults)
    report = await aside(found.report)
    return voice.ready(name, game, found.words, report.warnings)
