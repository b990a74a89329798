import io
import json
import random
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import FileField
from django.urls import reverse

from analyses import library
from analyses.models import Upload
from labs.models import Lab, User
from logitweb import upgrades
from logitweb.backups import archive, restoring, rows
from tests.web import samples

pytestmark = pytest.mark.django_db(transaction=True)
TABLE = b"alive,size\n1,3\n0,2\n1,5\n0,4\n"


def command(*arguments):
    call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


def everything():
    """Every row, with each file's contents in place of its name."""

    def value(row, field):
        held = getattr(row, field.attname)
        if isinstance(field, FileField) and held:
            with held.open("rb") as file:
                return file.read()
        return held

    return {
        model: [[value(row, f) for f in model._meta.fields] for row in model.objects.order_by("pk")]
        for model in apps.get_models()
        if not model.__module__.startswith(("django.", "axes."))
    }


def stored_files(folder=""):
    folders, files = default_storage.listdir(folder)
    inner = (name for each in folders for name in stored_files(f"{folder}{each}/"))
    return {*(folder + name for name in files), *inner}


def meanwhile(change):
    def apart():
        change()
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(apart).result(20)


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"


@pytest.fixture
def backup(run, owner, tmp_path):
    """Of a lab with one of each thing that has a page."""
    upgrades.upgrade()
    owner.get(reverse("workbench", args=[run.pk, "summary"]))
    for make in samples.stated("OBJECTS").values():
        make(run)
    command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewritten(backup, name, change):
    altered = io.BytesIO()
    with ZipFile(backup) as source, ZipFile(altered, "w") as target:
        for member in source.namelist():
            content = change(source.read(member)) if name in member else source.read(member)
            if content is not None:
                target.writestr(member, content)
    return altered.getvalue()


def with_manifest(backup, **changes):
    return rewritten(backup, "manifest", lambda text: json.dumps(json.loads(text) | changes))


def test_replacing_takes_asking_and_can_be_undone(backup, lab, owner, tmp_path):
    first = everything()
    library.add_dataset(lab, owner.user, "later.csv", TABLE)
    changed = Upload.objects.get(name="table.csv").file.name
    default_storage.delete(changed)
    default_storage.save(changed, ContentFile(b"other bytes"))
    second = everything()
    with pytest.raises(CommandError, match="already exists"):
        command("backup", backup)
    with pytest.raises(CommandError, match="--replace"):
        command("restore", backup)
    assert everything() == second

    command("restore", backup, "--replace")
    assert everything() == first
    assert stored_files() == rows.file_names(rows.stored_models())
    assert owner.get("/").url.startswith("/sign-in/")
    [safety] = (tmp_path / "backups").glob("*.zip")
    command("restore", safety, "--replace")
    assert everything() == second
    assert User.objects.create(email="next@example.org").pk > owner.user.pk
    assert backup.stat().st_mode & 0o077 == 0


def test_a_damaged_or_newer_backup_changes_nothing(backup, tmp_path):
    whole, before, files = backup.read_bytes(), everything(), stored_files()
    with ZipFile(backup) as source:
        members = source.infolist()
    chance = random.Random(1)
    damaged = [b"", TABLE, *(whole[: chance.randrange(len(whole))] for _ in range(5))]
    for member in members:
        middle = member.header_offset + 50 + len(member.filename) + member.compress_size // 4
        damaged.append(whole[:middle] + bytes([whole[middle] ^ 255]) + whole[middle + 1 :])
    damaged += [
        rewritten(backup, "files/", lambda content: None),
        rewritten(backup, "rows", lambda text: text.replace(b'"labs.lab"', b'"labs.other"')),
        rewritten(backup, "rows", lambda text: text[: text.rindex(b"\n", 0, -1) + 1]),
        with_manifest(backup, lost_files=["../outside"]),
    ]
    newer = [
        with_manifest(backup, release="999.0"),
        with_manifest(backup, migrations=[["labs", "9999_later"]]),
        with_manifest(backup, release="999.0", files={"laid out": "another way"}),
    ]
    for contents, message in ((damaged, "is damaged"), (newer, "newer release")):
        for content in contents:
            backup.write_bytes(content)
            with pytest.raises(CommandError, match=message):
                command("restore", backup, "--replace")
    assert (everything(), stored_files()) == (before, files)
    assert not list(tmp_path.glob("backups/*.zip"))


def test_a_restore_that_fails_halfway_leaves_the_old_data(backup, run, monkeypatch):
    Lab.objects.update(name="Renamed")
    run.version.upload.file.save("elsewhere", ContentFile(TABLE))
    before, files, replace_all = everything(), stored_files(), rows.replace_all

    def fill_the_disk(models, lines, moved):
        replace_all(models, lines, moved)
        if moved:  # not in the rehearsal
            raise OSError("No space left on device")

    monkeypatch.setattr(rows, "replace_all", fill_the_disk)
    with pytest.raises(CommandError, match="No space"):
        command("restore", backup, "--replace")
    assert (everything(), stored_files()) == (before, files)


def test_a_backup_is_of_one_moment_and_holds_nobody_up(run, lab, owner, tmp_path, monkeypatch):
    upgrades.upgrade()
    before, dump = everything(), rows.dump

    def dump_while_others_work(models):
        monkeypatch.undo()
        for number, model in enumerate(models):
            name, table = f"{number}.csv", TABLE + b"1,%d\n" % number
            meanwhile(lambda: library.add_dataset(lab, owner.user, name, table))  # noqa: B023
            yield from dump([model])

    monkeypatch.setattr(rows, "dump", dump_while_others_work)
    archive.write(tmp_path / "backup.zip")
    assert everything() != before
    restoring.restore(tmp_path / "backup.zip", replace=True)
    assert everything() == before


def test_a_file_deleted_during_a_backup_leaves_no_row_without_it(run, tmp_path, monkeypatch):
    copy = archive._copy

    def delete_then_copy(*arguments):
        meanwhile(Lab.objects.all().delete)
        return copy(*arguments)

    monkeypatch.setattr(archive, "_copy", delete_then_copy)
    manifest = archive.write(tmp_path / "backup.zip")
    assert manifest.files == manifest.lost_files == []


def test_a_lost_file_is_reported_and_the_rest_is_saved(run, tmp_path):
    default_storage.delete(run.version.upload.file.name)
    with pytest.raises(CommandError, match="lacks the files"):
        command("backup", tmp_path / "backup.zip")
    manifest, _ = restoring.restore(tmp_path / "backup.zip", replace=True)
    assert manifest.lost_files == [run.version.upload.file.name]
    assert run.version.table.name in manifest.files
