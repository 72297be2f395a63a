"""The card table of `replay --html` and `review --html`, in a real browser."""

import json
import re
from pathlib import Path

import pytest

import tricksim
from tests.helpers import cli, recorded, visit, write
from tricksim._reports.kinds.moves import move_text
from tricksim._reports.kinds.review import verdicts


def write_table(*records):
    lines = "\n".join(map(json.dumps, records))
    assert (
        cli("replay", write("game.jsonl", lines), "--html", "table.html", "--force").returncode == 0
    )
    return "table.html"


def shown_cards(page, selector):
    return page.locator(selector).evaluate_all("cards => cards.map(card => card.dataset.card)")


def follow_link(page, fields):
    page.goto(f"{page.url.partition('#')[0]}#{fields}")
    page.wait_for_url(re.compile("step=\\d+$"))


@pytest.mark.parametrize(
    "rules",
    ["spardame", "spades-6p", "spades-2p", "oh-hell", {"base": "oh-hell", "players": 10}],
)
def test_stepping_through_a_hand(rules, browser):
    record = recorded(rules, "heuristic", games=1)[0]
    record["players"][0] = "</script><b>x</b>"
    first = record["hands"][0]
    for page in visit(browser, write_table(record)):
        assert page.locator(".seat .card").count() == len(first["plays"])
        page.click("#next")
        page.keyboard.press("ArrowRight")
        assert shown_cards(page, "#trick .card") == first["plays"][:1]
        page.keyboard.press("ArrowDown")
        assert re.search("takes it|held over", page.inner_text("#status"))
        page.keyboard.press("End")
        scores = re.findall(r"That scores (-?\d+)", page.inner_text("#scores"))
        assert list(map(int, scores)) == first["scores"]
        assert page.locator(".card").count() == page.locator("b").count() == 0
        page.keyboard.press("PageDown")
        assert page.input_value("#hand") == "1"


def test_back_reload_and_links_keep_the_position(browser):
    records = recorded("hearts", "heuristic", games=3)
    wanted = records[2]["hands"][3]
    write("other.html", '<link rel="icon" href="data:,">')
    for page in visit(browser, write_table(*records)):
        page.select_option("#game", label="Game 3")
        page.select_option("#hand", label="Hand 4")
        page.wait_for_url("**#game=3&hand=4&step=0")
        page.goto(page.url.replace("table.html", "other.html"))
        for come_back in (page.go_back, page.reload):
            come_back()
            assert (page.input_value("#game"), page.input_value("#hand")) == ("2", "3")
            assert set(shown_cards(page, ".seat >> nth=0 >> .card")) == set(wanted["deal"][0])
        follow_link(page, "game=2&hand=3&trick=5")
        assert re.match(r"Hand 3. Trick 5: seat \d to lead", page.inner_text("#status"))
        page.keyboard.press("ArrowDown")
        assert shown_cards(page, "#trick .card") == records[1]["hands"][2]["plays"][16:20]
        follow_link(page, "game=99&hand=x&trick=99")
        assert page.inner_text("#status") == "Hand 1. The hand is over."


def test_the_keys_move_the_table_and_stop_at_its_end(browser):
    (record,) = recorded("hearts", "heuristic", games=1)
    for page in visit(browser, write_table(record)):
        page.focus("#hand")
        page.keyboard.press("ArrowDown")
        assert page.inner_text("#status").startswith("Hand 1. Trick 1")
        page.focus("#game")
        page.keyboard.press("Tab")  # now the selector is meant
        page.keyboard.press("ArrowDown")
        assert page.inner_text("#status").startswith("Hand 2. The deal")
        for _ in record["hands"]:
            page.keyboard.press("PageDown")
        assert f"Seat {record['winners'][0]} won the game" in page.inner_text("#status")


def test_six_seats_fit_a_phone_and_a_sheet_of_paper(browser):
    (record,) = recorded("cancellation-hearts", "heuristic", hands=1, set={"players": 6})
    for page in visit(browser, write_table(record)):
        size = page.locator(".seat .card").first.evaluate("e => getComputedStyle(e).fontSize")
        assert float(size.removesuffix("px")) >= 13
        felt = page.locator("#felt").bounding_box()
        assert felt["y"] + felt["height"] <= page.viewport_size["height"]
        page.set_viewport_size({"width": page.viewport_size["width"], "height": 300})
        page.locator("#rules").scroll_into_view_if_needed()
        assert 0 <= page.locator("#next").bounding_box()["y"] < 50
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


def test_two_decks_mark_one_twin_and_the_cancelled_cards(browser):
    records = recorded("cancellation-hearts", "random", hands=8, set={"pass_cards": 3})
    game, seat = next(
        (number, seat)
        for number, record in enumerate(records, 1)
        for hand in record["hands"]
        for seat, cards in enumerate(hand.get("passes", ()))
        if any(hand["deal"][seat].count(card) > cards.count(card) for card in cards)
    )
    hand, players = records[game - 1]["hands"][0], records[0]["rules"]["players"]
    tricks = [hand["plays"][start:][:players] for start in range(0, len(hand["plays"]), players)]
    number, trick = next((n, each) for n, each in enumerate(tricks, 1) if len(set(each)) < players)
    for page in visit(browser, write_table(*records)):
        follow_link(page, f"game={game}")
        marked = shown_cards(page, f".seat >> nth={seat} >> .marked")
        assert sorted(marked) == sorted(hand["passes"][seat])
        follow_link(page, f"game={game}&trick={number}")
        page.keyboard.press("ArrowDown")
        assert shown_cards(page, "#trick .cancelled") == [c for c in trick if trick.count(c) == 2]
        assert "cancel each other" in page.inner_text("#legend")


