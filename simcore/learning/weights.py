"""A learned player's weights, and the file that keeps them.

The file is a numpy `.npz` of numbers and one JSON text. Reading it never unpickles anything.
"""

import functools
import io
import json
import math
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from simcore.cards.streams import derive_seed
from simcore.compiler.rows import rounding_limit
from simcore.compiler.structs import aligned
from simcore.engine.encoding import CONTEXTS, FEATURE_ROWS, FITTED, Learner
from simcore.engine.family import family_named
from simcore.errors import InputError, brief
from simcore.formats import FORMAT, VERSION, Json, check_format
from simcore.learning.gradients import LAYER_ROWS, WEIGHT_ROWS
from simcore.learning.network import (
    BID_SHARPNESS,
    DENSE_SCALE,
    NARROW,
    ROW_SCALE,
    WIDE,
    Network,
    UpperLayers,
)
from simcore.rules.ruleset import from_table

SUFFIX = ".npz"
_KIND = "tricksim player"
_MOST_BYTES = 20_000_000  # packed or unpacked
_LARGEST_WEIGHT = 30.0  # whole numbers of 16 bits hold no more
_SHAPE = (WEIGHT_ROWS, WIDE)
_PARTS = ("actor", "critic")
_LAYERS = np.dtype(UpperLayers)

Matrix: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Learned:
    """`rules` are the rule sets that it was trained for, and `hands` all that it has played.

    With `house_rules` it was also trained for their ordinary variations.
    """

    game: str
    rules: tuple[Json, ...]
    hands: int
    actor: Matrix
    critic: Matrix
    house_rules: bool = False

    def to_bytes(self) -> bytes:
        """A feature's row is kept as bytes with a scale, which costs no measurable strength."""
        space = learner_of(self.game).space
        about = {"format": FORMAT, "kind": _KIND, "version": VERSION, "game": self.game}
        about |= {"rules": self.rules, "hands": self.hands, "house_rules": self.house_rules}
        about["features"] = {name: shape for name, (_, *shape) in space.features.items()}
        arrays: dict[str, Any] = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}
        for part in _PARTS:
            weights = getattr(self, part).clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
            rows = weights[: space.size]
            scales = np.abs(rows).max(axis=1) / np.float32(127)
            arrays[f"{part}_rows"] = np.rint(rows / np.where(scales, scales, 1)[:, None]).astype(
                np.int8
            )
            arrays[f"{part}_scales"] = scales
            arrays[f"{part}_layers"] = weights[FEATURE_ROWS:].astype(np.float16)
        file = io.BytesIO()
        np.savez_compressed(file, **arrays)
        return file.getvalue()

    @functools.cached_property
    def network(self) -> Network:
        network: Any = aligned(Network)
        round_rows(self.actor, network)
        round_layers(self.actor, network)
        np.frombuffer(network.layers[FITTED].output, np.float32)[:] *= np.float32(BID_SHARPNESS)
        return network  # type: ignore[no-any-return]


def round_rows(weights: Matrix, network: Any) -> None:
    """Give a network its first layer, in whole numbers."""
    np.frombuffer(network.rows, np.int16)[:] = _rounded(weights[:FEATURE_ROWS], ROW_SCALE).ravel()


def round_layers(weights: Matrix, network: Any) -> None:
    """Give a network its upper layers, in whole numbers."""
    rows, scale = (
        weights[FEATURE_ROWS:].reshape(CONTEXTS, LAYER_ROWS, WIDE),
        ROW_SCALE * DENSE_SCALE,
    )
    layers = np.frombuffer(network.layers, _LAYERS)
    pairs = _rounded(rows[:, :NARROW], DENSE_SCALE).astype(np.int16).view(np.int32)
    layers["dense"].view(np.int32)[:] = pairs.transpose(0, 2, 1)
    layers["bias"] = _rounded(rows[:, NARROW, :NARROW], scale)
    layers["output"] = rows[:, NARROW, NARROW:] * np.float32(1 / scale)


def _rounded(weights: Matrix, scale: int) -> Matrix:
    most = rounding_limit(2) / ROW_SCALE
    return np.rint(weights.clip(-most, most) * scale)  # type: ignore[no-any-return]


def learner_of(game: str) -> Learner:
    family = family_named(game)
    return family.needs(family.learner, "a learned player")


