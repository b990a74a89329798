"""What a lab stores. JSON is kept as text, since PostgreSQL would reorder its keys."""

from analyses.models.analyses import Analysis, Comment, Run
from analyses.models.base import Work
from analyses.models.datasets import Dataset, Upload, Version
from analyses.models.jobs import Job

__all__ = ["Analysis", "Comment", "Dataset", "Job", "Run", "Upload", "Version", "Work"]
