"""A kind of job that keeps a diary of what it does, and waits or misbehaves where it is told to."""

import ctypes
import json
import os
import signal
import time
from pathlib import Path

import numpy as np
from pydantic import BaseModel

CHUNK_SECONDS = 0.02


class Script(BaseModel):
    folder: Path
    chunks: int = 8
    gate: int | None = None  # from this chunk on, wait until the folder has a file called "open"
    vice: str = ""


def numbers(chunk):
    return np.random.default_rng(chunk).normal(size=3)


def perform(job, runner):
    script = Script.model_validate_json(job.question)

    def work(chunk):
        with (script.folder / "diary").open("a") as diary:
            diary.write(f"{os.getpid()} {chunk}\n")
        VICES[script.vice]()
        time.sleep(CHUNK_SECONDS)
        while script.gate is not None and chunk >= script.gate:
            if (script.folder / "open").exists():
                break
            time.sleep(CHUNK_SECONDS)
        return numbers(chunk)

    return json.dumps(np.concatenate(runner.map(work, [1] * script.chunks)).tolist())


def _freeze():
    """As compiled code can: no signal handler or thread of this process runs until it returns."""
    ctypes.PyDLL(None).sleep(600)


def _hoard():
    hoard = np.ones(600 * 10**6 // 8)
    _freeze()
    return hoard


def _spin():
    while True:
        pass


VICES = {
    "spin": _spin,
    "": lambda: None,
    "freeze": _freeze,
    "hoard": _hoard,
    "crash": lambda: os.kill(os.getpid(), signal.SIGKILL),
}
