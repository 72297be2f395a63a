"""The app's server: its safety rules, what it stores, and what it tells a browser."""

import io
import json
import re
import shlex
import shutil
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import tricksim
from simcore.rules.ruleset import preset, read_rules
from tests.app_running import running_app, some_move
from tests.helpers import PRESETS, ROOT, cli, cli_json, wait_until, write
from tricksim._app import limits, questions, server, work
from tricksim._app.guard import Guard
from tricksim._app.routes import make_site

DATA, ORIGIN = Path("data"), "http://127.0.0.1:8642"
GUARD = Guard(("127.0.0.1", "localhost"), 8642)
MARKUP = '</script><img src=x onerror="alert(1)"> $(ls) ../..'
SUITS = dict(zip("♣♦♥♠", "CDHS", strict=True))


def new_site():
    ready = SimpleNamespace(check_ready=lambda rules: None)
    site = make_site(DATA.absolute(), GUARD, work.Studies(DATA.absolute()), ready, "")
    site.config["SERVER_NAME"] = "127.0.0.1:8642"
    return site


class Browser:
    def __init__(self):
        self.client = new_site().test_client()
        self.client.get(f"/?token={GUARD.token}").close()

    def send(self, path, body=None):
        if body is None:
            return self.client.get(f"/api/{path}")
        return self.client.post(f"/api/{path}", json=body)

    def ask(self, path, body=None):
        answer = self.send(path, body)
        assert answer.status_code == 200, answer.text
        return answer.json

    def refusal(self, path, body=None, status=400):
        answer = self.send(path, body)
        assert answer.status_code == status, answer.text
        return answer.json["error"]

    def deal(self, rules="spardame", level="casual"):
        return self.ask("games", {"rules": rules, "level": level})

    def step(self, game, name="move", **fields):
        if name == "move" and not fields:
            fields = {"move": some_move(game["question"])}
        return self.ask(f"games/{game['id']}/{name}", {"turn": game["turn"], **fields})

    def save(self, title, base="hearts", **changes):
        return self.ask("rules/save", {"base": base, "changes": changes, "title": title})["id"]


@pytest.fixture
def app(monkeypatch, without_adapting):
    monkeypatch.setattr(questions, "_HINT_SAMPLES", 32)
    monkeypatch.setattr("secrets.randbelow", lambda _: 1_234_567_890_123)
    return Browser()


@pytest.fixture
def studies_wait(monkeypatch):
    """Studies stay in line, and the list gets what each would be asked."""
    asked = []
    monkeypatch.setattr(work.Job, "run", lambda job: None)
    start = work.Job.__init__
    monkeypatch.setattr(
        work.Job, "__init__", lambda *given: asked.append(given[3]) or start(*given)
    )
    return asked


def files():
    return {path: path.read_bytes() for path in DATA.rglob("*") if path.is_file()}


def saved_game(game):
    return json.loads((DATA / "games" / f"{game['id']}.json").read_text())


def every_route(method, name="x"):
    rules = [rule for rule in new_site().url_map.iter_rules() if method in rule.methods]
    paths = (re.sub(r"<any\('?([\w.]+).*>", r"\1", rule.rule) for rule in rules)
    return [re.sub("<.*>", name, path.replace("<path:filename>", "app.js")) for path in paths]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_every_address_needs_the_token(method):
    client = new_site().test_client()
    client.set_cookie("tricksim-8642", "wrong", domain="127.0.0.1")
    paths = every_route(method)
    assert len(paths) > 10
    for path in [*paths, "/nothing"]:
        for query in ("", "?token=", "?token=wröng", f"?token={GUARD.token[:-1]}"):
            answer = client.open(path + query, method=method)
            assert (answer.status_code, answer.headers.get("Set-Cookie")) == (403, None), path


def test_the_token_sets_a_cookie_that_no_script_reads():
    client = new_site().test_client()
    with client.get(f"/?token={GUARD.token}") as answer:
        assert {"HttpOnly", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert client.get("/api/start").status_code == 200
    assert Guard((), 1).token != Guard((), 1).token


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:8642", 200),
        ("Host", "example.org:8642", 403),
        ("Host", "127.0.0.1.example.org:8642", 403),
        ("Host", "127.0.0.1:8643", 403),
        ("Origin", ORIGIN, 200),
        ("Origin", "http://127.0.0.1:8643", 403),
        ("Origin", "http://example.org", 403),
        ("Origin", "null", 403),
    ],
)
def test_only_its_own_host_and_origin(app, header, value, status):
    body = {"base": "hearts", "title": "Ours"}
    path = f"/api/rules/save?token={GUARD.token}"
    assert app.client.post(path, json=body, headers={header: value}).status_code == status
    assert len(files()) == (status == 200)


