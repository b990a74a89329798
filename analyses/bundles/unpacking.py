"""Reading a bundle. Anyone can write one, so nothing in it is taken on trust."""

import hashlib
import zlib
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import ValidationError

from analyses.bundles.manifest import AS_READ, FORMAT, MANIFEST, ColumnType, Data, Manifest
from analyses.render.clean_csv import read_csv
from logitcore.arrays import Floats
from logitcore.data.limits import check_shape
from logitcore.data.table import Column, Table
from logitcore.errors import Refusal
from logitcore.wording import quoted

MAX_BUNDLE_BYTES = 200_000_000  # and for each data file in it, unpacked
MAX_MANIFEST_BYTES = 2_000_000
MAX_FILES = 5_000
_DIRECTORY_ENTRY = b"PK\x01\x02"
# What the standard library raises for one kind of damage or another.
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)


@dataclass(frozen=True)
class Contents:
    manifest: Manifest
    original: bytes
    as_read: Table


def damaged(fault: str) -> Refusal:
    return Refusal(
        f"The bundle is damaged or has been edited: {fault}. Export it again, or unpack it and "
        "upload the table in its data folder.",
        "file",
    )


def _too_large(what: str, limit: int) -> Refusal:
    return Refusal(
        f"{what} is larger than the limit of {limit // 10**6} MB. Unpack the bundle, and upload "
        "the table in its data folder.",
        "file",
    )


def unpack(file: IO[bytes]) -> Contents:
    _check_size(file)
    try:
        with ZipFile(file) as archive:
            folder = _folder(archive)
            manifest = _manifest(_member(archive, folder + MANIFEST, MAX_MANIFEST_BYTES))
            data = manifest.data
            original = _data_file(archive, folder + data.original_path, data.original_sha256)
            as_read = _data_file(archive, folder + AS_READ, data.as_read_sha256)
    except _ZIP_FAULTS:
        raise damaged("it cannot be unzipped") from None
    return Contents(manifest, original, _table(as_read, data))


def _check_size(file: IO[bytes]) -> None:
    if file.seek(0, 2) > MAX_BUNDLE_BYTES:
        raise _too_large("The bundle", MAX_BUNDLE_BYTES)
    file.seek(0)
    # Counted first, because merely opening a zip makes an object for every file in it.
    blocks = iter(lambda: file.read(2**22), b"")
    if sum(block.count(_DIRECTORY_ENTRY) for block in blocks) > MAX_FILES:
        raise Refusal(f"A bundle can hold at most {MAX_FILES:,} files. Export it again.", "file")


def _folder(archive: ZipFile) -> str:
    """A bundle that was unpacked and zipped again has its files in a folder."""
    paths = [path for path in archive.namelist() if path.rpartition("/")[2] == MANIFEST]
    if not paths:
        raise Refusal(
            f"This zip is not a Logitweb bundle, since it has no {MANIFEST}. If it holds a table, "
            "unpack it and upload that.",
            "file",
        )
    return min(paths, key=len).removesuffix(MANIFEST)


def _member(archive: ZipFile, path: str, limit: int) -> bytes:
    if path not in archive.namelist():
        raise damaged(f"it has no {quoted(path)}")
    entry = archive.getinfo(path)
    if entry.file_size > limit:
        raise _too_large(f"Unpacked, {quoted(path)}", limit)
    # Other methods unpack without a bound, whatever size the entry states.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise damaged(f"{quoted(path)} is compressed in an unusual way")
    with archive.open(entry) as member:
        return member.read(entry.file_size)


def _data_file(archive: ZipFile, path: str, digest: str) -> bytes:
    raw = _member(archive, path, MAX_BUNDLE_BYTES)
    if hashlib.sha256(raw).hexdigest() != digest:
        raise damaged(f"{quoted(path)} is not the file that was analysed")
    return raw


def _manifest(raw: bytes) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(raw)
        for decision in manifest.data.decisions:  # the data page offers these as buttons
            for changes in decision.choices.values():
                manifest.data.reading.changed(decision.column, changes)
        return manifest
    except ValidationError as error:
        faults = error.errors()
    if any(
        fault["loc"] == ("format",) and isinstance(fault["input"], int) and fault["input"] > FORMAT
        for fault in faults
    ):
        raise Refusal("A newer Logitweb made this bundle. Upgrade, and try again.", "file")
    place = ".".join(map(str, faults[0]["loc"]))
    raise damaged(f"{MANIFEST} cannot be read" + f" at {quoted(place)}" * bool(place))


def _table(raw: bytes, data: Data) -> Table:
    # Before any memory is spent. Only a line break inside a cell makes this an overestimate.
    check_shape(raw.count(b"\n") + raw.count(b"\r") - 1, len(data.columns))
    try:
        numbering, *cells = read_csv(raw, len(data.columns))
        rows = numbering.cast(pa.int32()).fill_null(0).to_numpy().astype(np.intp)
        columns = {c.name: _column(c, own) for c, own in zip(data.columns, cells, strict=True)}
    except pa.ArrowInvalid:
        raise damaged(f"{AS_READ} does not have the columns that {MANIFEST} lists") from None
    if len(columns) < len(cells):
        raise damaged("two columns have the same name")
    if not len(rows) or (np.diff(rows, prepend=0) <= 0).any():
        raise damaged(f"the rows of {AS_READ} are not numbered in order")
    return Table(columns, rows, data.decisions, data.found, data.sheets)


def _column(about: ColumnType, cells: pa.Array) -> Column:
    numbers = _numbers(about, cells) if about.kind == "number" else None
    described = about.model_dump(exclude={"kind", "strays"})
    return Column(text=pd.Series(cells, dtype="str"), numbers=numbers, **described)


def _numbers(about: ColumnType, cells: pa.Array) -> Floats:
    if max(about.strays, default=-1) >= len(cells):
        raise damaged(f"{quoted(about.name)} has fewer cells than {MANIFEST} says")
    readable = np.ones(len(cells), bool)
    readable[list(about.strays)] = False
    numerals = pc.replace_substring(pc.if_else(readable, cells, None), "%", "e-2")
    numbers = numerals.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)
