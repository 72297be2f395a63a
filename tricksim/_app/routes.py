"""The app's addresses. A GET only reads, and whatever changes something is a POST."""

import pathlib
from importlib import resources
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from simcore.engine.routine import LEVELS, ORDINARY_LEVEL
from simcore.errors import InputError, TricksimError, brief
from simcore.formats import Json
from simcore.rules.ruleset import preset_descriptions
from simcore.rules.syntax import parse_value
from simcore.runs.commands import command_line, rule_words
from simcore.text import capitalised, parse_count
from tricksim._app import games, limits
from tricksim._app.guard import Guard, report_response
from tricksim._app.questions import Questions, position_form
from tricksim._app.reading import Asked
from tricksim._app.rule_sets import RuleSets, form_of, verdict_on, with_changes
from tricksim._app.work import NotReadyError, Preparations, Studies

_SHEET_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx")
_SHEET_OPTIONS = ("layout", "tab", "players", "ends", "skip")


def make_site(
    data: pathlib.Path, guard: Guard, studies: Studies, preparations: Preparations, phone: str
) -> Flask:
    """`phone` is a QR code of the address for the local network, or empty."""
    site, rule_sets, questions = Flask(__package__), RuleSets(data), Questions()
    site.json.sort_keys = False  # type: ignore[attr-defined]
    site.before_request(guard.check_request)
    site.before_request(_limit_size)
    site.after_request(guard.finish_response)
    site.register_error_handler(HTTPException, _refusal)
    site.register_error_handler(TricksimError, lambda error: ({"error": _sentence(error)}, 400))
    site.register_error_handler(NotReadyError, lambda error: ({"waiting": str(error)}, 503))

    @site.get("/")
    def index() -> Response:
        return site.send_static_file("index.html")

    @site.get("/<any('cards.js', 'cards.css'):name>")
    def of_the_card_table(name: str) -> Response:
        content = (resources.files("tricksim._reports") / "templates" / name).read_bytes()
        return Response(content, mimetype="text/css" if name.endswith("css") else "text/javascript")

    @site.get("/api/start")
    def start() -> Json:
        return {
            "rules": list(rule_sets.listing()),
            "upload_bytes": limits.UPLOAD_BYTES,
            "phone": phone,
        }

    _add_rules(site, rule_sets)
    _add_studies(site, rule_sets, studies)
    _add_games(site, rule_sets, games.LiveGames(data, preparations.check_ready), questions)
    _add_advice(site, rule_sets, preparations, questions)
    return site


def _limit_size() -> None:
    is_upload = request.path == "/api/studies/sheet"
    request.max_content_length = limits.REQUEST_BYTES + limits.UPLOAD_BYTES * is_upload
    if (request.content_length or 0) > request.max_content_length:
        raise RequestEntityTooLarge


def _refusal(error: HTTPException) -> tuple[Json, int]:
    sizes = f"A sheet may have {limits.UPLOAD_BYTES // 10**6} MB, and any other request "
    too_large = f"That is too large. {sizes}{limits.REQUEST_BYTES // 1000} kB."
    return {"error": too_large if error.code == 413 else error.description}, error.code or 500


def _sentence(error: object) -> str:
    return capitalised(str(error).removesuffix(".")) + "."


def _add_rules(site: Flask, rule_sets: RuleSets) -> None:
    def read_form(asked: Asked) -> tuple[str, dict[str, str]]:
        return asked.one_of("base", preset_descriptions()), asked.texts_by_name("changes")

    @site.get("/api/rules")
    def form() -> Json:
        chosen = rule_sets.chosen(request.args.get("id", ""))
        base, fields = chosen.rules.base, form_of(chosen.rules)
        return {
            "base": base,
            "about": preset_descriptions()[base],
            "title": chosen.title,
            "fields": fields,
        }

    @site.post("/api/rules/check")
    def check() -> Json:
        base, changes = read_form(Asked("base", "changes"))
        verdict = verdict_on(base, changes)
        if not verdict["problems"]:
            verdict["command"] = command_line("rules", *rule_words(with_changes(base, changes)))
        return verdict

    @site.post("/api/rules/save")
    def save() -> Json:
        asked = Asked("base", "changes", "title", "replace")
        rules, title = with_changes(*read_form(asked)), asked.get("title", str)
        return {"id": rule_sets.save(rules, title, asked.get("replace", bool, False))}

    @site.post("/api/rules/delete")
    def delete_rules() -> Json:
        rule_sets.delete(Asked("rules").get("rules", str))
        return {}


