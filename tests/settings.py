"""The real settings in a throwaway data folder, with jobs run in the test's own process."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="logitweb-tests-")
os.environ["LOGITWEB_DATA_DIR"] = _folder.name
for _name in ("REDIS_URL", "DATABASE_URL", "LOGITWEB_URL"):
    os.environ.pop(_name, None)

from logitweb.settings.site import *  # noqa: E402, F403

CELERY_TASK_ALWAYS_EAGER = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