def test_a_get_changes_nothing(app):
    game, _ = app.deal(), app.save("Ours")
    before = files()
    for path in every_route("GET", game["id"]) + every_route("POST", game["id"]):
        app.client.get(path, query_string={"id": "hearts"}, json={"turn": game["turn"]}).close()
    assert files() == before
    assert app.ask(f"games/{game['id']}")["turn"] == game["turn"]


def test_every_answer_has_a_strict_policy(app):
    advice = app.ask("advice", {"rules": "hearts", "position": {"hand": "QS 4S", "trick": "KS"}})
    for path in [*every_route("GET"), advice["page"]]:
        with app.client.get(path) as answer:
            policy = dict(
                n.split(" ", 1) for n in answer.headers["Content-Security-Policy"].split("; ")
            )
        assert policy["default-src"] == policy["base-uri"] == "'none'"
        assert re.fullmatch(r"'self'|'none'|('sha256-\S+' ?)+", policy["script-src"])
        assert policy["frame-ancestors"] == "'self'"


@pytest.mark.parametrize("name", ["mine.py", "mine.toml", "../mine.toml", "exec:touch ran", "{}"])
def test_nothing_names_a_file_or_a_command(app, studies_wait, name):
    for folder in (Path(), DATA):
        write(folder / "mine.py", "open('ran', 'w')")
        write(folder / "mine.toml", 'base = "hearts"')
    name = name.format(Path("mine.toml").absolute())
    sets = {"rules": "hearts", "other": "spardame"}
    for path, body in [
        ("games", {"rules": name, "level": "casual"}),
        ("games", {"rules": "hearts", "level": name}),
        ("games", {"rules": "hearts", "level": f"expert:weights={name}"}),
        ("rules/check", {"base": name}),
        ("rules/save", {"base": "hearts", "changes": {"python": name}, "title": "x"}),
        ("rules/save", {"base": "hearts", "changes": {"base": name}, "title": "x"}),
        ("rules/delete", {"rules": name}),
        ("advice", {"rules": name, "position": {"hand": "2C"}}),
        ("advice", {"rules": "hearts", "position": {"hand": "2C", "rules": name}}),
        ("studies/guide", {"rules": "hearts", "versus": name}),
        ("studies/compare", sets | {"other": name}),
        ("studies/compare", sets | {"level": name}),
        ("studies/compare", sets | {"cluster": "local:1"}),
        ("studies/compare", sets | {"out": name}),
        *(
            ("studies/compare", {"rules": "hearts", "key": key, "values": [name, "none"]})
            for key in ("python", "base", "target", "target=1,2 python")
        ),
    ]:
        assert app.refusal(path, body), body
    assert not studies_wait
    assert not list(Path().rglob("ran"))
    assert sorted(path.name for path in files()) == ["mine.py", "mine.toml"]


def test_files_that_need_python_or_name_a_command_are_not_run(app):
    game = app.deal()
    write(DATA / "rules/own.py", "open('ran', 'w')")
    assert "choose again" in app.refusal("rules?id=rules/own.py")
    write(DATA / "rules/own.toml", 'base = "hearts"\npython = "own.py"')
    changed = saved_game(game)
    changed["app"]["level"] = "exec:touch ran"
    write(DATA / "games" / f"{game['id']}.json", json.dumps(changed))
    assert "python is no key" in app.ask("start")["rules"][0]["problem"]
    assert "damaged" in Browser().refusal(f"games/{game['id']}")
    assert not list(Path().rglob("ran"))


def upload(app, name, content, **options):
    form = {
        "json": json.dumps({"rules": "hearts", **options}),
        "sheet": (io.BytesIO(content), name),
    }
    return app.client.post("/api/studies/sheet", data=form)


def test_an_upload_gets_a_name_of_ours(app, studies_wait):
    assert upload(app, "../../mine.csv", b"Ann,Bo").status_code == 200
    assert [path.name for path in files()] == ["sheet.csv"]
    assert "xlsx or .csv" in upload(app, "mine.py", b"").json["error"]


