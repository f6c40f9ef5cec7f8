"""What a released version stored opens whole. Each store-N.sql is a dump of a real home's store of
that format, and store-N.json is what `export` gave for it then. Neither is ever edited."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

DUMPS = sorted(Path(__file__).parent.glob("store-*.sql"))


def counts(store):
    with closing(sqlite3.connect(store)) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
                for [name] in tables}


def read_columns(store):
    """The format, and each table's columns with their types, defaults and key positions."""
    with closing(sqlite3.connect(store)) as database:
        return database.execute(
            "SELECT user_version, tables.name, columns.* FROM pragma_user_version,"
            " sqlite_schema AS tables, pragma_table_info(tables.name) AS columns"
            " ORDER BY tables.name, cid").fetchall()


def holds(new, old):
    """Later versions may add members to an object."""
    if isinstance(old, dict):
        return all(key == "format" or holds(new.get(key), value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.stem)
def test_an_old_store_and_its_export_open_whole(ltowatch, dump):
    ltowatch.home.mkdir()
    store = ltowatch.home / "store.sqlite"
    with closing(sqlite3.connect(store)) as database:
        database.executescript(dump.read_text())
    before = counts(store)
    exported = json.loads(dump.with_suffix(".json").read_text())
    assert exported["runs"] and exported["regressions"] and before["comparisons"]

    assert holds(ltowatch.json("export"), exported)
    ltowatch.run("run", "llvm-14", "--", "true")
    assert counts(store)["comparisons"] > before["comparisons"]
    assert all(count >= before.get(table, 0) for table, count in counts(store).items())

    ltowatch.run("load", dump.with_suffix(".json"), "--home", "other")
    assert holds(ltowatch.json("export", "--home", "other"), exported)
    assert read_columns(store) == read_columns(ltowatch.folder / "other" / "store.sqlite")


def test_todays_format_has_a_dump_with_todays_tables(ltowatch):
    ltowatch.run("run", "llvm-14", "--", "true")
    schema = "SELECT sql FROM sqlite_schema ORDER BY name"
    with closing(sqlite3.connect(ltowatch.home / "store.sqlite")) as new, \
            closing(sqlite3.connect(":memory:")) as dumped:
        [version] = new.execute("PRAGMA user_version").fetchone()
        dumped.executescript((Path(__file__).parent / f"store-{version}.sql").read_text())
        assert new.execute(schema).fetchall() == dumped.execute(schema).fetchall()
