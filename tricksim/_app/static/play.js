// Play: the list of games, and the course of one game.
import {
  ask, button, commandBox, guarded, heading, known, labelled, make, pageFrame, panel, pause, problemLine,
  redraw, row, rulesSelect, select,
} from "./common.js";
import { choicesOf, feltOf, handOf, lastTrickOf, trickElements, trickOf } from "./table.js";

const LEVELS = [["novice", "Beginners"], ["casual", "Ordinary players"], ["expert", "Experts"], ["master", "Masters, who think longer"]];
const PACES = [["450", "Normal"], ["900", "Slow"], ["0", "No waiting"]];
const LINES_TOLD = 6;
const signed = (number) => (number > 0 ? `+${number}` : String(number));

async function lobby(box) {
  const [rules, level, problem] = [rulesSelect(), select(LEVELS, localStorage.getItem("level") ?? "casual"), problemLine()];
  const deal = make("button", { className: "main" }, "Deal");
  const form = make("form", { className: "panel" }, row(labelled("Rules", rules), labelled("Against", level), deal), problem);
  form.onsubmit = guarded(problem, async () => {
    localStorage.setItem("level", level.value);
    deal.disabled = true;
    const game = await ask("games", { rules: rules.value, level: level.value }).finally(() => { deal.disabled = false; });
    location.hash = `play/${game.id}`;
  });
  const lines = (await ask("games")).games.map((game) => {
    const about = game.problem ?? `${game.is_over ? "Finished" : `Hand ${game.hand}`} against ${game.level}, at ${listed(game.totals)}`;
    const remove = guarded(problem, async () => {
      if (!confirm(`Delete this game of ${game.title}? The hands that are over stay in its record.`)) return;
      await ask(`games/${game.id}/delete`, {});
      line.remove();
    });
    const line = element("li", "", make("a", { href: `#play/${game.id}` }, element("strong", "", game.title), element("small", "", about)),
      Object.assign(button("Delete", remove), { ariaLabel: `Delete ${game.title}, ${about}` }));
    return line;
  });
  box.append(...heading("Play", "Sit down with the bots. Every move is saved, so you can leave and come back."), form);
  if (lines.length) box.append(panel(element("h2", "", "Your games"), element("ul", "games", ...lines)));
  if (known.phone) box.append(panel(element("h2", "", "On a phone in this network"), make("img", { src: known.phone, alt: "A QR code with the app's address" })));
}

function scoreTable(game, review) {
  const cells = (tag, texts) => texts.map((text) => element(tag, "", String(text)));
  const rows = game.scores.map((scores, n) => element("tr", "",
    element("td", "", Object.assign(button(String(n + 1), () => review(n + 1), "link"), { ariaLabel: `Review hand ${n + 1}` })),
    ...cells("td", scores.map(signed))));
  return make("div", { className: "scores", tabIndex: 0, role: "group", ariaLabel: "Scores" }, element("table", "",
    element("thead", "", element("tr", "", ...cells("th", ["Hand", ...game.sides]))), element("tbody", "", ...rows),
    element("tfoot", "", element("tr", "", ...cells("th", ["Total", ...game.totals])))));
}

class Sitting {
  constructor(box, game) {
    this.stage = make("div", { className: "stage", tabIndex: -1 });
    [this.side, this.advice, this.reviewed, this.problem] = [element("div"), make("div", { role: "status" }), element("div"), problemLine()];
    [this.log, this.said] = [make("div", { className: "log", role: "log" }), make("p", { className: "unseen", role: "status" })];
    this.pace = select(PACES, localStorage.getItem("pace") ?? undefined);
    this.pace.onchange = () => localStorage.setItem("pace", this.pace.value);
    box.append(element("div", "sitting", element("div", "", this.stage, this.problem, this.advice, this.reviewed),
      element("aside", "panel", this.side, this.log, labelled("Pace", this.pace))), this.said);
    this.show(game);
  }

  show(game) {
    Object.assign(this, { game, hand: game.hand, trick: trickOf(game), picked: new Set(), hinted: [], mover: 0, winner: null, isBusy: false });
    this.draw();
    this.stage.dataset.turn = game.turn;
    this.side.replaceChildren(element("h2", "", game.title), scoreTable(game, (hand) => this.review(hand)));
    const last = lastTrickOf(game);
    if (last.length) this.side.append(element("h2", "", "The last trick"), element("div", "last-trick", ...trickElements(last, game.names)));
    const onTable = this.trick.map(([seat, card]) => `${game.names[seat]} played the ${spokenCard(card)}. `).join("");
    this.said.textContent = game.question ? `${onTable}${game.task}.` : `Hand ${game.scores.length} is over.`;
    if (!game.question) this.review(game.scores.length);
  }

