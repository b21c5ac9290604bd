"""Write a file whole, or not at all."""

from __future__ import annotations

import os
from contextlib import suppress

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
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must stay one
            with open(path, "wb") as file:
                file.write(content)
        else:
            _replace(os.path.realpath(path), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KMeansError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: str, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(target), f".kmeans-ref-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):  # there may be no old file, or no permissions on this disk
                os.chmod(draft, os.stat(target).st_mode & 0o777)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
