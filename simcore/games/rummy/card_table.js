// A hand of the rummy on the card table. Step 0 shows the deal, and each later step one more move.
const RANK_ORDER = "3456789TJQKA2LB";

const lastStep = () => hand().moves.length + 1;
const firstStepOf = (turn) => course().steps.findIndex((step) => step.turn === turn) + 1 || lastStep();
const meaningOfMarks = () => "a card of the last move";
// A verdict is shown while its decision is still to be made.
const placeOf = (verdict) => ({ hand: verdict.hand - 1, step: verdict.moves_made });
const byRank = (a, b) => RANK_ORDER.indexOf(a[0]) - RANK_ORDER.indexOf(b[0]) || a.localeCompare(b);

function largeStep(direction) {
  const endsTurn = (step) => hand().moves[step - 1].startsWith("discard");
  let step = at.step + direction;
  while (step > 0 && step < lastStep() && !endsTurn(step)) step += direction;
  return step - at.step;
}

function position() {
  const now = { hands: [...hand().deal], sets: hand().deal.map(() => ({})), pile: [hand().stock[0]] };
  now.stock = hand().stock.length - 1;
  for (const [index, text] of hand().moves.slice(0, at.step).entries()) {
    const { seat, gets, rank } = course().steps[index];
    const [verb, ...words] = text.split(" ");
    const cards = [...words.filter((word) => word.length > 1), ...(verb === "take" ? gets.slice(-1) : [])];
    now.hands[seat] = without([...now.hands[seat], ...gets], cards);
    now.last = { seat, verb, text, rank, cards, gets };
    if (verb === "draw") now.stock -= 1;
    else if (verb === "discard") now.pile.push(...cards);
    else (now.sets[seat][rank] ??= []).push(...cards);
    if (verb === "take") now.pile = [];
  }
  return isOver() ? { ...now, last: undefined } : now;
}

function drawSeat(seat, now) {
  const last = now.last?.seat === seat ? now.last : { gets: [], cards: [] };
  const sets = Object.entries(now.sets[seat]).map(([rank, cards]) => {
    const isAddedTo = Number(rank) === last.rank && last.verb !== "discard";
    const worth = element("b", "worth", `= ${cards.reduce((sum, card) => sum + course().card_points[card], 0)}`);
    return element("div", "group", ...cardElements(cards, { marked: isAddedTo ? last.cards : [] }), worth);
  });
  const judged = verdictsHere().filter((verdict) => verdict.seat === seat);
  const better = judged.flatMap((verdict) => verdict.best.split(" ").slice(1));
  const gained = last.verb === "take" ? last.gets.slice(0, -1) : last.gets;
  return seatElement(seat, last.verb, [`total ${totalOf(seat)}`],
    element("div", "cards", ...cardElements([...now.hands[seat]].sort(byRank), { marked: gained, better })),
    element("small", "", sets.length ? "Laid" : "Nothing laid"),
    element("div", "cards", ...sets));
}

function status({ last }) {
  if (at.step === 0) return "The deal.";
  if (!last) return endOfHand();
  const objects = { draw: shownCards(last.gets), take: `the pile with ${shownCards(last.cards.slice(0, 2))}` };
  return `Turn ${course().steps[at.step - 1].turn}: ${doing(last.seat, last.verb)} ${objects[last.verb] ?? shownCards(last.cards)}.`;
}

function drawHand(felt) {
  const now = position();
  const pile = element("section", "pile",
    element("strong", "", `The pile, with its top card last · ${now.stock} in the stock`),
    element("div", "cards", ...cardElements(now.pile, { marked: now.last?.verb === "discard" ? now.last.cards : [] })));
  felt.className = "in-rows";
  felt.replaceChildren(pile, ...hand().deal.map((_, seat) => drawSeat(seat, now)));
  return status(now);
}
