"""Takes in the files that a host sends: a pack, or a picture for the latest one."""

import re
from pathlib import PurePosixPath

from attrs import evolve

from referee.api.posts import Person, Text, lines
from referee.chat.context import Context
from referee.chat.packs import inspection, voice
from referee.chat.packs.inspection import Fit, Gaps
from referee.chat.packs.keeping import HostPacks, name_from
from referee.content import bundle, images
from referee.content.files import Upload
from referee.errors import RefereeError, harmless
from referee.ports.channels import Incoming, RemoteFile, TooLarge, Trouble

# The last cannot be read, but is let in to be told how to save it.
PACKS = (".csv", ".tsv", ".txt", ".xlsx", ".ods", ".zip", ".xls")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".heic", ".heif")
LONGEST_FILE_NAME = 80


async def take(context: Context, message: Incoming, host: Person) -> None:
    """Packs go first, as the pictures are for them. A caption cannot speak for several files."""
    context.must_allow_hosting(host)
    caption = message.text.strip() if len(message.files) == 1 else ""
    for sent in sorted(message.files, key=_is_picture):
        file = evolve(sent, name=harmless(" ".join(sent.name.split()))[-LONGEST_FILE_NAME:])
        packs = await HostPacks.of(context, host)
        if not _is_picture(file):  # A pack's photos come twenty at a time.
            context.must_ration_work(host)
        try:
            handle = _picture if _is_picture(file) else _pack
            async with context.at_length(message), context.bulk:
                answer = await handle(context, packs, file, caption)
        except RefereeError as error:
            answer = voice.not_kept(file.name, str(error))
        context.answer(message, answer, named=False)


def _is_picture(file: RemoteFile) -> bool:
    return file.name.lower().endswith(PICTURES)


async def _pack(context: Context, packs: HostPacks, file: RemoteFile, caption: str) -> Text:
    if file.name.lower().endswith(".numbers"):
        raise RefereeError(bundle.FROM_NUMBERS)
    if not file.name.lower().endswith(PACKS):
        raise RefereeError(voice.WHICH_FILES)
    is_a_name = len(caption.split()) == 1 and not caption.startswith("!")
    name = name_from(caption if is_a_name else PurePosixPath(file.name).stem)
    await packs.must_fit(name, min(file.size, bundle.LARGEST))
    upload = await fetch(context, file, bundle.LARGEST)
    old = packs.get(name)
    try:
        async with packs.turn() as run:
            game = await run(inspection.game_of, upload)
            upload = await run(inspection.limited, bundle.with_fit_pictures, upload)
            if old and old.game == game:
                upload = evolve(upload, pictures=(await packs.load(old)).pictures)
            found = await run(inspection.check, game, upload)
    except RefereeError as error:
        return lines(voice.not_kept(file.name, str(error)), voice.unchanged(name) if old else ())
    await packs.keep(name, game, upload)
    context.platform.kept_as_pack(file, name)
    kept = voice.kept(name, game, sorted(upload.pictures), again=bool(old))
    return lines(kept, _standing(context, name, game, found))


async def _picture(context: Context, packs: HostPacks, file: RemoteFile, caption: str) -> Text:
    pack = packs.latest
    label = _label(caption or PurePosixPath(file.name).stem)
    await packs.must_fit(pack.name, min(file.size, images.LARGEST_FIT), label)
    sent = await fetch(context, file, images.LARGEST)
    async with packs.turn() as run:
        picture = await run(inspection.limited, images.load, sent)
        upload = await packs.load(pack)
        if not await run(inspection.has_place_for, pack.game, upload, label):
            raise RefereeError(voice.no_place(pack.name, label))
        upload = evolve(upload, pictures={**upload.pictures, label: picture.data})
        found = await run(inspection.check, pack.game, upload)
    await packs.keep_picture(pack.name, label, picture.data)
    return lines(
        voice.picture_kept(pack.name, label), _standing(context, pack.name, pack.game, found)
    )


def _label(caption: str) -> str:
    """The row that `B`, `Puzzle B: the clock` or `photo-for-b` means."""
    words = " ".join(re.findall(r"[^\W_]+", caption.upper()))
    found = re.search(r"\bPUZZLE (\w)\b", words) or re.fullmatch(
        r"(?:(?:THIS|IS|THE|PICTURE|PHOTO|IMAGE|FOR|LETTER|PUZZLE) )*(?:PUZZLE)?(\w|EXAMPLE)", words
    )
    if not found or found[1] not in inspection.LABELS:
        raise RefereeError(voice.WHICH_LETTER)
    return found[1]


async def fetch(context: Context, file: RemoteFile, largest: int) -> Upload:
    try:
        return Upload(file.name, await context.platform.download(file, largest))
    except TooLarge:
        raise RefereeError(voice.too_large(largest)) from None
    except Trouble as trouble:
        raise RefereeError(voice.not_fetched(str(trouble))) from None


def _standing(context: Context, name: str, game: str, found: Fit | Gaps) -> Text:
    if isinstance(found, Gaps):
        return voice.lacking(found.labels, found.faults)
    how = voice.to_play(context.platform, name, game, found.words)
    return voice.ready(name, how, found.report.warnings)
