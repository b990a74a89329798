"""What the walk over the URLs needs to know. Each module here may state any of:

OBJECTS    by model, a function from a run to an object in the run's lab
ARGUMENTS  by name, or by (route, name), a URL's other arguments, or functions from a run to them
POSTED     by route, a form that it accepts
OUTSIDE    by route, "public" or "signed in", for those that belong to no lab
"""

from importlib import import_module
from pkgutil import iter_modules


def stated(name):
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return {key: value for module in modules for key, value in getattr(module, name, {}).items()}
