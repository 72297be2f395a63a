"""Our packages have common names. Say so when a user's file or folder hides one."""

from importlib.util import find_spec
from pathlib import Path

for _name in ("simcore", "strategies", "reports"):
    _spec = find_spec(_name)
    _ours = Path(__file__).parents[1] / _name / "__init__.py"
    if _spec and not (_spec.origin and Path(_spec.origin).resolve() == _ours.resolve()):
        _place = _spec.origin or next(iter(_spec.submodule_search_locations or ()), _name)
        raise ImportError(
            f"{_place} shadows tricksim's own package '{_name}'; "
            "rename it, or keep its folder off Python's path (see PYTHONPATH and -P)"
        )
