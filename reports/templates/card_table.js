"use strict";
// What the card table has in every game. The game's own script follows this one, and defines
// lastStep(), largeStep(direction) and drawHand(felt), which returns the status in words.
// A game that can be reviewed also defines placeOf(verdict).
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const verdicts = JSON.parse(byId("review").textContent);
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const at = { game: 0, hand: 0, step: 0 };

const record = () => games[at.game].record;
const hand = () => record().hands[at.hand];
const wholePlaceOf = (verdict) => ({ game: games.findIndex((game) => game.number === verdict.game), ...placeOf(verdict) });
const isHere = (place) => Object.keys(at).every((part) => place[part] === at[part]);
const verdictsHere = () => verdicts.filter((verdict) => isHere(wholePlaceOf(verdict)));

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

function without(cards, removed) {
  const rest = [...cards];
  for (const card of removed) rest.splice(rest.indexOf(card), 1);
  return rest;
}

function endOfHand() {
  const isEnd = at.hand === record().hands.length - 1 && record().winners.length;
  const outcome = isEnd ? ` Side ${record().winners.join(" and ")} wins the game.` : "";
  return `The hand scores ${hand().scores.join(", ")}.${outcome}`;
}

function fill(select, labels, chosen) {
  if (select.length !== labels.length) select.replaceChildren(...labels.map((label, n) => new Option(label, n)));
  select.value = chosen;
}

function draw() {
  const status = drawHand(byId("felt"));
  byId("status").textContent = `${record().rules.base}${games[at.game].remarks[at.hand]}. ${status}`;
  byId("verdict").textContent = verdictsHere().map((verdict) => verdict.text).join(" ");
  fill(byId("game"), games.map((game) => `Game ${game.number}`), at.game);
  fill(byId("hand"), record().hands.map((_, n) => `Hand ${n + 1}`), at.hand);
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
  ArrowDown: () => move(largeStep(1)),
  ArrowUp: () => move(largeStep(-1)),
  PageDown: () => go({ hand: at.hand + 1, step: 0 }),
  PageUp: () => go({ hand: at.hand - 1, step: 0 }),
  Home: () => go({ step: 0 }),
  End: () => go({ step: Infinity }),
};

function start() {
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
      go(wholePlaceOf(verdict));
      byId("status").scrollIntoView();
    };
    return element("li", "", button);
  }));
  if (verdicts.length) Object.assign(at, wholePlaceOf(verdicts[0]));
  byId("next").onclick = () => move(1);
  byId("back").onclick = () => move(-1);
  byId("step").oninput = (event) => go({ step: Number(event.target.value) });
  byId("hand").onchange = (event) => go({ hand: Number(event.target.value), step: 0 });
  byId("game").onchange = (event) => go({ game: Number(event.target.value), hand: 0, step: 0 });
  if (games.length) draw();
}
