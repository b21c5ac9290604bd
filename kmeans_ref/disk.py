"""Read a file's lines, and write a file whole or not at all."""

from __future__ import annotations

import os
import re
import zlib
from contextlib import suppress
from io import StringIO
from typing import BinaryIO, TextIO

from .arrays import MAX_CELLS
from .lloyd import KMeansError

MAX_CHARACTERS = 500_000_000  # A file is held in memory, and a larger one would take gigabytes.
MAX_LINE = 1_000_000  # A longer line is unlikely to be a row of a table.
MOST_CONTROLS = 4  # Text may have a few kinds of control character, but binary data has many.
CONTROL_SAMPLE = 1000  # Binary data shows that within this many characters.
ZERO_SHARE = 0.7  # In UTF-16, every other byte of a table is zero more often than this.
ZERO_SAMPLE = 40  # This many bytes are enough to see that.
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
# These are how zip, xls, Parquet, Feather, bzip2, xz, PNG, PDF, HTML and XML files begin. Here and
# below, "\udcXX" is how Python keeps a byte XX that the encoding cannot read.
_NO_TABLE = re.compile(
    "PK\3\4|\udcd0\udccf|PAR1\x15|ARROW1\0|FEA1\0|BZh[1-9]1AY|.7zXZ\0|.PNG\r|%PDF-"
    r"|\ufeff?\s*<(?i:!doctype|html|head|meta|table|\?xml)\b"
)


def read_lines(path: str, encoding: str, longest: int = MAX_LINE) -> list[str]:
    """Return the lines of a file, or of standard input for "-", with their line endings.

    Bytes that the encoding lacks are kept, so that the file can be written back as it was.
    """
    name, size = source_name(path), 0
    lines: list[str] = []
    try:
        with _opened(path, encoding) as file:
            while piece := file.read(MAX_LINE) + file.readline(longest + 2):
                if not lines and longest == MAX_LINE:
                    _refuse_binary(name, piece)
                lines += StringIO(piece, newline="")
                size += len(piece)
                if len(lines[-1].rstrip("\r\n")) > longest:  # Earlier lines fit in the `read`.
                    raise KMeansError(f"{name} has a line of over {longest:,} characters")
                if size > MAX_CHARACTERS:
                    raise KMeansError(f"{name} has over {MAX_CHARACTERS:,} characters; split it")
                limit_cells(name, len(lines) - 1)
    except (OSError, EOFError, zlib.error) as error:
        raise KMeansError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from None
    except LookupError:
        raise KMeansError(f"--encoding {encoding} is unknown; try cp1252 or utf-16") from None
    except UnicodeError:
        raise KMeansError(f"{name} is not {encoding} text; check --encoding") from None
    return lines


def _opened(path: str, encoding: str) -> TextIO:
    if path.lower().endswith(".gz"):
        import gzip

        return gzip.open(path, "rt", encoding=encoding, errors="surrogateescape", newline="")
    return open(0 if path == "-" else path, encoding=encoding, errors="surrogateescape", newline="")


def _refuse_binary(name: str, start: str) -> None:
    """Raise an error with advice if the start of a file shows that it is not a text table."""
    for magic, ending in ("\x1f\udc8b", ".gz"), ("\udc93NUMPY", ".npy"):
        if start.startswith(magic):
            raise KMeansError(f"{name} is {ending} data; give it as a file that ends in {ending}")
    if start.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise KMeansError(f"{name} is UTF-16 text; pass --encoding utf-16")
    if _NO_TABLE.match(start) or len(set(_CONTROL.findall(start[:CONTROL_SAMPLE]))) > MOST_CONTROLS:
        raise KMeansError(f"{name} is not a text table; unpack it, or save it as CSV")
    for order, high_bytes in ("le", start[1:ZERO_SAMPLE:2]), ("be", start[0:ZERO_SAMPLE:2]):
        if high_bytes.count("\0") > max(1, ZERO_SHARE * len(high_bytes)):
            raise KMeansError(f"{name} looks like UTF-16 text; pass --encoding utf-16-{order}")


def limit_cells(name: str, count: int) -> None:
    if count > MAX_CELLS:
        raise KMeansError(f"{name} has over {MAX_CELLS:,} cells; fit a sample, predict in parts")


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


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
    """Write all of `content`. An unbuffered stream may take only a part of it in each call."""
    rest = memoryview(content)
    while rest:
        rest = rest[stream.write(rest) or 0 :]


def _is_stream(path: str) -> bool:
    """Whether the path is a device, a pipe or an open stream, which we must not replace."""
    if re.fullmatch(r"/dev/std(out|err)|/(dev|proc/[^/]+)/fd/\d+", os.path.abspath(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: str, content: bytes) -> None:
    """Write a draft beside the target and then rename it, which replaces the file in one step."""
    draft = os.path.join(os.path.dirname(target), f".kmeans-ref-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):  # There may be no old file, or the disk may lack permissions.
                _copy_rights(os.stat(target), draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _copy_rights(old: os.stat_result, draft: str) -> None:
    """Give the draft the old file's group, owner and permissions, as far as we are allowed to."""
    if hasattr(os, "chown"):  # The two are set separately, since only root may set the owner.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, group)
    os.chmod(draft, old.st_mode & 0o777)