def _add_studies(site: Flask, rule_sets: RuleSets, studies: Studies) -> None:
    def source(asked: Asked, name: str = "rules") -> str:
        return rule_sets.chosen(asked.get(name, str)).source

    @site.post("/api/studies/compare")
    def compare() -> Json:
        asked = Asked("rules", "other", "key", "values", "level", "games", "each")
        chosen = rule_sets.chosen(asked.get("rules", str))
        options: Json = {"rules": [chosen.source], "each": asked.get("each", bool, False)}
        if key := asked.get("key", str, ""):
            if not 2 <= len(values := asked.texts("values")) <= limits.VARIANTS:
                raise InputError(f"choose 2 to {limits.VARIANTS} values of the rule")
            for value in values:
                chosen.rules.changed([(key, parse_value(value))]).checked()
            options["vary"] = {key: values}
        else:
            options["rules"].append(source(asked, "other"))
        if (level := asked.one_of("level", LEVELS, ORDINARY_LEVEL)) != ORDINARY_LEVEL:
            options["players"] = level
        if length := asked.get("games", int, 0):
            options["games"] = parse_count(length, "the number of games", limits.STUDY_GAMES)
        return {"id": studies.start("compare", options)}

    @site.post("/api/studies/guide")
    def guide() -> Json:
        asked = Asked("rules", "versus")
        versus = source(asked, "versus") if asked.get("versus", str, "") else None
        return {"id": studies.start("guide", {"rules": source(asked), "versus": versus})}

    @site.post("/api/studies/sheet")
    def sheet() -> Json:
        asked, file = Asked("rules", "numbers", *_SHEET_OPTIONS), request.files.get("sheet")
        if file is None:
            raise InputError("choose a file, or paste the sheet's cells")
        if (ending := pathlib.PurePath(file.filename or "").suffix.lower()) not in _SHEET_ENDINGS:
            raise InputError(f"save {brief(file.filename)} as .xlsx or .csv, or paste its cells")
        options: Json = {name: asked.get(name, str, "").strip() or None for name in _SHEET_OPTIONS}
        if numbers := asked.one_of("numbers", ("", "totals", "per_hand"), ""):
            options[numbers] = True
        return {
            "id": studies.start("scores", options | {"rules": source(asked)}, (ending, file.read()))
        }

    @site.get("/api/studies/<name>")
    def study(name: str) -> Json:
        status = dict(studies.job(name).status)
        return status | ({"error": _sentence(status["error"])} if "error" in status else {})

    @site.post("/api/studies/<name>/stop")
    def stop(name: str) -> Json:
        studies.job(name).stop()
        return study(name)

    @site.get("/reports/<name>")
    def report(name: str) -> Response:
        return report_response(studies.page(name))


def _add_games(
    site: Flask, rule_sets: RuleSets, live: games.LiveGames, questions: Questions
) -> None:
    @site.get("/api/games")
    def listing() -> Json:
        return {"games": list(live.listing())}

    @site.post("/api/games")
    def new_game() -> Json:
        asked = Asked("rules", "level")
        chosen, level = (
            rule_sets.chosen(asked.get("rules", str)),
            asked.one_of("level", games.LEVELS),
        )
        game = live.start(chosen.rules, chosen.title, level)
        with game.lock:
            return game.change(None, list)

    @site.get("/api/games/<name>")
    def shown(name: str) -> Json:
        with (game := live.named(name)).lock:
            return game.shown()

    @site.post("/api/games/<name>/<any(move, undo, next):step>")
    def take_step(name: str, step: str) -> Json:
        asked, game = Asked("turn", "move"), live.named(name)
        steps: dict[str, Any] = {
            "move": lambda: game.move(asked.move()),
            "undo": game.undo,
            "next": game.go_on,
        }
        with game.lock:
            return game.change(asked.get("turn", int), steps[step])

    @site.post("/api/games/<name>/hint")
    def hint(name: str) -> Json:
        with (game := live.named(name)).lock:
            question = game.question()
        return questions.hint(game.rules, question)

    @site.post("/api/games/<name>/review")
    def review(name: str) -> Json:
        with (game := live.named(name)).lock:
            record = game.record()
        if not 1 <= (hand := Asked("hand").get("hand", int)) <= len(record["hands"]):
            abort(404, "Only a hand that is over can be reviewed.")
        return questions.review(record, game.record_file, hand)

    @site.post("/api/games/<name>/delete")
    def delete_game(name: str) -> Json:
        live.delete(name)
        return {}


def _add_advice(
    site: Flask, rule_sets: RuleSets, preparations: Preparations, questions: Questions
) -> None:
    @site.get("/api/position")
    def position() -> Json:
        return position_form(rule_sets.chosen(request.args.get("id", "")).rules)

    @site.post("/api/advice")
    def advice() -> Json:
        asked = Asked("rules", "position")
        rules = rule_sets.chosen(asked.get("rules", str)).rules
        preparations.check_ready(rules)
        return questions.advice(rules, asked.texts_by_name("position"))

    @site.get("/pages/<name>")
    def page(name: str) -> Response:
        return report_response(questions.page(name))
