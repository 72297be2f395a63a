"use strict";
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const verdicts = JSON.parse(byId("review").textContent);
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const PLACES = {
  2: ["s", "n"], 3: ["s", "w", "e"], 4: ["s", "w", "n", "e"],
  5: ["s", "w", "nw", "ne", "e"], 6: ["s", "sw", "nw", "n", "ne", "se"],
};
// Step 0 shows the deal, step 1 the hands after any passing, and each later step one more card.
const FIRST_CARD = 2;
const at = { game: 0, hand: 0, step: 0 };

const record = () => games[at.game].record;
const hand = () => record().hands[at.hand];
const lastStep = () => hand().plays.length + FIRST_CARD;

// A verdict is shown while its decision is still to be made.
const placeOf = (verdict) => ({ hand: verdict.hand - 1, step: verdict.ask === "play" ? verdict.cards_played + 1 : 0 });
const verdictsHere = () => verdicts.filter((each) => placeOf(each).hand === at.hand && placeOf(each).step === at.step);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function cardElement(name, marked, better) {
  const text = name[1] in SYMBOLS ? name[0].replace("T", "10") + SYMBOLS[name[1]] : name;
  const red = "DH".includes(name[1]) ? " red" : "";
  return element("span", `card${red}${marked ? " marked" : ""}${better ? " better" : ""}`, text);
}

function order(name) {
  const { high_deuce, diamond_deuce } = record().rules;
  const trumps = [high_deuce && "2S", diamond_deuce && "2D", "LJ", "BJ"];
  if (trumps.includes(name)) return 100 + trumps.indexOf(name);
  return 20 * "CDHS".indexOf(name[1]) + "23456789TJQKA".indexOf(name[0]);
}

function received(seat) {
  const { players } = record().rules;
  if (hand().received) return hand().received[seat];
  if (hand().pass === "scatter") {
    return hand().passes.flatMap((cards, giver) => cards[(seat - giver + players) % players - 1] ?? []);
  }
  const steps = { left: 1, right: players - 1 }[hand().pass] ?? players / 2;
  return hand().passes?.[(seat - steps + players) % players] ?? [];
}

function without(cards, removed) {
  const rest = [...cards];
  for (const card of removed) rest.splice(rest.indexOf(card), 1);
  return rest;
}

function position() {
  const { players } = record().rules;
  const course = games[at.game].course[at.hand];
  const count = Math.min(Math.max(at.step - 1, 0), hand().plays.length);
  const seatOf = (index) => (course.leaders[Math.floor(index / players)] + index) % players;
  const plays = hand().plays.slice(0, count).map((card, index) => ({ card, seat: seatOf(index) }));
  const tricks = Array(players).fill(0);
  let held = 0;
  for (const winner of course.trick_winners.slice(0, Math.floor(count / players))) {
    held += 1;
    if (winner >= 0) [tricks[winner], held] = [tricks[winner] + held, 0];
  }
  const trick = Math.max(Math.ceil(count / players) - 1, 0);
  const turn = at.step > 0 && count < hand().plays.length ? seatOf(count) : -1;
  return { course, plays, tricks, trick, turn, onTable: plays.slice(trick * players) };
}

function seatElement(seat, now) {
  const { players } = record().rules;
  const side = seat % hand().scores.length;
  const given = hand().passes?.[seat] ?? [];
  const played = now.plays.filter((play) => play.seat === seat).map((play) => play.card);
  const dealt = hand().deal[seat];
  const cards = at.step ? without([...dealt, ...received(seat)], [...given, ...played]) : [...dealt];
  const judged = verdictsHere().filter((verdict) => verdict.seat === seat);
  const better = judged.flatMap((verdict) => verdict.best);
  const marked = at.step && judged.length ? [judged[0].move] : [given, received(seat)][at.step] ?? [];
  const isOver = at.step === lastStep();
  const totals = games[at.game].course[at.hand - !isOver]?.totals;
  const facts = [
    seat === hand().dealer && "dealer",
    hand().bids && `bid ${String(hand().bids[seat]).replace("_", " ")}`,
    `tricks ${now.tricks[seat]}`,
    isOver && `score ${hand().scores[side]}`,
    `total ${totals?.[side] ?? 0}`,
  ];
  cards.sort((a, b) => order(a) - order(b));
  const made = element("section", seat === now.turn ? "seat turn" : "seat",
    element("strong", "", `Seat ${seat} ${record().players?.[seat] ?? ""}`),
    element("small", "", facts.filter(Boolean).join(" · ")),
    element("div", "cards", ...cards.map((card) => cardElement(card, marked.includes(card), better.includes(card)))));
  made.style.gridArea = PLACES[players][seat];
  return made;
}

