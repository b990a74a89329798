import sqlite3
from contextlib import closing

import pytest

from logitcore import __version__
from tests.servers import Logitweb, free_port


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture
def older(tmp_path):
    """An installation that has labs, and none of the later migrations."""
    site = Logitweb(tmp_path)
    site.run("migrate", "labs").check_returncode()
    site.database = tmp_path / "data/logitweb.sqlite3"
    query(site.database, f"INSERT INTO labs_lab (id, name) VALUES ('{'a' * 32}', 'Marsh')")
    return site


def test_start_copies_the_database_before_migrating_and_refuses_a_newer_one(older):
    for _ in range(2):
        older.start("--no-workers").stop()
    [copy] = (older.folder / "data/backups").iterdir()
    assert query(copy, "SELECT name FROM labs_lab") == [("Marsh",)]
    assert query(copy, "SELECT DISTINCT app FROM django_migrations") == [("labs",)]
    assert query(older.database, "SELECT * FROM logitweb_release") == [(__version__,)]

    query(older.database, "UPDATE logitweb_release SET version = '999.0'")
    assert "install 999.0" in older.run("start", "--port", "0").stderr
    query(older.database, "DELETE FROM logitweb_release")
    query(older.database, "UPDATE django_migrations SET name = '9999_later' WHERE app = 'labs'")
    assert "newer release" in older.run("start", "--port", "0").stderr
    assert query(older.database, "SELECT * FROM logitweb_release") == []


def test_a_backup_from_an_older_release_is_migrated_as_it_is_restored(older, tmp_path):
    older.run("backup", tmp_path / "old.zip").check_returncode()
    restored = Logitweb(tmp_path / "new").run("restore", tmp_path / "old.zip")
    assert restored.returncode == 0, restored.stderr
    database = tmp_path / "new/data/logitweb.sqlite3"
    assert query(database, "SELECT name FROM labs_lab") == [("Marsh",)]
    assert query(database, "SELECT * FROM analyses_run") == []


def test_a_database_that_is_down_is_named_as_the_cause(tmp_path):
    site = Logitweb(tmp_path, DATABASE_URL=f"postgres://lab@127.0.0.1:{free_port()}/lab")
    assert site.run("start", "--port", "0").stderr.startswith("CommandError: The database cannot")