def one_suit_each(rules, **fields):
    """Seat 0 has the clubs and leads, and seat 3 has the spades."""
    suits = [[rank + suit for rank in "23456789TJQKA"] for suit in "CDHS"]
    tricks = [list(trick) for trick in zip(*suits, strict=True)]
    if "bids" in fields:  # seat 3 trumps the first trick, and leads the others
        tricks[1:] = [[trick[3], *trick[:3]] for trick in tricks[1:]]
    plays = [card for trick in tricks for card in trick]
    return {"rules": rules, "hands": [{"dealer": 3, "deal": suits, "plays": plays, **fields}]}


def test_the_scores_can_be_followed(browser):
    games = (
        one_suit_each({"base": "hearts", "pass_cards": 0, "moon": "subtract"}),
        one_suit_each({"base": "spades-plain"}, bids=["nil", 1, 2, 1]),
        one_suit_each(
            {"base": "spades-plain", "bidding": "team"}, bids=[0, 0, 4, 9], estimates=[2, 1, 0, 0]
        ),
    )
    for page in visit(browser, write_table(*games)):
        follow_link(page, "game=1&trick=4")
        assert "3 tricks · 3 points" in page.inner_text(".seat >> nth=0")
        assert "a moon subtracts 26" in page.inner_text("#rules")
        page.keyboard.press("End")
        assert "Seat 0 shot the moon. That scores -26" in page.inner_text("#scores")
        follow_link(page, "game=2&trick=99")
        assert page.locator("#scores li").all_inner_texts() == [
            "Seats 0 and 2 bid 2 and took 0 tricks; seat 0 made its nil. "
            "That scores 80, for a total of 80.",
            "Seats 1 and 3 bid 2 and took 13 tricks; 10 bags cost 100 points. "
            "That scores -69, for a total of -69.",
        ]
        assert "with seat 3 · bid 1 · 0 tricks · total -69 · 1 bag" in page.inner_text("#felt")
        follow_link(page, "game=3")
        assert "estimate 2" in page.inner_text(".seat >> nth=0")
        assert "bid 4 for the team" in page.inner_text(".seat >> nth=2")


def test_face_up_cards_are_marked(browser):
    (record,) = recorded("spades-face-up", "heuristic", hands=1)
    for page in visit(browser, write_table(record)):
        shown = shown_cards(page, ".seat >> nth=1 >> .face-up")
        assert sorted(shown) == sorted(record["hands"][0]["face_up"][1])


def test_a_verdict_on_a_lead_is_drawn_on_an_empty_table(browser):
    (record,) = recorded("spardame", "random", hands=1)
    review = tricksim.review(record, samples=128, seed=1, html="review.html")
    faults = verdicts(review.data)
    lead = next(each for each in faults if each["cards_played"] in range(4, 52, 4))
    for page in visit(browser, "review.html"):
        page.locator("#verdicts button").nth(faults.index(lead)).click()
        assert f"where {move_text(lead['best'])} was better" in page.inner_text("#verdict")
        assert f"seat {lead['seat']} to lead" in page.inner_text("#status")
        marks = [
            shown_cards(page, f"#felt {each}") for each in (".better", ".marked", "#trick .card")
        ]
        assert marks == [[lead["best"]], [lead["move"]], []]
        assert "the better move" in page.inner_text("#legend")


def test_a_review_without_faults_says_so(browser, without_adapting):
    game = one_suit_each({"base": "hearts", "pass_cards": 0})
    tricksim.review(game, seat=1, samples=32, seed=1, html="review.html")
    for page in visit(browser, "review.html"):
        assert page.title() == "Review"
        assert "none clearly cost anything" in page.inner_text("#summary")


def test_oh_hell_shows_its_bidding_and_the_winning_card_on_a_phone_on_its_side(browser):
    (record,) = recorded("oh-hell", "heuristic", games=1)
    hand = record["hands"][0]
    for page in visit(browser, write_table(record)):
        assert shown_cards(page, ".turned .card") == [hand["turned"]]
        assert f"That is {sum(hand['bids'])} of {len(hand['deal'][0])}" in page.inner_text(
            ".bidding"
        )
        page.keyboard.press("ArrowDown")
        winner = re.search(r"seat (\d) takes it", page.inner_text("#status"))[1]
        assert page.inner_text("#trick div:has(.winning)").endswith(f"seat {winner}")
        assert all(each.bounding_box()["height"] >= 44 for each in page.locator("nav > *").all())
    page = browser.new_page(viewport={"width": 667, "height": 375})
    page.goto(Path("table.html").absolute().as_uri() + "#hand=1&step=3")
    felt = page.locator("#felt").bounding_box()
    assert felt["y"] + felt["height"] <= 375 and felt["width"] <= 667


def test_the_rummy_shows_jokers_the_worth_of_sets_and_a_verdict(browser):
    records = recorded("queen-of-spades", "casual", hands=6)
    record = next(n for n in records if any("BJ" in move for move in n["hands"][0]["moves"]))
    review = tricksim.review(record, samples=256, seed=1, html="review.html")
    for page in visit(browser, "review.html"):
        assert verdicts(review.data)[0]["text"] == page.inner_text("#verdict")
        page.keyboard.press("End")
        laid = sum(
            int(text[2:]) for text in page.locator(".seat >> nth=0 >> .worth").all_inner_texts()
        )
        assert f"Seat 0 laid {laid} points" in page.inner_text("#scores")
        joker = page.get_by_role("img", name="big joker").first
        assert (joker.inner_text(), joker.locator("svg").count()) == ("", 1)
