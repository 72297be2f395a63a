// A hand of a trick game on the card table.
const PLACES = {
  2: ["s", "n"], 3: ["s", "w", "e"], 4: ["s", "w", "n", "e"],
  5: ["s", "w", "nw", "ne", "e"], 6: ["s", "sw", "nw", "n", "ne", "se"],
};
// Step 0 shows the deal, step 1 the hands after any passing, and each later step one more card.
const FIRST_CARD = 2;
const lastStep = () => hand().plays.length + FIRST_CARD;

// A verdict is shown while its decision is still to be made.
const placeOf = (verdict) => ({ hand: verdict.hand - 1, step: verdict.ask === "play" ? verdict.cards_played + 1 : 0 });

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
  if (at.step === lastStep()) return endOfHand();
  const winner = now.course.trick_winners[now.trick];
  const end = winner < 0 ? "it is held over" : `seat ${winner} takes it`;
  const next = now.turn < 0 ? "the rest cannot change the score" : `seat ${now.turn} to play`;
  return `Trick ${now.trick + 1}: ${now.onTable.length < players ? next : end}.`;
}

function largeStep(direction) {
  const { players } = record().rules;
  return direction < 0 ? -players : players - (at.step + players - 1) % players;
}

function drawHand(felt) {
  const now = position();
  const shown = at.step === lastStep() ? [] : now.onTable;
  const trick = element("div", "", ...shown.map((play) =>
    element("div", "", cardElement(play.card), `seat ${play.seat}`)));
  trick.id = "trick";
  felt.replaceChildren(trick, ...hand().deal.map((_, seat) => seatElement(seat, now)));
  return status(now);
}
