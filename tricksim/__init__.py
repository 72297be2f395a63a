"""A Monte Carlo strategy simulator for card games. This package is the one public import.

Its names load when the first of them is used, so that the command can start without them.
"""

TYPE_CHECKING = False  # importing `typing` would delay the command's signal handlers

if TYPE_CHECKING:
    from tricksim._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_") and name not in ("__all__", "__version__"):
            raise AttributeError(f"module 'tricksim' has no attribute '{name}'")
        from importlib import import_module

        if name in ("results", "rummy"):
            return import_module(f"tricksim.{name}")
        public = import_module("tricksim._public")
        globals().update({each: getattr(public, each) for each in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'tricksim' has no attribute '{name}'")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
