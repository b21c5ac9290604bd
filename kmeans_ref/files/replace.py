"""Write a file whole, or not at all."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from typing import BinaryIO

from ..lloyd import KMeansError


def check_target(path: str) -> None:
    """Refuse a path that plainly cannot be written, so that no long run is wasted on it."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise KMeansError(f'cannot write "{path}": give the name of a file, not of a folder')
    if os.path.exists(path):
        if not os.access(path, os.W_OK):
            raise KMeansError(f"cannot write {path}: it is read-only")
    elif not os.path.isdir(os.path.dirname(path) or "."):
        raise KMeansError(f"cannot write {path}: there is no folder {os.path.dirname(path)}")


def write_whole(path: str, content: bytes) -> None:
    """Put `content` at `path`. After a failure or a Ctrl-C, what was there is still there."""
    check_target(path)
    try:
        if _is_stream(path):
            with open(path, "ab") as file:
                file.write(content)
        else:
            _replace(os.path.realpath(path), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KMeansError(f"cannot write {path}: {error.strerror}") from None


def write_all(stream: BinaryIO, content: bytes) -> None:
    """An unbuffered stream may take only a part, and reports why only when it is given the rest."""
    rest = memoryview(content)
    while rest:
        rest = rest[stream.write(rest) or 0 :]


def _is_stream(path: str) -> bool:
    """A device, a pipe, or a name for a file that the shell has opened: these must stay."""
    if re.fullmatch(r"/dev/std(out|err)|/(dev|proc/[^/]+)/fd/\d+", os.path.abspath(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: str, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(target), f".kmeans-ref-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):  # there may be no old file, or no permissions on this disk
                _copy_rights(os.stat(target), draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _copy_rights(old: os.stat_result, draft: str) -> None:
    if hasattr(os, "chown"):  # a member may keep the group, but only root may keep the owner
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, group)
    os.chmod(draft, old.st_mode & 0o777)
