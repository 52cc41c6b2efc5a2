"""Adding and removing stickers. Each is kept as WebP, under the hash of its bytes."""

import hashlib
import io

from banyan.features.stickers import store
from banyan.features.stickers.models import Sticker, StickerLabel
from banyan.kernel import images
from banyan.kernel.db import Db
from banyan.kernel.downloads import DIRECT_LIMIT
from banyan.kernel.errors import ConflictError, TooLargeError, found
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

CAPACITY = 1000
MAX_BYTES = 5 * 1024 * 1024
MAX_FRAMES = 300
_SIDE = 320

_TOO_LARGE = Phrase("表情最大 {mb} MB。", "A sticker may be {mb} MB at most.").filled(mb=MAX_BYTES >> 20)
_BANNED = Phrase(
    "这个表情在禁用名单里。先把它移出名单，才能再添加。",
    "This sticker is on the ban list. Take it off the list to add it again.",
)
_TOO_LONG = Phrase(
    "动图最多 {frames} 帧，所有帧合计不超过 1.28 亿像素。",
    "An animation may have {frames} frames, and 128 megapixels over all of them.",
).filled(frames=MAX_FRAMES)
_TOO_HEAVY = Phrase(
    "这张动图缩小后仍超过 {mb} MB，请把它剪短。", "This animation is over {mb} MB even when shrunk. Shorten it."
).filled(mb=DIRECT_LIMIT >> 20)


def add(host: Host, household_id: str, content: bytes, label: StickerLabel) -> Sticker:
    """Adding one again mends its file. In a full library, the least used gives way."""
    if len(content) > MAX_BYTES:
        raise TooLargeError(_TOO_LARGE)
    webp = _webp(content)
    with host.db.transaction() as tx:
        store.lock(tx, household_id)
        if store.is_banned(tx, household_id, _sha256(content), _sha256(webp)):
            raise ConflictError(_BANNED, "banned")
        sticker = store.add(tx, household_id, _sha256(content), _sha256(webp), label)
        host.blobs.put(blob_key(household_id, sticker), webp, "image/webp")
        for evicted in store.least_used(tx, household_id, CAPACITY, sparing=sticker.id):
            delete(host, tx, household_id, evicted)
    return sticker


def read(host: Host, household_id: str, sticker: Sticker) -> bytes:
    return found(host.blobs.get(blob_key(household_id, sticker)), "sticker")


def ban(host: Host, household_id: str, sticker: Sticker) -> None:
    """Only its hashes and label are kept."""
    store.ban(host.db, sticker.id)
    host.blobs.delete(blob_key(household_id, sticker))


def delete(host: Host, db: Db, household_id: str, sticker: Sticker) -> None:
    host.blobs.delete(blob_key(household_id, sticker))
    store.delete(db, sticker.id)


def damaged(host: Host) -> list[Sticker]:
    """In any household, those whose file is missing or no longer has its hash."""
    return [
        sticker
        for household_id, sticker in store.of_all_households(host.db)
        if _sha256(host.blobs.get(blob_key(household_id, sticker)) or b"") != sticker.sha256
    ]


def _webp(content: bytes) -> bytes:
    from PIL import Image, ImageSequence

    frames: list[Image.Image] = []
    durations, pixels = [], 0
    with images.opened(content, _SIDE) as image:
        # A photograph's further frames are depth maps and previews, not motion.
        for frame in ImageSequence.Iterator(image) if image.format in ("GIF", "PNG", "WEBP") else [image]:
            pixels += frame.width * frame.height
            if len(frames) == MAX_FRAMES or pixels > 2 * images.MAX_PIXELS:
                raise TooLargeError(_TOO_LONG)
            frames.append(images.plain(frame, _SIDE))
            durations.append(frame.info.get("duration") or 100)
        frames[0].save(output := io.BytesIO(), "WEBP", save_all=True, append_images=frames[1:], duration=durations)
    if output.tell() > DIRECT_LIMIT:
        raise TooLargeError(_TOO_HEAVY)
    return output.getvalue()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def blob_key(household_id: str, sticker: Sticker) -> str:
    return f"households/{household_id}/stickers/{sticker.sha256}.webp"
