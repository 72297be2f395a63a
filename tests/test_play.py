"""A person's game, through a pseudo-terminal."""

import io
import json
import os
import pty
import re
import select
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

import tricksim
from simcore.cards.symbols import with_codes
from tests.helpers import COMMAND, cli, command_line, write

PROMPT = re.compile(r"\n((?:Pass|Your (?!hand)|Bid blind|Take a card|Review)[^\n]*): $")


def heed_ctrl_c():
    """Tests that run as a background job would pass on that it is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, *words):
        self.screen, (self.master, slave) = b"", pty.openpty()
        command = command_line("play", *words, "--seed", 1, "--record", "game.jsonl")
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            preexec_fn=heed_ctrl_c,  # noqa: PLW1509
        )
        os.close(slave)
        self.read()

    def read(self):
        """Until the next question, or the end."""
        start, self.prompt = len(self.screen), None
        while not self.prompt:
            assert select.select([self.master], [], [], 120)[0], self.screen
            try:
                self.screen += os.read(self.master, 65536)
            except OSError:
                break
            text = self.screen[start:].decode(errors="ignore")
            self.said = with_codes(re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]|\r", "", text))
            self.prompt = (found := PROMPT.search(self.said)) and found[1]
        if hands := re.findall(r"Your hand: (.*)", self.said):
            self.hand = hands[-1].split()
        return self.said

    def type(self, line):
        os.write(self.master, line.encode(errors="surrogateescape") + b"\n")
        return self.read()

    def move(self):
        offered = re.search(r"\(([^ ;)]+)", self.prompt)
        typed = "" if "Enter" in self.prompt else offered[1] if offered else self.hand[-1]
        if self.prompt.startswith("Pass"):
            typed = " ".join(self.hand[: int(self.prompt.split()[1])]).lower()
        assert "Not that" not in self.type(typed), self.said
        return self.said


@pytest.mark.parametrize(
    "rules", [("spardame", "--set", "target=20"), ("spades", "--set", "max_hands=2")]
)
@pytest.mark.slow
def test_a_whole_game_with_slips_a_hint_and_an_undo(rules):
    terminal = Terminal(*rules, "--seat", 2, "-p", "casual:adapt=0", "--name", "Ann")
    first = terminal.prompt
    for slip in ("zz", "14", "\udcff\x07", "AS AS AS AS"):
        assert ("Not that" in terminal.type(slip), terminal.prompt) == (True, first)
    assert "no move of yours" in terminal.type("undo")
    for _ in range(4):
        terminal.move()
    before = terminal.prompt, terminal.hand
    assert "the best chance to win the game" in terminal.type("hint")
    terminal.move()
    terminal.type("UNDO")
    assert (terminal.prompt, terminal.hand) == before
    while not terminal.prompt.startswith("Review"):
        terminal.move()
    assert "The game is over" in terminal.said
    assert b"\x1b[91m" in terminal.screen  # hearts are red
    assert re.search(r"(?s)judges Ann in.*decisions.*Ann loses", terminal.type("y"))
    assert "Expert's move" not in terminal.said and "seat 2" not in terminal.said
    assert terminal.process.wait() == 0
    (game,) = tricksim.replay("game.jsonl")
    assert (game["players"].index("Ann"), bool(game["winners"])) == (2, True)


def test_ctrl_c_keeps_the_hands_that_are_over():
    terminal = Terminal("-p", "heuristic")
    while "Hand 1 is over" not in terminal.move():
        pass
    time.sleep(0.3)  # until it waits for a line
    terminal.process.send_signal(signal.SIGINT)
    assert "Saved in game.jsonl" in terminal.read()
    assert terminal.process.wait() == 130
    assert [len(game["hands"]) for game in tricksim.replay("game.jsonl")] == [1]


@pytest.mark.parametrize(
    "rules",
    [("spades-2p",), ("spades-6p",), ("spades-face-up",), ("spades", "--set", "bidding=team"),
     ("hearts", "--set", "pass_cycle=scatter", "--set", "players=5", "--set", "kitty=first_trick")],
)  # fmt: skip
def test_other_tables_show_no_hidden_card(rules):
    terminal = Terminal(*rules, "--set", "max_hands=1", "-p", "low")
    while "trick 1" not in terminal.said:
        terminal.move()
    shown = terminal.said.replace("10", "T")
    while not terminal.prompt.startswith("Review"):
        terminal.move()
    terminal.type("no")
    ((hand,),) = (game["hands"] for game in tricksim.replay("game.jsonl"))
    public = [
        *hand["plays"][: len(hand["deal"])],
        *hand["deal"][0],
        *(c for cards in hand.get("face_up", ()) for c in cards),
    ]
    public += [card for cards in hand.get("passes", ()) for card in cards]
    assert set(terminal.hand) and set(re.findall(r"\b[2-9TJQKA][SHDC]\b", shown)) <= set(public)


def test_a_record_is_never_overwritten_and_json_is_alone_on_standard_output():
    done = cli("play", "--record", write("game.jsonl", "mine"))
    assert (done.returncode, Path("game.jsonl").read_text()) == (2, "mine")
    left = subprocess.run(
        [COMMAND, "play", "--json"], input="", capture_output=True, text=True, check=True
    )
    assert (json.loads(left.stdout)["hands"], "Your hand" in left.stderr) == ([], True)


@pytest.mark.parametrize("kind", ["link", "pipe"])
def test_a_played_game_goes_through_a_link_or_a_pipe(kind, monkeypatch):
    game, typed = tricksim.Game("hearts", set={"max_hands": 2}, seed=1), []
    while not game.is_over:
        move = game.move_of("low")
        typed += [" ".join(move) if game.ask == "pass" else move] * (game.to_move == 0)
        game.apply(move)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    copy = threading.Thread(target=lambda: write("real", Path("named").read_text()))
    if kind == "link":
        Path("named").symlink_to("real")
    else:
        os.mkfifo("named")
        copy.start()
    played = tricksim.play("hearts", "low", set={"max_hands": 2}, seed=1, record="named")
    if kind == "pipe":
        copy.join()
    assert Path("named").is_symlink() or Path("named").is_fifo()
    assert json.loads(Path("real").read_text()) == played
    assert len(played["hands"]) == 2
