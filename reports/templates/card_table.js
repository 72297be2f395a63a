// What the card table has in every game. The game's own script follows this one, and defines:
//   lastStep()             the number of the hand's last step
//   largeStep(direction)   how many steps it is to the next or the previous trick or turn
//   firstStepOf(number)    the step at which the trick or turn of this number begins
//   meaningOfMarks()       what the yellow cards stand for at this step
//   drawHand(felt)         draws the step, and returns what happens in it as a sentence
//   placeOf(verdict)       the hand and step of a review's verdict
const games = JSON.parse(byId("games").textContent);
const verdicts = JSON.parse(byId("review").textContent);
const at = { game: 0, hand: 0, step: 0 };

const record = () => games[at.game].record;
const hand = () => record().hands[at.hand];
const course = () => games[at.game].course[at.hand];
const scoring = () => games[at.game].scoring[at.hand];
const isOver = () => at.step === lastStep();
const placeOfGame = (number) => Math.max(games.findIndex((game) => game.number === number), 0);
const wholePlaceOf = (verdict) => ({ game: placeOfGame(verdict.game), ...placeOf(verdict) });
const isHere = (place) => Object.keys(at).every((part) => place[part] === at[part]);
const verdictsHere = () => verdicts.filter((verdict) => isHere(wholePlaceOf(verdict)));

// Totals and bags change when the hand is over. Until then, those after the hand before count.
const standing = (part) => games[at.game][part][at.hand - !isOver()];
const totalOf = (side) => standing("course")?.totals[side] ?? 0;
const seatsOf = (side) => [...hand().deal.keys()].filter((seat) => seat % hand().scores.length === side);
const seatName = (seat) => games[at.game].names?.[seat] ?? `Seat ${seat}`;
const nameOf = (seats) => (games[at.game].names ? listed(seats.map(seatName)) : `Seat${seats.length > 1 ? "s" : ""} ${listed(seats)}`);
// A name as it stands within a sentence.
const inSentence = (name) => name.replace(/^(Seats? \d|You\b)/, (start) => start.toLowerCase());
// "You play", but "North plays".
const doing = (seat, verb) => `${inSentence(seatName(seat))} ${verb}${seatName(seat) === "You" ? "" : "s"}`;

function seatElement(seat, isToMove, facts, ...children) {
  const known = [seat === hand().dealer && "dealer", ...facts].filter(Boolean);
  const player = record().players?.[seat] ?? "";
  const isNamed = player.toLowerCase() === seatName(seat).toLowerCase();
  return element("section", isToMove ? "seat turn" : "seat",
    element("strong", "", isNamed ? seatName(seat) : `${seatName(seat)} ${player}`),
    element("small", "", ...known.flatMap((fact) => [" · ", element("span", "whole", fact)]).slice(1)),
    ...children);
}

function endOfHand() {
  const winners = at.hand === record().hands.length - 1 ? record().winners.flatMap(seatsOf) : [];
  return `The hand is over.${winners.length ? ` ${nameOf(winners.sort())} won the game.` : ""}`;
}

function scoreLine(score, side) {
  const expected = (games[at.game].course[at.hand - 1]?.totals[side] ?? 0) + score;
  const reset = expected === totalOf(side) ? "" : `, which is reset to ${totalOf(side)}`;
  return `${nameOf(seatsOf(side))} ${scoring().outcomes[side]}. That scores ${score}, for a total of ${expected}${reset}.`;
}

function legend() {
  const meanings = {
    turn: "the seat that moves",
    marked: meaningOfMarks(),
    better: "the better move",
    winning: "the card that takes the trick",
    "face-up": "a card that lies face up",
    cancelled: "cards that cancel each other",
  };
  return Object.entries(meanings)
    .filter(([name]) => byId("felt").querySelector(`.${name}`))
    .map(([name, meaning]) => element("li", "", element("span", `swatch ${name}`), meaning));
}

function fill(select, labels, chosen) {
  if (select.length !== labels.length) select.replaceChildren(...labels.map((label, n) => new Option(label, n)));
  select.value = chosen;
}

