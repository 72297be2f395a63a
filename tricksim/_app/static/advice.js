// What should I play? A person taps cards into the parts of a position, and gets the advice.
import {
  ask, button, cardButton, commandBox, guarded, heading, labelled, make, pageFrame, panel, problemLine,
  redraw, row, rulesSelect, select,
} from "./common.js";

const hasCards = (entry) => ["cards", "sequence", "card"].includes(entry.kind);

// Returns the entry's controls, and gives it a `text` that is null as long as nothing is told.
function controlsOf(entry) {
  if (entry.kind === "choice") {
    const choice = select([...(entry.blank ? [["", "Not told"]] : []), ...entry.labels.map((each) => [each, each])]);
    entry.text = () => choice.value || null;
    return labelled(entry.label, choice);
  }
  const inputs = (entry.kind === "number" ? [entry.label] : entry.labels).map(() => make("input", { size: 4, autocomplete: "off" }));
  entry.inputs = inputs;
  entry.text = () => (inputs.some((each) => each.value.trim()) ? inputs.map((each) => each.value.trim().replaceAll(" ", "_") || entry.blank).join(" ") : null);
  if (entry.kind === "number") return labelled(entry.label, inputs[0]);
  return element("fieldset", "numbers", element("legend", "", entry.label), row(...inputs.map((each, n) => labelled(entry.labels[n], each))));
}

async function drawPosition(box, rules) {
  const { deck, entries } = await ask(`position?id=${encodeURIComponent(rules)}`);
  const zones = entries.filter(hasCards);
  const [layout, problem, answer] = [make("div", { tabIndex: -1 }), problemLine(), element("div")];
  let active = zones[0];
  for (const zone of zones) {
    zone.cards = [];
    zone.text = () => (zone.cards.length || !zone.blank ? zone.cards.join(" ") : null);
  }

  function change(action) {
    action();
    const sizes = entries.find((entry) => entry.name === "hand_sizes");
    if (sizes) sizes.inputs[0].value = zones[0].cards.length;
    draw();
  }

  function add(card) {
    if (active.kind === "card") active.cards = [];
    active.cards.push(card);
    if (active.kind === "cards") active.cards.sort((a, b) => deck.indexOf(b) - deck.indexOf(a));
  }

  function chooser(zone) {
    const made = Object.assign(button(zone.label, () => change(() => { active = zone; })), { ariaPressed: zone === active });
    made.dataset.focus = zone.name;
    return made;
  }

  function zoneBox(zone) {
    const cards = zone.cards.map((card, place) => Object.assign(cardButton(card, () => change(() => zone.cards.splice(place, 1))),
      { ariaLabel: `Take back the ${spokenCard(card)}` }));
    return element("fieldset", "zone", element("legend", "", zone.label), element("div", "cards", ...cards));
  }

  // The cards that are laid out come below the deck, so that the deck never moves under a finger.
  function draw() {
    const free = without(deck, zones.flatMap((zone) => zone.cards));
    const takeBack = (card) => {
      const zone = [active, ...zones].find((each) => each.cards.includes(card));
      zone.cards = without(zone.cards, [card]);
    };
    const suits = Map.groupBy(new Set(deck.toReversed()), (card) => card[1]);
    const rows = [..."SHDCJ"].filter((suit) => suits.has(suit)).map((suit) => element("div", "cards", ...suits.get(suit).map((card) => {
      const made = cardButton(card, () => change(() => (free.includes(card) ? add(card) : takeBack(card))), !free.includes(card));
      made.dataset.focus = card;
      return made;
    })));
    redraw(layout, [element("div", "row choosers", ...zones.map(chooser)),
      make("div", { className: "deck", role: "group", ariaLabel: `The deck. A card goes to: ${active.label}` }, ...rows),
      row(...zones.filter((zone) => zone.cards.length).map(zoneBox))]);
  }

  const form = make("form", { className: "panel" }, layout, row(...entries.filter((entry) => !hasCards(entry)).map(controlsOf)),
    row(make("button", { className: "main" }, "Advise me"), button("Clear", () => drawPosition(box, rules))), problem);
  form.onsubmit = guarded(problem, async () => {
    if (!zones[0].cards.length) throw new Error("Tap the cards of your hand first.");
    const position = Object.fromEntries(entries.map((entry) => [entry.name, entry.text()]).filter(([, text]) => text !== null));
    answer.replaceChildren(make("p", { role: "status" }, "Playing the choices out…"));
    const advice = await ask("advice", { rules, position }).finally(() => answer.replaceChildren());
    answer.append(panel(make("p", { className: "unseen", role: "status" }, advice.text),
      pageFrame(advice.page, "The advice"), commandBox(advice.command)));
    answer.scrollIntoView({ behavior: "smooth" });
  });
  draw();
  box.replaceChildren(form, answer);
}

export async function adviceScreen(box) {
  const [rules, position] = [rulesSelect(), element("div")];
  rules.onchange = () => drawPosition(position, rules.value);
  box.append(...heading("What should I play?", "Choose a part, and tap its cards in the deck. Tell what you remember, and the rest is sampled. You sit south, with West on your left."),
    row(labelled("Rules", rules)), position);
  await rules.onchange();
}
