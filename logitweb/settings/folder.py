import os
from pathlib import Path

from platformdirs import user_data_path

DATA_DIR = Path(os.environ.get("LOGITWEB_DATA_DIR") or user_data_path("logitweb", appauthor=False))
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