function draw() {
  const remark = games[at.game].remarks[at.hand];
  byId("status").textContent = `Hand ${at.hand + 1}${remark}. ${drawHand(byId("felt"))}`;
  const said = verdictsHere().map((verdict) => verdict.text).join(" ");
  byId("verdict").replaceChildren(...withWholeFigures(said));
  byId("verdict").hidden = !said;
  byId("scores").replaceChildren(...(isOver() ? hand().scores : []).map((...both) => element("li", "", scoreLine(...both))));
  byId("legend").replaceChildren(...legend());
  byId("rules").textContent = games[at.game].rules;
  fill(byId("game"), games.map((game) => `Game ${game.number}`), at.game);
  fill(byId("hand"), record().hands.map((_, n) => `Hand ${n + 1}`), at.hand);
  Object.assign(byId("step"), { max: lastStep(), value: at.step });
}

// Browsers limit how often the address may change, so it waits until a held key is let go.
let addressTimer;
function writeAddress() {
  const address = `#game=${games[at.game].number}&hand=${at.hand + 1}&step=${at.step}`;
  clearTimeout(addressTimer);
  const before = location.hash;
  addressTimer = setTimeout(() => {
    // A link that was followed in the meantime must not be overwritten.
    if (location.hash === before) history.replaceState(null, "", address);
  }, 100);
}

// In place of a step, a link may name a trick or a turn, as in #game=3&hand=4&trick=5, or a verdict.
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name) => Math.trunc(Number(fields.get(name))) || 0;
  go({ game: placeOfGame(number("game")), hand: number("hand") - 1, step: number("step") });
  if (verdicts[number("verdict") - 1]) go(wholePlaceOf(verdicts[number("verdict") - 1]));
  const part = number("trick") || number("turn");
  if (part) go({ step: firstStepOf(part) });
}

function go(change) {
  Object.assign(at, change);
  at.hand = Math.min(Math.max(at.hand, 0), record().hands.length - 1);
  at.step = Math.min(Math.max(at.step, 0), lastStep());
  draw();
  writeAddress();
}

const hasNextHand = () => at.hand + 1 < record().hands.length;

function move(steps) {
  if (steps > 0 && isOver() && hasNextHand()) {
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
  PageDown: () => go(hasNextHand() ? { hand: at.hand + 1, step: 0 } : { step: Infinity }),
  PageUp: () => go({ hand: at.hand - 1, step: 0 }),
  Home: () => go({ step: 0 }),
  End: () => go({ step: Infinity }),
};

// A selector that is used with the mouse gives the keys back to the table. One that is reached
// with the Tab key keeps them, so that it can be used without a mouse.
function watchSelector(select, choose) {
  select.onchange = () => choose(Number(select.value));
  select.onkeyup = (event) => select.classList.toggle("has-keys", event.key === "Tab" || select.matches(".has-keys"));
  select.onblur = select.onpointerdown = () => select.classList.remove("has-keys");
}

function start() {
  document.addEventListener("keydown", (event) => {
    const isChoosing = event.target.matches(".has-keys") && /ArrowUp|ArrowDown/.test(event.key);
    if (event.key in KEYS && !isChoosing && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      KEYS[event.key]();
    }
  });
  byId("verdicts")?.append(...verdicts.map((verdict) => {
    const button = element("button", "", ...withWholeFigures(verdict.text));
    button.onclick = () => {
      go(wholePlaceOf(verdict));
      scrollTo(0, 0);
    };
    return element("li", "", button);
  }));
  byId("next").onclick = () => move(1);
  byId("back").onclick = () => move(-1);
  byId("step").oninput = (event) => go({ step: Number(event.target.value) });
  watchSelector(byId("hand"), (hand) => go({ hand, step: 0 }));
  watchSelector(byId("game"), (game) => go({ game, hand: 0, step: 0 }));
  if (!games.length) return;
  addEventListener("hashchange", readAddress);
  if (verdicts.length && !location.hash) go(wholePlaceOf(verdicts[0]));
  else readAddress();
}
