from analyses.models import Analysis, Dataset, Run, Upload, Version
from labs.models import Lab

OBJECTS = {
    Lab: lambda run: run.lab,
    Dataset: lambda run: run.analysis.dataset,
    Upload: lambda run: run.version.upload,
    Version: lambda run: run.version,
    Analysis: lambda run: run.analysis,
    Run: lambda run: run,
}
ARGUMENTS = {"tab": "summary", "name": "lobsters", "block_id": "coefficients"}
POSTED = {"job": {"part": "summary"}}
