"""Score sheets, rule files and records are read in the encodings that people save them in."""

import json
from pathlib import Path

import pytest

import tricksim
from simcore.score_sheets.cells import read_tabs
from tests.helpers import (
    ROOT,
    write,
)

RECORD = json.loads((ROOT / "tests/format1/games.jsonl").read_text().splitlines()[0])


NAMES = [
    *(("Даша", each) for each in ("utf-8", "utf-8-sig", "utf-16")),
    *((name, each) for name in ("Å", "Håkon", "Zoë") for each in ("utf-8", "cp1252", "utf-16")),
    ("\N{MINUS SIGN}x", "utf-8"),
]


def saved(name, text, encoding):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


@pytest.mark.parametrize(("name", "encoding"), NAMES)
def test_a_short_file_keeps_its_names(name, encoding):
    sheet = saved("sheet.csv", f"{name},Bo\r\n1,2\r\n", encoding)
    assert read_tabs(sheet, None)[0].rows[0][1][0] == name.replace("\N{MINUS SIGN}", "-")
    rules = saved("house.toml", f'title = "{name}"\nbase = "hearts"\n', encoding)
    assert tricksim.rules(rules)["title"] == name
    text = json.dumps(RECORD | {"players": [name] * 4}, ensure_ascii=False)
    (game,) = tricksim.replay(saved("games.jsonl", text, encoding))
    assert game["players"][0] == name


def test_a_long_sheet_goes_by_all_its_bytes():
    rows = "Ann,1\n" * 200_000
    sheet = saved("sheet.csv", f"Name,Score\n{rows}Åse,2\n", "cp1252")
    assert read_tabs(sheet, None)[0].rows[-1][1][0] == "Åse"


def test_a_long_record_in_utf_16_streams():
    line = json.dumps(RECORD) + "\n"
    games = tricksim.replay(saved("games.jsonl", line + " " * 2**20 + "\n" + line, "utf-16"))
    assert len(list(games)) == 2


@pytest.mark.parametrize("read", [tricksim.scores, tricksim.rules, tricksim.advise])
def test_utf_16_without_its_mark_is_refused_as_such(read):
    with pytest.raises(tricksim.InputError, match="UTF-16 without a byte-order mark"):
        read(saved("file.txt", 'base = "hearts"', "utf-16-le"))


def test_a_long_record_in_two_encodings_is_refused_with_the_cause():
    line = (ROOT / "tests/format1/games.jsonl").read_text().splitlines()[0]
    named = json.dumps(json.loads(line) | {"players": ["Åse"] * 4}, ensure_ascii=False)
    Path("mixed.jsonl").write_bytes((line + "\n" * 2**20 + named).encode("cp1252"))
    with pytest.raises(tricksim.InputError, match="save it as UTF-8"):
        list(tricksim.replay("mixed.jsonl"))


@pytest.mark.parametrize("shift", range(3))
def test_a_long_record_is_read_whole_wherever_its_sample_ends(shift):
    record = json.loads((ROOT / "tests/format1/games.jsonl").read_text().splitlines()[0])
    record["players"][0] = "x" * shift + "♠" * 400_000
    (replayed,) = tricksim.replay(write("long.jsonl", json.dumps(record, ensure_ascii=False)))
    assert replayed["players"] == record["players"]