def test_each_limit_has_a_clear_refusal(app, studies_wait, monkeypatch):
    monkeypatch.setattr(limits, "UNFINISHED_GAMES", 1)
    monkeypatch.setattr(limits, "RULE_SETS", 1)
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1000)
    assert "too large" in upload(app, "a.csv", bytes(200_000)).json["error"]
    assert "too large" in app.refusal("rules/check", {"base": "x" * limits.REQUEST_BYTES}, 413)
    app.deal()
    assert "Delete one" in app.refusal("games", {"rules": "hearts", "level": "casual"}, 429)
    app.save("One")
    assert "Delete one" in app.refusal("rules/save", {"base": "hearts", "title": "Two"}, 429)
    study = {"rules": "hearts", "key": "target", "values": ["50", "100"]}
    assert "200,000" in app.refusal("studies/compare", study | {"games": 200_001})
    assert "2 to 8" in app.refusal("studies/compare", study | {"values": list("123456789")})
    names = [app.ask("studies/compare", study)["id"] for _ in range(limits.STUDIES_IN_LINE)]
    assert "in line" in app.refusal("studies/compare", study, 429)
    assert app.ask(f"studies/{names[0]}/stop", {})["state"] == "stopped"
    app.ask("studies/compare", study)


def test_questions_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS", 1)
    app, inside, leave = Browser(), threading.Event(), threading.Event()
    path, advise = f"games/{app.deal()['id']}/hint", questions.advise

    def slowly(*given, **options):
        inside.set()
        leave.wait(30)
        return advise(*given, **options | {"samples": 8})

    monkeypatch.setattr(questions, "advise", slowly)
    (first := threading.Thread(target=app.ask, args=(path, {}))).start()
    inside.wait(30)
    assert "Ask again" in app.refusal(path, {}, 429)
    leave.set()
    first.join()
    assert app.ask(path, {})["move"]


def test_a_study_is_ended_at_its_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "STUDY_SECONDS", 0.2)
    job = work.Job(Path().absolute(), "compare", {"rules": ["hearts", "spardame"], "games": 10**8})
    job.run()
    assert (job.status["state"], "took over" in job.status["error"]) == ("failed", True)


@pytest.mark.parametrize("value", [None, 7, 1.5, True, "", "\ud800", [], [[]], {"a": []}, 10**30])
def test_a_field_of_any_type_gets_no_server_error(app, studies_wait, value):
    game = app.deal()
    study = {"rules": "hearts", "key": "target", "values": ["5", "6"], "games": 9, "each": False}
    for path, body in {
        "rules/save": {"base": "hearts", "changes": {}, "title": "x", "replace": True},
        "studies/compare": study,
        "advice": {"rules": "hearts", "position": {}},
        f"games/{game['id']}/move": {"turn": game["turn"], "move": "x"},
        f"games/{game['id']}/review": {"hand": 1},
    }.items():
        for changed in (value, *(body | {name: value} for name in body)):
            assert app.client.post(f"/api/{path}", data=json.dumps(changed)).status_code < 500


def test_a_title_stays_text_in_an_ordinary_rule_file(app):
    source = app.save(MARKUP, target="75", **{"points.JD": "-10"})
    assert re.fullmatch(r"rules/[a-z0-9-]+\.toml", source)
    rules = read_rules(DATA / source)
    assert (rules.title, rules["target"], rules["points"]["JD"]) == (MARKUP, 75, -10)
    assert Browser().ask("start")["rules"][0]["title"] == MARKUP


def test_saved_rules_are_replaced_only_on_request(app):
    source, body = app.save("Friday", target="75"), {"base": "spades", "title": "friday"}
    assert "already" in app.refusal("rules/save", body, 409)
    assert read_rules(DATA / source)["target"] == 75
    assert app.save("Пятница") != app.save("Суббота")
    assert app.ask("rules/save", body | {"replace": True})["id"] == source
    app.ask("rules/delete", {"rules": source})
    assert len(files()) == 2


@pytest.mark.parametrize("name", PRESETS)
def test_the_form_has_every_key_and_gives_the_preset_back(app, name):
    fields, rules = app.ask(f"rules?id={name}")["fields"], preset(name)
    assert {each["name"].partition(".")[0] for each in fields} == rules.values.keys() - {"game"}
    told = {each["name"]: each["value"] for each in fields if each["value"]}
    assert read_rules(DATA / app.save("Same", name, **told)).values == rules.values


def test_a_conflict_is_told_at_the_fields_that_cause_it(app):
    changes = {"players": "5", "team_size": "2", "target": "75"}
    problems = app.ask("rules/check", {"base": "hearts", "changes": changes})["problems"]
    assert problems.keys() == {"players", "team_size"}
    verdict = app.ask("rules/check", {"base": "hearts", "changes": {"identical": "last"}})
    assert (verdict["problems"], list(verdict["idle"])) == ({}, ["identical"])


