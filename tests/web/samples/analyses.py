from analyses.models import Analysis, Comment, Dataset, Run, Upload, Version
from labs.models import Lab

OBJECTS = {
    Lab: lambda run: run.lab,
    Dataset: lambda run: run.analysis.dataset,
    Upload: lambda run: run.version.upload,
    Version: lambda run: run.version,
    Analysis: lambda run: run.analysis,
    Run: lambda run: run,
    Comment: lambda run: run.analysis.comments.create(lab=run.lab, run=run, author=run.author),
}
ARGUMENTS = {"tab": "summary", "name": "lobsters", "block_id": "coefficients"}
POSTED = {"job": {"part": "summary"}}
