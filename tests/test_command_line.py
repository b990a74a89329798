import os
import subprocess

import pytest
from django.core.management import CommandError

from tests.helpers import TABLES, analyse, analyse_json
from tests.servers import MANAGE

TRAYS = (TABLES / "trays.csv", "--formula", "cbind(sprouted, failed) ~ light + warmth")


def test_analyse_needs_no_data_folder_database_or_broker(tmp_path):
    unreachable = {"DATABASE_URL": "nonsense", "LOGITWEB_DATA_DIR": str(tmp_path / "data")}
    command = [*MANAGE, "analyse", *TRAYS, "--out", "report.html"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | unreachable, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    assert b"Modelling the chance of sprouted rather than failed" in done.stdout


def test_a_refusal_goes_to_standard_error_without_a_traceback():
    command = [*MANAGE, "analyse", TRAYS[0], "--formula", "sprouted ~ wramth"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Did you mean warmth?" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_quick_bootstrap_runs_unasked():
    assert "p (bootstrap)" in analyse(*TRAYS)


def test_only_limits_the_work():
    result = analyse_json(*TRAYS, "--only", "summary")
    assert list(result["tables"]) == ["summary"]
    assert result["seconds"].keys() == {"fit", "overview", "summary", "reading"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "nonsense"], "no table nonsense"),
        (["--bootstrap", "0"], "bootstrap replicates cannot be 0"),
        (["--bootstrap", "1000000"], "less than or equal to 99999"),
        (["--per", "light=2"], "does not apply"),
        (["--per", "warmth=fast"], "cannot be fast"),
        (["--reference", "light=dim"], "No row used has light “dim”"),
        (["--hold", "warmth=hot"], "does not apply"),
        (["--event", "1"], "two values"),
        (["--trials", "sown"], "already gives the trials"),
        (["--confidence", "95"], "confidence cannot be 95"),
        (["--combination", "1,2"], "a weight each for"),
        (["--without", "99"], "not a row"),
        (["--link", "probit", "--case-control"], "needs the logit link"),
        (["--link", "probit", "--method", "firth"], "needs the logit link"),
        (["--test", "light"], "mixed or beta-binomial"),
        (["--merge", "light=dim,full"], "needs levels among"),
        (["--out", "report.doc"], ".html"),
    ],
)
def test_a_faulty_option_is_refused(options, message):
    with pytest.raises(CommandError, match=message):
        analyse(*TRAYS, *options)


def test_a_missing_file_is_refused():
    with pytest.raises(CommandError, match=r"nowhere\.csv: No such file"):
        analyse("nowhere.csv", "--formula", "y ~ x")
