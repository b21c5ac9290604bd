import pytest

from kmeans_ref import Rules
from kmeans_ref.files.options import Options
from kmeans_ref.files.table import read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a table."""
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, rules="default", **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(str(path), Options(**options), Rules.named(rules).arithmetic)

    return read
