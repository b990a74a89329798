"""An analysis as a zip for a journal, and back again."""

from analyses.bundles.packing import bundle
from analyses.bundles.restoring import is_bundle, restore

__all__ = ["bundle", "is_bundle", "restore"]