  draw() {
    const { game } = this;
    if (!game.question) return redraw(this.stage, [this.endOfHand()]);
    const tool = (text, action, disabled) => {
      const made = Object.assign(button(text, guarded(this.problem, action)), { disabled });
      made.dataset.focus = text;
      return made;
    };
    return redraw(this.stage, [
      element("h1", "", game.heading), feltOf(this),
      make("div", { id: "choices", className: "row" }, element("strong", "", this.isBusy ? "…" : game.task), ...choicesOf(this)),
      handOf(this), ...game.notes.map((note) => element("p", "hint", note)),
      row(tool("Hint", () => this.hint(), this.isBusy), tool("Undo", () => this.step("undo"), this.isBusy || !game.can_undo)),
    ]);
  }

  endOfHand() {
    const { sides, outcomes, scores, totals, winners, seed } = this.game;
    const lines = sides.map((side, n) => element("li", "", `${side} ${outcomes[n]}: ${signed(scores.at(-1)[n])}, which makes ${totals[n]}.`));
    const next = winners.length ? make("a", { className: "button main", href: "#play" }, "Another game")
      : button("Next hand", guarded(this.problem, () => this.step("next")), "main");
    const title = winners.length ? `${listed(winners.map((side) => sides[side]))} won the game` : `Hand ${scores.length} is over`;
    return panel(element("h1", "", title), element("ul", "", ...lines), row(next), ...(seed ? [element("p", "hint", `The deals had the seed ${seed}.`)] : []));
  }

  pickedCards() {
    return [...this.picked].map((place) => this.hand[place]);
  }

  pick(place) {
    if (!this.picked.delete(place)) this.picked.add(place);
    this.draw();
  }

  move(move) {
    return guarded(this.problem, () => this.step("move", { move }))();
  }

  async step(name, fields = {}) {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      const game = await ask(`games/${this.game.id}/${name}`, { turn: this.game.turn, ...fields });
      this.advice.replaceChildren();
      this.reviewed.replaceChildren();
      await this.playBack(game.events);
      this.show(game);
    } catch (error) {
      this.isBusy = false;
      if (error.status === 409) this.show(await ask(`games/${this.game.id}`));
      throw error;
    }
  }

  // The server has made all the moves up to the person's next one. They are shown one by one.
  async playBack(events) {
    const pace = this.game.question ? Number(this.pace.value) : 0;
    for (const event of events) {
      if (event.text) this.tell(event.text);
      if (!event.card || !pace) continue;
      if (event.seat === 0) this.hand = without(this.hand, [event.card]);
      Object.assign(this, { trick: [...this.trick, [event.seat, event.card]], mover: event.seat, winner: event.winner, hinted: [] });
      this.draw();
      await pause(pace * ("winner" in event ? 2.2 : 1));
      if ("winner" in event) this.trick = [];
    }
  }

  tell(text) {
    this.log.append(element("p", "", text));
    while (this.log.children.length > LINES_TOLD) this.log.firstChild.remove();
  }

  async hint() {
    const { game } = this;
    const hint = await ask(`games/${game.id}/hint`, {});
    if (game !== this.game || this.isBusy) return;
    this.hinted = [hint.move].flat().flatMap((move) => String(move).split(" "));
    this.draw();
    this.advice.replaceChildren(panel(element("p", "answer", ...withWholeFigures(hint.text)), commandBox(hint.command)));
  }

  review(hand) {
    const waiting = panel(make("p", { role: "status" }, `Reviewing hand ${hand}…`));
    this.reviewed.replaceChildren(waiting);
    ask(`games/${this.game.id}/review`, { hand }).then((review) => {
      const table = element("div");
      const open = (address) => {
        const frame = pageFrame(`${review.page}#${address}`, "The hand on the card table");
        frame.addEventListener("load", () => { frame.contentDocument.getElementById("costliest").hidden = true; });
        table.replaceChildren(frame);
        table.scrollIntoView({ behavior: "smooth" });
      };
      const faults = review.verdicts.map((text, n) => element("li", "", button(text, () => open(`verdict=${n + 1}`), "link")));
      waiting.replaceChildren(element("h2", "", `Review of hand ${hand}`), make("p", { role: "status" }, review.summary),
        element("ol", "faults", ...faults), row(button("See all the cards", () => open(`hand=${hand}`))), table, commandBox(review.command));
    }, (error) => waiting.replaceChildren(problemLine(error.message)));
  }
}

export async function playScreen(box, id) {
  if (id) new Sitting(box, await ask(`games/${encodeURIComponent(id)}`));
  else await lobby(box);
}
