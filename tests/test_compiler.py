"""Compiled code does what its Python says, and the cache never serves stale or damaged code."""

import ctypes
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest

from simcore.cards import sets as cards
from simcore.compiler import cache as compile_cache
from simcore.compiler import loader, primitives, rows
from simcore.compiler.primitives import Callback, pack_masks, pack_numbers, unpack
from simcore.compiler.rows import Float32, Int16, Int32
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Entry, Unit
from simcore.files import cache_folder
from tests.helpers import (
    GENERIC,
    ROOT,
    cli_json,
    cli_process,
    start,
    untimed,
    write,
)

pytestmark = pytest.mark.slow

Row = Annotated[Array[int], 32]


@struct
class Sheet(Struct):
    sets: Row
    numbers: Row
    results: Annotated[Array[Row], 16]


def answers(held, number):
    card = cards.highest(held)
    stirred = primitives.multiply_carry(~held ^ primitives.drop_plane(held), 60129)
    return (
        cards.lowest(held),
        card,
        cards.first(held),
        cards.last(held),
        cards.above(cards.lowest(held)),
        cards.below(card),
        cards.suit_of(card),
        primitives.nth_counted_bit(
            held,
            max(min(number, cards.count(held) - 1), 0),
            cards.count(held & cards.CLUBS),
            cards.count(held & (cards.CLUBS | cards.DIAMONDS)),
            cards.count(held & ~cards.HEARTS),
        ),
        cards.narrow(held, cards.SPADES),
        stirred,
    ), (
        cards.count(held),
        cards.rank_of(card),
        primitives.quotient(number * 70 - 99, cards.count(held)),
        primitives.quotient(number * 70 - 399, 100),
        primitives.scale_down(stirred, number * 2500),
        primitives.where(cards.is_one_card(held), 1, number * 0),
    )


def one_by_one(sheet):
    for lane in range(32):
        sets, numbers = answers(sheet.sets[lane], sheet.numbers[lane])
        for place, result in enumerate(sets + numbers):
            sheet.results[place][lane] = result
    return 0


def in_lanes(sheet):
    sets, numbers = answers(pack_masks(sheet.sets), pack_numbers(sheet.numbers))
    for place in range(10):
        unpack(sets[place], sheet.results[place])
    for place in range(6):
        unpack(numbers[place], sheet.results[10 + place])
    return 0


@struct
class Rows(Struct):
    floats: Annotated[Array[Annotated[Array[Float32], 64]], 3]
    shorts: Annotated[Array[Annotated[Array[Int16], 64]], 2]
    sums: Annotated[Array[Int32], 32]
    as_floats: Annotated[Array[Float32], 32]
    rounded: Annotated[Array[Int32], 32]
    total: float
    bits: Annotated[Array[int], 2]


def on_rows(sheet):
    a, b = rows.load_row(sheet.floats[0]), rows.load_row(sheet.floats[1])
    mixed = rows.where_positive(a, b) * 0.3 + a / (rows.square_roots(b * b) + 0.01) - a * b
    rows.store_row(sheet.floats[2], mixed)
    sheet.total, sheet.bits[0] = rows.row_total(mixed), rows.positive_bits(a)
    shorts = rows.load_row(sheet.shorts[0])
    sheet.bits[1] = rows.pair_bits(rows.where_positive(shorts, shorts))
    sums = rows.pair_products(shorts, sheet.shorts[1], 5)
    rows.store_row(sheet.sums, sums)
    rows.store_row(sheet.as_floats, rows.as_floats(sums))
    rows.store_rounded(sheet.shorts[0], mixed * 3000)
    rows.store_rounded(sheet.rounded, rows.as_floats(sums) * 2.5)
    return 0


def rows_unit():
    return Unit((f"{__name__}:rows_unit",), {"on_rows": Entry(on_rows, Rows)})


def test_compiled_rows_round_as_numpy_does():
    chance, (address,) = random.Random(1), loader.load(rows_unit(), "the test").values()
    for _ in range(50):
        sheet = Rows()
        for row in range(2):
            sheet.floats[row][:] = [chance.gauss(0, 3) for _ in range(64)]
            sheet.shorts[row][:] = [chance.randrange(-30_000, 30_000) for _ in range(64)]
        expected = Rows.from_buffer_copy(sheet)
        on_rows(expected)
        assert Callback(address)(ctypes.addressof(sheet), None) == 0
        assert expected.total != 0
        assert bytes(sheet) == bytes(expected)


def unit():
    entries = {function.__name__: Entry(function, Sheet) for function in (one_by_one, in_lanes)}
    return Unit((f"{__name__}:unit",), entries)


def test_python_scalar_code_and_lanes_agree_on_the_primitives():
    chance = random.Random(1)
    for address in loader.load(unit(), "the test").values():
        for density in list(range(7)) * 20:
            sheet = Sheet()
            for lane in range(32):
                sheet.sets[lane], sheet.numbers[lane] = cards.ALL_CARDS, chance.randrange(14)
                for _ in range(density):
                    sheet.sets[lane] &= chance.getrandbits(63)
            expected = Sheet.from_buffer_copy(sheet)
            one_by_one(expected)
            assert Callback(address)(ctypes.addressof(sheet), None) == 0
            assert [list(row) for row in sheet.results] == [list(row) for row in expected.results]


