from analyses import results
from analyses.models import Job

OBJECTS = {Job: lambda run: results.ask(run, "summary")}