def is_weights_file(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def read_weights_file(path: Path) -> bytes:
    """Return a player's file as bytes, after checking it."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        from_bytes(content)
    except OSError as error:
        raise InputError(f"cannot read the player {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return content


@functools.lru_cache(16)
def from_bytes(content: bytes) -> Learned:
    too_large = InputError(f"a player has at most {_MOST_BYTES:,} bytes, so this is something else")
    if len(content) > _MOST_BYTES:
        raise too_large
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if sum(member.file_size for member in packed.infolist()) > _MOST_BYTES:
                raise too_large
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes()) if "about" in arrays else {}
            if about.get("kind") != _KIND:
                raise InputError(
                    "these are not a tricksim player's weights; `tricksim train` writes those"
                )
            check_format(about["format"], "player")
            rules = tuple(from_table(each).checked() for each in about["rules"])
            if {each["game"] for each in rules} != {about["game"]}:
                raise ValueError
            actor, critic = (_read_part(arrays, part, about) for part in _PARTS)
            trained_for = tuple(each.values for each in rules)
            hands, house_rules = int(about["hands"]), bool(about.get("house_rules"))
            return Learned(about["game"], trained_for, hands, actor, critic, house_rules)
    except InputError:
        raise
    except Exception:  # zipfile, zlib, numpy and json each have their own ways to refuse
        raise InputError(
            "this player's file is damaged or cut short; restore it, or train again"
        ) from None


def _about(content: bytes) -> Json:
    """Return the description in checked weights, without unpacking the rest."""
    with np.load(io.BytesIO(content)) as arrays:
        about: Json = json.loads(arrays["about"].tobytes())
        return about


@functools.lru_cache(64)
def rules_in(content: bytes) -> list[Json]:
    """Return the rule sets that checked weights were trained for."""
    return [from_table(each).values for each in _about(content)["rules"]]


@functools.lru_cache(64)
def has_met_house_rules(content: bytes) -> bool:
    return bool(_about(content).get("house_rules"))


def _read_part(arrays: Any, part: str, about: Json) -> Matrix:
    """A feature that has been added since has no weight yet."""
    features, start = learner_of(about["game"]).space.features, 0
    scales = arrays[f"{part}_scales"]
    rows = arrays[f"{part}_rows"].reshape(len(scales), WIDE).astype(np.float32) * scales[:, None]
    weights = np.zeros(_SHAPE, np.float32)
    for name, shape in about["features"].items():
        if name not in features:
            raise InputError(
                f"this player knows {brief(name)}, which is newer than this tricksim; upgrade"
            )
        first, *own_shape = features[name]
        size = math.prod(own_shape)
        weights[first : first + size] = (
            rows[start : start + size].reshape(*shape, WIDE).reshape(size, WIDE)
        )
        start += size
    weights[FEATURE_ROWS:] = arrays[f"{part}_layers"].reshape(WEIGHT_ROWS - FEATURE_ROWS, WIDE)
    if start != len(rows) or not (np.abs(weights) <= _LARGEST_WEIGHT * 1.01).all():
        raise ValueError
    return weights


def untrained(game: str, seed: int) -> Learned:
    """Small random weights. Each feature has its own stream, so a new one changes no other."""
    weights = np.zeros((len(_PARTS), *_SHAPE), np.float32)
    for name, (first, *shape) in learner_of(game).space.features.items():
        size = math.prod(shape)
        weights[:, first : first + size] = _noise(seed, name, size) * np.float32(0.05)
    layers = _noise(seed, "layers", CONTEXTS * LAYER_ROWS) * np.float32(0.18)
    layers[:, NARROW::LAYER_ROWS, :NARROW] = 0.05
    layers[:, NARROW::LAYER_ROWS, NARROW:] *= np.float32(0.3)
    weights[:, FEATURE_ROWS:] = layers
    return Learned(game, (), 0, *weights)


def _noise(seed: int, name: str, rows: int) -> Matrix:
    """From -1 to 1. It is made of raw bits, since those are the same in every version of numpy."""
    bits = np.random.PCG64(derive_seed(seed, name)).random_raw((len(_PARTS), rows, WIDE))
    return ((bits >> np.uint64(48)).astype(np.float32) - np.float32(32767.5)) / np.float32(32768)