BOT = (
    "import tricksim as ts\nfrom picker import pick\ndef play(view):\n    return pick(view.legal)\n"
)
PICKER = "import tricksim as ts\ndef pick(cards):\n    return ts.{}(cards)\n"
RUN = ("run", "--set", "pass_cards=0", "--games", 50, "--seed", 1, "-p")


def test_a_file_compiles_once_and_again_when_a_helper_is_edited():
    write("bot.py", BOT)
    for word, twin in (("lowest", "low"), ("highest", "high")):
        write("picker.py", PICKER.format(word) + f"# {os.getcwd()}\nassert pick\n")
        assert cli_json(*RUN, "bot.py")["metrics"] == cli_json(*RUN, twin)["metrics"]
        assert "ompiling" not in cli_process(*RUN, "bot.py").stderr


def test_the_line_in_the_way_is_named_afresh_when_the_code_moves():
    code = "import json\ndef play(view):\n    return json.loads(str(view.legal & -view.legal))\n"
    for name, comments in (("one.py", 0), ("one.py", 2), ("two.py", 2)):
        write(name, "# note\n" * comments + code)
        assert f"({name}, line {3 + comments}: return json" in cli_process(*RUN, name).stderr
    assert "ompiling" not in cli_process(*RUN, "two.py").stderr


def test_a_new_lineup_or_rule_compiles_nothing():
    done = cli_process(
        "run",
        "spades-6p",
        "--set",
        "bag_limit=7",
        "-p",
        "search",
        "-p",
        "high",
        "-p",
        "bold",
        "--hands",
        1,
    )
    assert (done.returncode, "ompiling" in done.stderr) == (0, False)


@pytest.fixture
def cache():
    shutil.copytree(cache_folder(), "cache", ignore=shutil.ignore_patterns("*.draft"))
    return Path("cache").absolute()


def test_an_edited_built_in_source_never_runs_stale_code(cache):
    for package in ("simcore", "tricksim"):
        shutil.copytree(ROOT / package, package, ignore=shutil.ignore_patterns("__pycache__"))
    low = Path("tricksim/_strategies/low.py")
    low.write_text(low.read_text().replace("nearest_bid(view, 2)", "nearest_bid(view, 5)"))
    program = "import tricksim; print(tricksim.run('spades', 'low', hands=9).bid['bid'].tolist())"
    env = os.environ | {"TRICKSIM_CACHE": str(cache)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True) == "[5]\n"


@pytest.mark.parametrize("damage", [b"", b"\0" * 5000])
def test_a_damaged_cache_costs_a_compile(cache, damage):
    from simcore.players import sources

    (
        cache / f"{compile_cache.cache_key(sources.unit(sources.built_in()['low'], 'hearts'))}.unit"
    ).write_bytes(damage)
    env = {"TRICKSIM_CACHE": str(cache)}
    assert "Compiling" in cli_process(*RUN, "low", "--scalar", env=env).stderr
    assert untimed(cli_json(*RUN, "low", env=env)) == untimed(cli_json(*RUN, "low"))


def test_a_cache_that_cannot_be_written_costs_a_compile(cache):
    from simcore.players import sources

    entry = (
        cache / f"{compile_cache.cache_key(sources.unit(sources.built_in()['low'], 'hearts'))}.unit"
    )
    entry.unlink()
    entry.mkdir()  # this stops root too, which file modes do not
    assert untimed(cli_json(*RUN, "low", env={"TRICKSIM_CACHE": str(cache)})) == untimed(
        cli_json(*RUN, "low")
    )


def test_two_first_runs_at_once(cache, monkeypatch):
    from simcore.players import sources

    (
        cache / f"{compile_cache.cache_key(sources.unit(sources.built_in()['low'], 'hearts'))}.unit"
    ).unlink()
    monkeypatch.setenv("TRICKSIM_CACHE", str(cache))
    runs = [start(*RUN, "low") for _ in range(2)]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0]
    assert "ompiling" not in cli_process(*RUN, "low").stderr


def test_numbas_private_names_are_in_one_file_and_still_there():
    private = re.compile(r"numba\.core|call_conv|\.fndesc|\.overloads|target_context|\.library\b")
    sources = (
        path for package in ("simcore", "strategies") for path in (ROOT / package).rglob("*.py")
    )
    assert [path.name for path in sources if private.search(path.read_text())] == [
        "numba_internals.py"
    ]
    program = (
        "import numba, simcore.compiler.numba_internals as internals\n"
        "lowered = internals.Lowered.of(numba.njit('int64(int64)')(lambda x: x))\n"
        "list(lowered.modules(set())), lowered.reads_changing_globals, lowered.result.fndesc\n"
        "lowered.context.call_conv.return_user_exc, lowered.context.call_conv.call_function\n"
        "internals.skip_discarded_work()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"a name in numba_internals.py has moved in numba:\n{done.stderr}"


def test_another_processor_and_bounds_checks_give_the_same_games():
    """`make test-generic` does the same for search, training and specialised engines."""
    words = "run", "cancellation-hearts", "-p", "casual:adapt=0", "--games", 20, "--seed", 3
    assert untimed(cli_json(*words, env=GENERIC)) == untimed(cli_json(*words))