def cards_in(value):
    """Return every card that is named, by its code or with the symbol of its suit."""
    text = json.dumps(value, ensure_ascii=False).replace("10", "T")
    codes = re.findall(r"\b(?:[2-9TJQKA][CDHS]|[LB]J)\b", text)
    codes += [rank + SUITS[suit] for rank, suit in re.findall("([2-9TJQKA])([♣♦♥♠])", text)]
    for suit, ranks in re.findall(r"(?<![2-9TJQKA])([♣♦♥♠])((?: [2-9TJQKA]\b)+)", text):
        codes += [rank + SUITS[suit] for rank in ranks.split()]
    return {*codes, *(f"{size[0].upper()}J" for size in re.findall("(big|little) joker", text))}


def seen_after_each_move(saved):
    """Yield what seat 0 has held or been offered, and what has lain face up, move by move."""
    game, seen = tricksim.Game(saved["rules"], seed=int(saved["seed"])), set()
    for move in saved["moves"]:
        asked = game.question()
        fields = ["plays", "pile", "sets", "turned", "face_up"]
        fields += ["hand", "legal", "kitty"] if asked["seat"] == 0 else []
        seen |= cards_in([asked.get(field) for field in fields])
        yield set(seen)
        game.apply(move)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        *("spardame", "black-maria", "cancellation-hearts", "spades", "spades-2p"),
        *("spades-face-up", "oh-hell", "queen-of-spades", "kitty"),
    ],
)
def test_a_browser_gets_no_hidden_card_and_no_seed(app, rules):
    if rules == "kitty":
        rules = app.save("Kitty", players="5", kitty="first_trick", pass_cycle="mixer")
    sent = [game := app.deal(rules)]
    while "question" in game:
        if len(sent) % 10 == 1:
            hint = app.ask(f"games/{game['id']}/hint", {})
            sent.append({"turn": game["turn"], "hint": hint, "list": app.ask("games")})
            assert app.refusal(f"games/{game['id']}/review", {"hand": 1}, 404)
        sent.append(game := app.step(game))
    saved = saved_game(game)
    seen = list(seen_after_each_move(saved))
    assert len(seen[sent[0]["turn"]]) < 30 < len(cards_in(saved["moves"])) + 5
    for answer in sent[:-1]:
        assert cards_in(answer) <= seen[answer["turn"]]
    sent += [app.step(game, "next"), app.ask(f"games/{game['id']}/review", {"hand": 1})]
    page = app.client.get(sent[-1]["page"]).text
    (shown,) = json.loads(re.search('id="games"[^>]*>(.*?)</script>', page)[1])
    assert len(shown["record"]["hands"]) == 1
    assert saved["seed"] not in json.dumps(sent) + page
    assert not re.search(r'\bseed\\?":', json.dumps(sent) + page)


def test_a_blind_bidder_is_sent_no_card(app):
    game = app.deal("spades")
    assert game["question"]["ask"] == "blind"
    assert not cards_in(game)
    assert len(cards_in(app.step(game, move="look"))) == 13


def test_a_finished_game_is_a_record_and_tells_its_seed(app):
    game = app.deal(app.save("Short", max_hands="2"))
    while not game["winners"]:
        assert "seed" not in game
        game = app.step(game, "move" if "question" in game else "next")
    record = json.loads((DATA / "records" / f"{game['id']}.jsonl").read_text())
    assert [hand["scores"] for hand in record["hands"]] == game["scores"]
    assert tricksim.Game.load(json.dumps(saved_game(game))).seed == int(game["seed"])
    assert "no next hand" in app.refusal(f"games/{game['id']}/next", {"turn": game["turn"]})


def test_undo_a_second_tap_and_an_illegal_card(app):
    first = app.step(app.deal("hearts"))
    second, path = app.step(first), f"games/{first['id']}/move"
    before = files()
    assert "moved on" in app.refusal(path, {"turn": first["turn"], "move": "2C"}, 409)
    absent = next(card for card in ("2C", "3C", "4C") if card not in second["hand"])
    assert "♣" in app.refusal(path, {"turn": second["turn"], "move": absent})
    assert files() == before
    back = app.step(second, "undo")
    assert back["question"] == first["question"]
    assert app.step(back)["question"] == second["question"]


def test_a_move_that_cannot_be_saved_is_not_made(app):
    game = app.deal()
    shutil.rmtree(DATA / "games")
    write(DATA / "games", "a file in the folder's place")
    move = {"turn": game["turn"], "move": some_move(game["question"])}
    assert "games" in app.refusal(f"games/{game['id']}/move", move)
    assert app.ask(f"games/{game['id']}")["question"] == game["question"]


