"""Each screen of the app, in Chromium by mouse and by touch, and in Firefox by mouse."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from simcore.rules.ruleset import read_rules
from tests.app_running import running_app, some_move
from tests.helpers import wait_until, write

MARKUP = "<img src=x> & <b>club"
SECONDS = 120
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}
# Names the controls that a screen reader cannot name, or that are too small for a finger.
FLAWED_CONTROLS = """[...document.querySelectorAll("button, select, input, textarea, nav a")]
  .filter((each) => each.checkVisibility())
  .filter((each) => !(each.ariaLabel || each.labels?.length || each.textContent)
    || (each.closest(".tick") ?? each).getBoundingClientRect().height < 43.5)
  .map((each) => each.outerHTML)"""

expect.set_options(timeout=SECONDS * 1000)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="module")
def firefox(playwright):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on PATH")
    started = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    yield started
    started.close()


class Visitor:
    def __init__(self, browser, app, **device):
        self.page, self.has_touch = browser.new_context(**device).new_page(), bool(device)
        self.app, self.trouble = app, []
        self.page.set_default_timeout(SECONDS * 1000)
        self.page.on("pageerror", lambda error: self.trouble.append(str(error)))
        self.page.on("console", lambda n: "Policy" in n.text and self.trouble.append(n.text))
        self.page.on("request", self.note_other_hosts)
        self.page.goto(app.address)
        self.page.evaluate("localStorage.setItem('pace', '0')")

    def note_other_hosts(self, request):
        if not request.url.startswith((self.app.origin, "data:")):
            self.trouble.append(request.url)

    def press(self, target):
        """Cards overlap, so this aims at the left edge. A text names a button."""
        if isinstance(target, str):
            target = self.page.get_by_role("button", name=target, exact=True)
        (target.tap if self.has_touch else target.click)(position={"x": 12, "y": 16})

    def open(self, screen):
        self.press(self.page.get_by_role("link", name=screen, exact=True))
        expect(self.page.locator("h1")).to_have_text(screen)

    def field(self, label):
        return self.page.locator(
            f".field:has(> span:text-is('{label}')) > :is(select, input, textarea)"
        )

    def report(self):
        """Return the text of the page in the frame, once that is as high as its content."""
        expect(self.page.locator("iframe, .problem:not(:empty)")).to_have_count(1)
        assert not self.page.locator(".problem:not(:empty)").all_inner_texts()
        expect(self.page.locator("iframe")).to_have_attribute("style", re.compile("height"))
        return self.page.evaluate("document.querySelector('iframe').contentDocument.body.innerText")

    def check_looks(self):
        assert not self.page.evaluate(FLAWED_CONTROLS)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def deal(self, rules):
        self.field("Rules").select_option(rules)
        self.press("Deal")
        expect(self.page.locator("#felt")).to_be_visible()

    def game(self):
        return self.app.ask(f"games/{self.page.url.rpartition('/')[2]}")

    def wait_for(self, game):
        expect(self.page.locator(".stage")).to_have_attribute("data-turn", str(game["turn"]))

    def make_move(self):
        """Make a move on the page, and return whether the hand goes on."""
        game = self.game()
        self.wait_for(game)
        ask, move = game["question"]["ask"], some_move(game["question"])
        if ask == "move":
            legal = game["question"]["legal"]
            plain = [each for each in legal if not re.search(r" (2.|.J|.)\b", each)]
            kind, *cards = some_move({"ask": ask, "legal": plain or legal[-1:]}).split()
            names = {"draw": "From the stock", "lay": "Lay a set", "take": "Take the pile"}
            button = names.get(kind, kind.title())
        elif ask in ("pass", "play"):
            cards = move if ask == "pass" else [move]
            button = f"Pass ({len(cards)} of {len(cards)})" if ask == "pass" else None
        else:
            cards, button = [], self.page.locator("#choices button").first
        for card in cards:
            self.press(
                self.page.locator(f"#hand [data-card='{card}']:not([aria-pressed=true])").first
            )
        if button:
            self.press(button)
        wait_until(lambda: self.game()["turn"] > game["turn"], 20)
        return "question" in self.game()

    def leave(self):
        self.check_looks()
        assert not self.trouble
        self.page.context.close()


@pytest.fixture(params=["mouse", "touch", "firefox"])
def visitor(request, browser, app):
    program = request.getfixturevalue("firefox") if request.param == "firefox" else browser
    yield (person := Visitor(program, app, **PHONE if request.param == "touch" else {}))
    person.leave()


def test_our_rules_are_saved_and_compared(visitor, request):
    page, title = visitor.page, f"{MARKUP} {request.node.callspec.id}"
    visitor.open("Our rules")
    page.fill("[name=team_size]", "3")
    expect(page.locator("#remark-team_size")).to_contain_text("cannot make")
    page.fill("[name=team_size]", "1")
    visitor.check_looks()
    visitor.field("Find a rule").fill("doubles moons")
    visitor.press(page.get_by_text("Taking every trick doubles a moon", exact=True))
    expect(page.locator("[name=players]")).to_be_hidden()
    visitor.field("Name").fill(title)
    visitor.press("Save")
    expect(page.locator(".done")).to_contain_text(f"Saved as {title}.")
    saved = read_rules(visitor.app.data / visitor.field("Start from").input_value())
    assert (saved.title, saved.differences()) == (title, {"sun": "true"})

    visitor.open("What does it change?")
    visitor.field("Compare").select_option("sets")
    visitor.field("Length").select_option("100000")
    visitor.press("Compare")
    expect(page.locator("progress")).to_be_visible()
    visitor.press("Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    visitor.field("Compare").select_option("key")
    visitor.field("Length").select_option("0")
    visitor.press("Compare")
    assert re.match(f"{title}: .*goes to 50", report := visitor.report())
    assert "--vary target=100,50" in page.text_content(".command pre")
    page.reload()
    assert visitor.report() == report
    assert page.locator("main img, main b").count() == 0


@pytest.mark.parametrize(
    ("visitor", "rules"),
    [
        ("mouse", "oh-hell"),
        ("touch", "spades"),
        ("touch", "queen-of-spades"),
        ("firefox", "spardame"),
    ],
    indirect=["visitor"],
)
def test_a_hand_is_played_and_reviewed(visitor, rules):
    page = visitor.page
    visitor.deal(rules)
    visitor.make_move()
    visitor.wait_for(before := visitor.game())
    visitor.press("Hint")
    expect(page.locator(".answer")).to_contain_text("for the best chance")
    visitor.make_move()
    visitor.wait_for(visitor.game())
    visitor.press("Undo")
    visitor.wait_for(before)
    page.reload()
    visitor.wait_for(before)
    visitor.check_looks()
    while visitor.make_move():
        game = visitor.game()
        if game["question"]["ask"] == "play" and len(game["hand"]) == 5:
            visitor.wait_for(game)
            bright = page.locator("#hand .card:not(.barred)").evaluate_all(
                "all => all.map(n => n.dataset.card)"
            )
            assert sorted(bright) == sorted(game["question"]["legal"])
            expect(page.locator(".last-trick .card")).to_have_count(4)
    expect(page.locator("tfoot th")).to_have_text(["Total", *map(str, visitor.game()["totals"])])
    expect(page.get_by_text("This review judges you in hand 1")).to_be_visible()
    faults = page.locator(".faults button")
    wanted = faults.first.inner_text() if faults.count() else "Hand 1."
    visitor.press(faults.first if faults.count() else "See all the cards")
    assert wanted in visitor.report()
    visitor.press("Next hand")
    expect(page.locator("h1")).to_contain_text("Hand 2")


def test_a_position_is_laid_out(visitor):
    visitor.open("What should I play?")
    for part, cards in (("Your hand", "QS 4S 9H 8H 8H"), ("On the table, in order", "5S KS")):
        visitor.press(part)
        for card in cards.split():
            visitor.press(visitor.page.locator(f".deck [data-card='{card}']"))
    visitor.press("Advise me")
    assert re.search(r"(?s)You hold ♠ Q 4 ♥ 9;.*Play Q♠", visitor.report())


def test_a_sheet_is_read_and_corrected(visitor):
    page, sheet = visitor.page, f"Ann\tBo\tCy\t{MARKUP}\n0\t13\t9\t4\n26\t26\t0\t26\n5\t5\t3\t13\n"
    visitor.open("Score sheet")
    if visitor.has_touch:
        visitor.field("Or paste the cells").fill(sheet)
    else:
        visitor.field("A file").set_input_files(write("ours.csv", sheet))
    visitor.press(page.get_by_text("Correct how the sheet is read"))
    visitor.field("Who played (--players)").fill("Nobody,Else")
    visitor.press("Read the sheet")
    expect(page.locator(".problem:not(:empty)")).to_contain_text("Nobody")
    visitor.field("Who played (--players)").fill("")
    visitor.field("Rows to leave out (--skip)").fill("4")
    visitor.press("Read the sheet")
    expect(page.get_by_text(f"each hand's scores of Ann, Bo, Cy and {MARKUP}")).to_be_visible()
    assert re.search(f"(?s)2 hands.*{MARKUP}.*How the sheet was read", visitor.report())


def test_a_guide_is_read_and_printed(visitor):
    visitor.open("Guide")
    visitor.field("Rules").select_option("oh-hell")
    visitor.press("Write the guide")
    assert "Oh Hell" in visitor.report()
    visitor.page.evaluate("() => { frames[0].print = () => { window.printed = true; }; }")
    visitor.press("Print")
    visitor.page.wait_for_function("() => window.printed")


def test_two_browsers_play_separate_games_at_once(browser, app):
    pair = Visitor(browser, app), Visitor(browser, app, **PHONE)
    for each, rules in zip(pair, ("oh-hell", "call-break"), strict=True):
        each.deal(rules)
    playing = list(pair)
    while playing := [each for each in playing if each.make_move()]:
        pass
    records = [app.data / "records" / f"{each.game()['id']}.jsonl" for each in pair]
    games = [json.loads(path.read_text())["rules"]["game"] for path in records]
    assert games == ["oh_hell", "spades"]
    for each in pair:
        expect(each.page.locator("h1")).to_have_text("Hand 1 is over")
        each.leave()


def test_a_hand_is_played_by_keyboard_and_told_to_a_screen_reader(browser, app):
    page = (visitor := Visitor(browser, app)).page
    visitor.field("Rules").select_option("oh-hell")
    visitor.field("Rules").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#felt")).to_be_visible()
    page.keyboard.press("Tab")
    while "question" in (game := visitor.game()):
        visitor.wait_for(game)
        assert game["task"] in page.text_content(".unseen[role=status]")
        page.keyboard.press("Enter")
        wait_until(lambda turn=game["turn"]: visitor.game()["turn"] > turn, 20)
    expect(page.get_by_role("button", name="Next hand")).to_be_focused()
    expect(page.get_by_role("log")).to_contain_text(": to ")
    visitor.leave()
