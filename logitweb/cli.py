"""The `logitweb` command: Django's own, with the data folder chosen before settings are read."""

import argparse
import gc
import io
import os
import sys
from pathlib import Path

USAGE = """\
Logitweb: point-and-click logistic regression.

  logitweb start [--port N] [--data-dir DIR] [--no-browser]   run the web application
  logitweb analyse FILE --formula F [options]                 analyse a table in the terminal
  logitweb signin_link [EMAIL] [--data-dir DIR]               let someone who is locked out back in
  logitweb backup FILE.zip [--data-dir DIR]                   save the database and files together
  logitweb restore FILE.zip [--replace] [--data-dir DIR]      bring a backup back

Add --help to a command for its options."""


def main() -> None:
    # Our matrices are small and our workers many, so threads inside each only get in the way.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--data-dir", type=Path)
    options, arguments = parser.parse_known_args()
    if options.data_dir:
        os.environ["LOGITWEB_DATA_DIR"] = str(options.data_dir.expanduser().resolve())
    if arguments in ([], ["-h"], ["--help"]):
        print(USAGE)
        return

    import django
    from django.core.management import execute_from_command_line, load_command_class

    if arguments[0] == "analyse":
        gc.disable()  # one short run makes few cycles, and looking for them slows the imports
        os.environ["DJANGO_SETTINGS_MODULE"] = "logitweb.settings.base"
        django.setup()
        load_command_class("analyses", "analyse").run_from_argv(["logitweb", *arguments])
        gc.freeze()
    else:
        os.environ["DJANGO_SETTINGS_MODULE"] = "logitweb.settings.site"
        execute_from_command_line(["logitweb", *arguments])