def test_a_stored_game_of_format_1_goes_on(app):
    shutil.copytree(ROOT / "tests" / "app_data", DATA)
    (listed,) = app.ask("games")["games"]
    game = app.ask(f"games/{listed['id']}")
    assert (game["title"], len(game["scores"]), game["can_undo"]) == ("Friday club", 1, True)
    assert app.step(game)["turn"] > game["turn"]
    assert app.ask("start")["rules"][0]["title"] == "Friday club"


@pytest.mark.parametrize(
    ("rules", "position"),
    [
        ("hearts", {"hand": "QS 4S 9H 3D", "trick": "5S KS"}),
        ("spades-plain", {"hand": "AS 4H 9H", "bids": "3 nil 4 5", "tricks": "2 0 4 4"}),
        ("oh-hell", {"hand": "AS 4H 9H", "turned": "2S", "bids": "- 1 0 1"}),
        (
            "mille",
            {
                "hand": "5S 5H 9C KD",
                "pile": "8C 5D",
                "laid:1": "7C 7D 7H",
                "hand_sizes": "4 25",
                "ask": "draw",
            },
        ),
    ],
)
def test_the_command_repeats_the_advice(app, rules, position):
    advice = app.ask("advice", {"rules": rules, "position": position})
    repeated = cli(*shlex.split(advice["command"])[1:]).stdout
    assert advice["text"].split(". ")[0] in " ".join(repeated.split())


def test_the_commands_repeat_a_hint_and_a_review(app, monkeypatch):
    game = app.deal("oh-hell")
    hint = app.ask(f"games/{game['id']}/hint", {})
    _, question, _, _, *words = shlex.split(hint["command"])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(question.encode())))
    assert hint["text"].split(". ")[0] in " ".join(cli(*words).stdout.split())
    while "question" in game:
        game = app.step(game)
    review = app.ask(f"games/{game['id']}/review", {"hand": 1})
    monkeypatch.chdir(DATA)
    repeated = cli_json(*shlex.split(review["command"])[1:])
    assert questions.review_summary(repeated) == review["summary"]


@pytest.mark.parametrize("lan", [False, True])
def test_only_lan_listens_beyond_loopback(lan, monkeypatch, capsys):
    asked, listen, sites = [], socket.create_server, []

    def on_loopback(address):
        asked.append(address[0])
        return listen(("127.0.0.1", 0))

    def unstarted(site, **_):
        sites.append(site)
        return SimpleNamespace(run=lambda: None)

    monkeypatch.setattr(socket, "create_server", on_loopback)
    monkeypatch.setattr(server, "create_server", unstarted)
    monkeypatch.setattr(server, "lan_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(work.Preparations, "prepare_every_game", lambda _: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    tricksim.app(port=0, browser=False, data=DATA, lan=lan)
    address, *rest = capsys.readouterr().out.splitlines()
    assert asked == ["0.0.0.0" if lan else "127.0.0.1"]
    for_phones = address.replace("127.0.0.1", "192.168.1.20")
    answer = sites[0].test_client().get(for_phones.replace("/?", "/api/start?"))
    assert (for_phones in rest, answer.status_code) == (lan, 200 if lan else 403)
    assert answer.json.get("phone", "").startswith("data:image/svg") == lan


@pytest.mark.slow
def test_a_kill_loses_no_rules_and_no_move_and_leaves_no_process():
    with running_app(DATA.absolute()) as app:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", app.address)
        listening = psutil.Process(app.process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert "another app" in cli("app", "--port", 0, "--data", DATA).stderr
        assert "--port 0" in cli("app", "--port", app.port, "--data", "other").stderr
        rules = app.ask("rules/save", {"base": "hearts", "title": "Ours"})["id"]
        wait_until(lambda: "id" in app.ask("games", {"rules": rules, "level": "expert"}))
        game = app.ask(f"games/{app.ask('games')['games'][0]['id']}")
        for _ in range(3):
            move = {"turn": game["turn"], "move": some_move(game["question"])}
            game = app.ask(f"games/{game['id']}/move", move)
        study = app.ask("studies/compare", {"rules": rules, "other": "omnibus", "games": 200_000})
        wait_until(lambda: app.ask(f"studies/{study['id']}")["stage"])
        children = psutil.Process(app.process.pid).children(recursive=True)
    assert children
    wait_until(lambda: not any(map(is_alive, children)), 30)
    with running_app(DATA.absolute()) as app:
        wait_until(lambda: "waiting" not in app.ask(f"games/{game['id']}"))
        assert app.ask(f"games/{game['id']}") | {"events": game["events"]} == game
        assert app.ask("start")["rules"][0]["title"] == "Ours"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
