"""The real settings in a throwaway data folder, with jobs run in the test's own process.

With LOGITWEB_TEST_POSTGRESQL=1, each test process starts a PostgreSQL server and uses it.
"""

import atexit
import os
import tempfile
from contextlib import ExitStack

_stack = ExitStack()
atexit.register(_stack.close)
for _name in list(os.environ):
    if _name.startswith(("LOGITWEB_", "REDIS_URL", "DATABASE_URL")) and "_TEST_" not in _name:
        del os.environ[_name]
_folder = _stack.enter_context(tempfile.TemporaryDirectory(prefix="logitweb-tests-"))
os.environ["LOGITWEB_DATA_DIR"] = _folder
if os.environ.get("LOGITWEB_TEST_POSTGRESQL"):
    from tests.servers import postgresql

    os.environ["DATABASE_URL"] = _stack.enter_context(postgresql())

from logitweb.settings.site import *  # noqa: E402, F403

# In a file, as in real use: threads that share a database in memory do not wait for each other.
if not os.environ.pop("DATABASE_URL", None):
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405

CELERY_TASK_ALWAYS_EAGER = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