function status(now) {
  const { players } = record().rules;
  if (at.step === 0) {
    const ways = { scatter: "one to each other player", mixer: "into the mixer" };
    const way = ways[hand().pass] ?? hand().pass ?? "between partners";
    const kitty = hand().kitty ? ` The kitty is ${hand().kitty.join(" ")}.` : "";
    return `The deal.${kitty}${hand().passes ? ` The marked cards go ${way}.` : ""}`;
  }
  if (at.step === 1) return `Seat ${now.turn} leads.`;
  if (at.step === lastStep()) {
    const isEnd = at.hand === record().hands.length - 1 && record().winners.length;
    const outcome = isEnd ? ` Side ${record().winners.join(" and ")} wins the game.` : "";
    return `The hand scores ${hand().scores.join(", ")}.${outcome}`;
  }
  const winner = now.course.trick_winners[now.trick];
  const end = winner < 0 ? "it is held over" : `seat ${winner} takes it`;
  const next = now.turn < 0 ? "the rest cannot change the score" : `seat ${now.turn} to play`;
  return `Trick ${now.trick + 1}: ${now.onTable.length < players ? next : end}.`;
}

function fill(select, label, count, chosen) {
  if (select.length !== count) {
    select.replaceChildren(...Array.from({ length: count }, (_, n) => new Option(`${label} ${n + 1}`, n)));
  }
  select.value = chosen;
}

function draw() {
  const now = position();
  const shown = at.step === lastStep() ? [] : now.onTable;
  const trick = element("div", "", ...shown.map((play) =>
    element("div", "", cardElement(play.card), `seat ${play.seat}`)));
  trick.id = "trick";
  byId("felt").replaceChildren(trick, ...hand().deal.map((_, seat) => seatElement(seat, now)));
  byId("status").textContent = `${record().rules.base}${games[at.game].remarks[at.hand]}. ${status(now)}`;
  byId("verdict").textContent = verdictsHere().map((verdict) => verdict.text).join(" ");
  fill(byId("game"), "Game", games.length, at.game);
  fill(byId("hand"), "Hand", record().hands.length, at.hand);
  Object.assign(byId("step"), { max: lastStep(), value: at.step });
}

function go(change) {
  Object.assign(at, change);
  at.hand = Math.min(Math.max(at.hand, 0), record().hands.length - 1);
  at.step = Math.min(Math.max(at.step, 0), lastStep());
  draw();
}

function move(steps) {
  if (steps > 0 && at.step === lastStep() && at.hand + 1 < record().hands.length) {
    go({ hand: at.hand + 1, step: 0 });
  } else if (steps < 0 && at.step === 0 && at.hand > 0) {
    go({ hand: at.hand - 1, step: Infinity });
  } else {
    go({ step: at.step + steps });
  }
}

const KEYS = {
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  ArrowDown: () => move(record().rules.players - (at.step + record().rules.players - 1) % record().rules.players),
  ArrowUp: () => move(-record().rules.players),
  PageDown: () => go({ hand: at.hand + 1, step: 0 }),
  PageUp: () => go({ hand: at.hand - 1, step: 0 }),
  Home: () => go({ step: 0 }),
  End: () => go({ step: Infinity }),
};
document.addEventListener("keydown", (event) => {
  const isChoosing = event.target.tagName === "SELECT" && /Up|Down/.test(event.key);
  if (event.key in KEYS && !isChoosing && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
byId("verdicts")?.append(...verdicts.map((verdict) => {
  const button = element("button", "", verdict.text);
  button.onclick = () => {
    go(placeOf(verdict));
    byId("status").scrollIntoView();
  };
  return element("li", "", button);
}));
if (verdicts.length) Object.assign(at, placeOf(verdicts[0]));
byId("next").onclick = () => move(1);
byId("back").onclick = () => move(-1);
byId("step").oninput = (event) => go({ step: Number(event.target.value) });
byId("hand").onchange = (event) => go({ hand: Number(event.target.value), step: 0 });
byId("game").onchange = (event) => go({ game: Number(event.target.value), hand: 0, step: 0 });
if (games.length) draw();
