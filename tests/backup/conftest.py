import pytest

from tests.backup.computer import Computer


@pytest.fixture
def new_computer(new_database, tmp_path_factory):
    """A data folder beside a database of its own, which is empty unless `template` is "migrated"."""
    return lambda template="template0": Computer(tmp_path_factory.mktemp("computer"), new_database(template))
