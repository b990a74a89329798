"""A bundle restores its analysis in another lab, and a bad one leaves nothing behind."""

import hashlib
import io
import json
from functools import cache
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analyses import library, versions
from analyses.bundles import bundle, restore, unpacking
from analyses.bundles.manifest import AS_READ, MANIFEST
from analyses.models import Dataset
from analyses.results import gather
from logitcore.data.options import Reading
from logitcore.data.storage import dump_table
from logitcore.errors import Refusal
from logitcore.model.spec import Label
from tests.exports.real_r import SECTIONS, assert_same_numbers, run_scripts
from tests.exports.studies import TIDYING, awkward_study, field_notes, study_of

LABELS = {"depth": Label(name="Water depth", unit="m")}


@cache
def study():
    return study_of(
        field_notes(60),
        "alive ~ `site type` + depth + cover",
        steps=TIDYING,
        reading=Reading(missing=("x",)),
        sections=(*SECTIONS, "sentences"),  # as in the Summary tab, whose profiles are shared
        references={"site type": "wet"},
        view={"labels": LABELS},
        compare={"rivals": [{"terms": [["depth"]]}]},
    )


@cache
def packed():
    return bundle(study())


def files():
    with ZipFile(io.BytesIO(packed())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def essentials():
    return {name: raw for name, raw in files().items() if name.startswith(("data/", MANIFEST))}


def zipped(contents, method=ZIP_DEFLATED):
    out = io.BytesIO()
    with ZipFile(out, "w", method) as archive:
        for name, raw in contents.items():
            archive.writestr(name, raw)
    return out.getvalue()


def edited(path=(), value=None, table=None):
    """With one entry of the manifest changed, or another table under a checksum to match."""
    contents = essentials()
    manifest = part = json.loads(contents[MANIFEST])
    if table is not None:
        contents[AS_READ] = table
        manifest["data"]["as_read_sha256"] = hashlib.sha256(table).hexdigest()
    if path:
        for key in path[:-1]:
            part = part[key]
        part[path[-1]] = value
    return zipped(contents | {MANIFEST: json.dumps(manifest)})


def restored(lab, client, raw):
    return restore(lab, client.user, ContentFile(raw, "bundle.zip"))


def is_empty(lab):
    stored = Path(default_storage.path(str(lab.pk))).rglob("*")
    return not Dataset.objects.filter(lab=lab).exists() and not any(p.is_file() for p in stored)


def coefficients(document):
    return next(block for block in document.blocks if block.id == "coefficients").rows


def test_a_bundle_gives_the_same_numbers_without_reading_the_original(lab, owner, monkeypatch):
    raw = packed()
    monkeypatch.delattr(versions, "read_table")
    run = restored(lab, owner, raw)
    version = run.version
    assert (run.spec, version.steps) == (study().spec, study().steps)
    assert version.reading == study().reading
    assert version.upload.read() == study().original()
    assert dump_table(version.as_read.load()) == dump_table(study().as_read)
    assert Dataset.objects.get(lab=lab).labels == LABELS
    assert coefficients(gather(run, ["summary"], 5).document) == coefficients(study().document)


def test_awkward_text_survives_a_bundle(lab, owner):
    awkward = awkward_study(sections=SECTIONS)
    run = restored(lab, owner, bundle(awkward))
    assert dump_table(run.version.load()) == dump_table(awkward.prepared)


def test_the_script_of_a_bundle_runs_where_it_is_unpacked(tmp_path):
    with ZipFile(io.BytesIO(packed())) as archive:
        archive.extractall(tmp_path)
    run_scripts(tmp_path)
    assert_same_numbers(study(), tmp_path)


def test_a_bundle_that_was_zipped_again_in_a_folder_is_restored(lab, owner):
    contents = {f"my study/{name}": raw for name, raw in essentials().items()}
    assert restored(lab, owner, zipped(contents)).spec == study().spec


def test_a_path_in_the_name_of_the_original_is_dropped(lab, owner):
    run = restored(lab, owner, edited(("data", "file_name"), "../..\\up/nests.csv"))
    assert run.version.upload.name == "nests.csv"


REFUSED = {
    "cannot be unzipped": lambda: packed()[:-40],
    "not a Logitweb bundle": lambda: zipped({"table.csv": "a,b\n1,2"}),
    "not the file that was analysed": lambda: zipped(essentials() | {AS_READ: "a\n1"}),
    "unusual way": lambda: zipped(essentials(), ZIP_BZIP2),
    "at most 5,000 files": lambda: zipped(dict.fromkeys(map(str, range(5001)), "")),
    "limit of 2 MB": lambda: zipped({MANIFEST: " " * 2_000_001}),
    "5,000,000 rows": lambda: edited(table=b"\n" * 5_000_002),
    "newer Logitweb": lambda: edited(("format",), 2),
    "spec.link": lambda: edited(("spec", "link"), "system"),
    "system": lambda: edited(("spec", "terms"), [["system(depth)"]]),
    "not those that its formula": lambda: edited(("spec", "terms"), [["depth + cover"]]),
    "cannot be used here": lambda: edited(("spec", "outcome", "response"), "cbind(alive, depth)"),
    "no column “nope”": lambda: edited(("spec", "terms"), [["nope"]]),
    "eval": lambda: edited(("spec", "compare", "rivals"), [{"terms": [["eval(depth)"]]}]),
    "Step 1": lambda: edited(("steps", 0), {"kind": "filter", "condition": "q(depth) > 1"}),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_bad_bundle_is_refused_and_leaves_nothing(words, lab, owner):
    with pytest.raises(Refusal, match=words):
        restored(lab, owner, REFUSED[words]())
    assert is_empty(lab)


def test_a_large_bundle_is_refused(lab, owner, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BUNDLE_BYTES", len(packed()) - 1)
    with pytest.raises(Refusal, match="The bundle is larger"):
        restored(lab, owner, packed())


def test_a_failure_at_the_last_step_leaves_nothing(
    lab, owner, monkeypatch, django_capture_on_commit_callbacks
):
    def full_disk(*arguments):
        raise OSError

    monkeypatch.setattr(library, "add_analysis", full_disk)
    with django_capture_on_commit_callbacks(execute=True), pytest.raises(OSError):
        restored(lab, owner, packed())
    assert is_empty(lab)


def paths_in(part, path=()):
    yield from [path] * bool(path)
    children = part.items() if isinstance(part, dict) else enumerate(part)
    for key, child in children:
        if isinstance(child, dict | list):
            yield from paths_in(child, (*path, key))
        else:
            yield (*path, key)


WORDS = st.sampled_from(
    ["", "depth", "alive", "fate", "log(depth)", "depth > 1", "1", ".", ".row", "a\0", "number"]
)
VALUES = st.recursive(
    WORDS | st.text(max_size=8) | st.integers() | st.floats() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def spliced(draw, raw):
    at = draw(st.integers(0, len(raw) - 1))
    return raw[:at] + draw(st.binary(max_size=4)) + raw[at + draw(st.integers(0, 4)) :]


@st.composite
def mutants(draw):
    contents = essentials()
    match draw(st.sampled_from(["manifest", "manifest", "table", "zip"])):
        case "manifest":
            path = draw(st.sampled_from(list(paths_in(json.loads(contents[MANIFEST])))))
            return edited(path, draw(VALUES))
        case "table":
            return edited(table=draw(spliced(contents[AS_READ])))
    return draw(spliced(zipped(contents)))


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(raw=mutants())
def test_a_mangled_bundle_is_refused_or_gives_a_working_analysis(lab, owner, raw):
    before = Dataset.objects.count()
    try:
        run = restored(lab, owner, raw)
    except Refusal:
        assert Dataset.objects.count() == before
    else:
        assert gather(run, ["contrasts"], 5).tabs["contrasts"].state in ("done", "refused")


def test_an_import_is_told_from_its_namesakes(owner, lab):
    runs = [restore(lab, owner.user, ContentFile(packed(), "study.zip")) for _ in range(3)]
    marks = ["", " (imported)", " (imported 2)"]
    assert [run.analysis.title for run in runs] == [f"Study{mark}" for mark in marks]
    assert {d.title for d in Dataset.objects.all()} == {f"table.csv{mark}" for mark in marks}
