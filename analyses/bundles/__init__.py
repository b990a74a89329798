"""An analysis as a zip for a journal, and back again."""

from typing import TYPE_CHECKING, Any

from django.core.files import File

from analyses.bundles.packing import bundle

if TYPE_CHECKING:
    from analyses.models import Run
    from labs.models import Lab, User

__all__ = ["bundle", "is_bundle", "restore"]


def is_bundle(file: "File[Any]") -> bool:
    """Any zip: `restore` is best placed to say what is wrong with one that is not a bundle."""
    return str(file.name).lower().endswith(".zip")


def restore(lab: "Lab", author: "User", file: "File[Any]") -> "Run":
    # Imported on use, because `analyse` writes bundles and has no database.
    from analyses.bundles.restoring import add_bundle

    return add_bundle(lab, author, file)
