"""The questions that are answered at once: a hint, advice on a position, and a hand's review."""

import contextlib
import json
import secrets
import tempfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from flask import abort

from simcore.cards.notation import names_in
from simcore.errors import unknown
from simcore.formats import Json
from simcore.machine import shell_line
from simcore.notices import silenced
from simcore.rules.ruleset import RuleSet
from simcore.runs.commands import command_line, flagged, rule_words
from tricksim._advice import advise, review
from tricksim._app import limits
from tricksim._app.games import SEAT
from tricksim._reports.kinds.advice import advice_findings
from tricksim._reports.kinds.review import review_summary, verdicts
from tricksim._reports.outline import outline
from tricksim._reports.output.pages import html_report
from tricksim._reports.output.progress import shown_by

_SEED = 1  # so that asking again gives the same answer
_HINT_SAMPLES = 1000


def position_form(rules: RuleSet) -> Json:
    """Return the deck, and the parts of a position that a person can lay out."""
    book = rules.book
    return {
        "deck": names_in(book).listed(book.deck, book.deck_twice),
        "entries": list(map(asdict, rules.family.positions.entries(book))),
    }


class Questions:
    def __init__(self) -> None:
        self._at_once, self._lock = threading.Semaphore(limits.QUESTIONS), threading.Lock()
        self._pages: dict[str, str] = {}

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._at_once.acquire(blocking=False):
            abort(429, f"{limits.QUESTIONS} questions are being answered. Ask again in a moment.")
        try:
            with shown_by(lambda *_: None), silenced():  # nobody looks at the terminal
                yield
        finally:
            self._at_once.release()

    def _keep(self, page: str) -> str:
        with self._lock:
            self._pages[name := secrets.token_hex(6)] = page
            for old in list(self._pages)[: -limits.PAGES_KEPT]:
                del self._pages[old]
        return f"/pages/{name}"

    def page(self, name: str) -> str:
        return self._pages.get(name) or abort(404, "This page is no longer kept. Ask again.")

    def hint(self, rules: RuleSet, question: Json) -> Json:
        with self._turn():
            advice = advise(
                question, rules=rules.as_table(), samples=_HINT_SAMPLES, seed=_SEED
            ).data
        words = "advise", "-", "--rules", *rule_words(rules), "--samples", _HINT_SAMPLES
        piped = shell_line(["echo", json.dumps(question, separators=(",", ":"))])
        return {
            "move": advice["choices"][0]["move"],
            "text": " ".join(advice_findings(advice)),
            "command": f"{piped} | {command_line(*words, '--seed', _SEED)}",
        }

    def advice(self, rules: RuleSet, told: Mapping[str, str]) -> Json:
        """`told` has the text of each entry of the `position_form` that is filled in."""
        entries = {each.name: each for each in rules.family.positions.entries(rules.book)}
        values: dict[str, list[str]] = {"seat": [str(SEAT)]}
        for name, text in told.items():
            if name not in entries:
                raise unknown("part of a position", name, entries)
            field, _, seat = name.partition(":")
            values.setdefault(field, []).append(f"{seat}:{text}" if seat else text)
        repeated = {name.partition(":")[0] for name in entries if ":" in name}
        fields: Json = {name: own if name in repeated else own[0] for name, own in values.items()}
        with self._turn():
            advice = advise(fields, rules=rules.as_table(), seed=_SEED)
        options = (
            n for name, own in values.items() for n in flagged(f"--{name.replace('_', '-')}", own)
        )
        return {
            "page": self._keep(html_report(outline(advice.data), {})),
            "text": " ".join(advice_findings(advice.data)),
            "command": command_line(
                "advise", "--rules", *rule_words(rules), *options, "--seed", _SEED
            ),
        }

    def review(self, record: Json, file: str, hand: int) -> Json:
        """Review the person's play in a hand that is over. `file` has the same record."""
        with self._turn(), tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "review.html")
            result = review(record, seat=SEAT, hand=hand, seed=_SEED, html=page).data
            kept = self._keep(page.read_text("utf-8"))
        return {
            "page": kept,
            "summary": review_summary(result),
            "verdicts": [each["text"] for each in verdicts(result)],
            "command": command_line(
                "review", file, "--seat", SEAT, "--hand", hand, "--seed", _SEED
            ),
        }
