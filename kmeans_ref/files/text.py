"""Text from a file, and a file's text on a terminal."""

from __future__ import annotations

from ..lloyd import KMeansError

MAX_CHARACTERS = 500_000_000
MAX_LINE = 1_000_000


def read_text(path: str, encoding: str = "utf-8", max_line: int = MAX_LINE) -> str:
    """All of a file, or of standard input for "-". Bytes that the encoding lacks are kept.

    So is a byte-order mark, because a spreadsheet wants it back when the table is written again.
    """
    name, pieces, size = source_name(path), [], 0
    try:
        source = 0 if path == "-" else path
        with open(source, encoding=encoding, errors="surrogateescape", newline="") as file:
            while piece := file.read(MAX_LINE) + file.readline(max_line + 2):
                # Every other line in the piece is shorter than what `read` was asked for.
                body = piece.rstrip("\r\n")
                if len(body) - 1 - max(body.rfind("\n"), body.rfind("\r")) > max_line:
                    raise KMeansError(f"{name} has a line of over {max_line:,} characters")
                size += len(piece)
                if size > MAX_CHARACTERS:
                    raise KMeansError(f"{name} has over {MAX_CHARACTERS:,} characters; split it")
                pieces.append(piece)
    except OSError as error:
        raise KMeansError(f"cannot read {name}: {error.strerror}") from None
    except LookupError:
        raise KMeansError(f"--encoding {encoding} is unknown; try cp1252 or utf-16") from None
    except UnicodeError:
        raise KMeansError(f"{name} is not {encoding} text; check --encoding") from None
    return "".join(pieces)


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def printable(text: str) -> str:
    r"""The text, with whatever a terminal would act on spelled out.

    >>> print(printable("Größe\x1b[2J"))
    Größe\x1b[2J
    """
    return "".join(c if c.isprintable() else _spelled(c) for c in text)


def quoted(cell: str) -> str:
    """A cell or a name as a message shows it."""
    return f'"{cell[:60]}..."' if len(cell) > 63 else f'"{cell}"'


def is_undecoded(character: str) -> bool:
    """Whether this stands for a byte that the encoding lacks."""
    return "\udc80" <= character <= "\udcff"


def _spelled(character: str) -> str:
    if is_undecoded(character):
        return f"\\x{ord(character) - 0xDC00:x}"
    return " " if character in "\xa0\u202f\u3000" else ascii(character)[1:-1]
