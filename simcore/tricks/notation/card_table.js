// A hand of a trick game on the card table.
// Step 0 shows the deal, and the last step the scores. In between, each trick has one step with an
// empty table, and then one step for each card.
const stepsInTrick = (game = games[at.game]) => game.record.rules.players + 1;
const firstStepOf = (trick) => 1 + (trick - 1) * stepsInTrick();
const lastStep = () => 1 + hand().plays.length + Math.ceil(hand().plays.length / record().rules.players);

// A verdict is shown while its decision is still to be made.
function placeOf(verdict) {
  const players = stepsInTrick(games[placeOfGame(verdict.game)]) - 1;
  const step = 1 + verdict.cards_played + Math.floor(verdict.cards_played / players);
  return { hand: verdict.hand - 1, step: verdict.ask === "play" ? step : 0 };
}

// The large steps stop at the full tricks.
function largeStep(direction) {
  const tricks = direction < 0 ? Math.ceil(at.step / stepsInTrick()) : Math.floor(at.step / stepsInTrick());
  return (tricks + direction) * stepsInTrick() - at.step;
}

function meaningOfMarks() {
  if (at.step && verdictsHere().length) return "the card that was played";
  return at.step ? "a card that was received" : "a card that is passed";
}

function order(name) {
  const { high_deuce, diamond_deuce } = record().rules;
  const trumps = [high_deuce && "2S", diamond_deuce && "2D", "LJ", "BJ"];
  if (trumps.includes(name)) return 100 + trumps.indexOf(name);
  return 20 * "CDHS".indexOf(name[1]) + RANKS.indexOf(name[0]);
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

// A face-up card stays face up when it is passed.
function faceUp(seat) {
  const shown = hand().face_up ?? [];
  const passedUp = shown.flatMap((cards, giver) => cards.filter((card) => hand().passes?.[giver].includes(card)));
  return [...(shown[seat] ?? []), ...(at.step ? received(seat).filter((card) => passedUp.includes(card)) : [])];
}

function position() {
  const { players } = record().rules;
  const trick = Math.floor(Math.max(at.step - 1, 0) / stepsInTrick());
  const count = Math.min(Math.max(at.step - 1 - trick, 0), hand().plays.length);
  const seatOf = (index) => (course().leaders[Math.floor(index / players)] + index) % players;
  const plays = hand().plays.slice(0, count).map((card, index) => ({ card, seat: seatOf(index) }));
  const [tricks, tricksOver] = [Array(players).fill(0), Math.floor(count / players)];
  let held = 0;
  for (const winner of course().trick_winners.slice(0, tricksOver)) {
    held += 1;
    if (winner >= 0) [tricks[winner], held] = [tricks[winner] + held, 0];
  }
  const onTable = isOver() ? [] : plays.slice(trick * players);
  const isAsked = at.step > 0 && count < hand().plays.length && onTable.length < players;
  return { plays, tricks, tricksOver, trick, onTable, turn: isAsked ? seatOf(count) : -1 };
}

function seatFacts(seat, now) {
  const side = seat % hand().scores.length;
  const partners = seatsOf(side).filter((other) => other !== seat);
  const { bids, points, bags } = scoring();
  return [
    partners.length && `with ${inSentence(nameOf(partners))}`,
    bids?.[seat],
    at.step && counted(now.tricks[seat], "trick"),
    at.step && points && counted(points[now.tricksOver][seat], "point"),
    `total ${totalOf(side)}`,
    bags && counted(standing("scoring")?.bags[side] ?? 0, "bag"),
  ];
}

function drawSeat(seat, now) {
  const given = hand().passes?.[seat] ?? [];
  const played = now.plays.filter((play) => play.seat === seat).map((play) => play.card);
  const dealt = hand().deal[seat];
  const cards = at.step ? without([...dealt, ...received(seat)], [...given, ...played]) : [...dealt];
  const judged = verdictsHere().filter((verdict) => verdict.seat === seat);
  const isPlayJudged = at.step && verdictsHere().length;
  const marks = {
    marked: isPlayJudged ? judged.map((verdict) => verdict.move) : [given, received(seat)][at.step] ?? [],
    better: judged.flatMap((verdict) => verdict.best),
    "face-up": faceUp(seat),
  };
  cards.sort((a, b) => order(a) - order(b));
  const row = element("div", "cards", ...cardElements(cards, marks));
  const made = seatElement(seat, seat === now.turn, seatFacts(seat, now), row);
  made.style.gridArea = PLACES[record().rules.players][seat];
  return made;
}

function status(now) {
  if (at.step === 0) {
    const ways = { scatter: "one to each other player", mixer: "into the mixer" };
    const way = ways[hand().pass] ?? hand().pass ?? "between partners";
    const kitty = hand().kitty ? ` The kitty is ${shownCards(hand().kitty)}.` : "";
    return `The deal.${kitty}${hand().passes ? ` The yellow cards go ${way}.` : ""}`;
  }
  if (isOver()) return endOfHand();
  const winner = course().trick_winners[now.trick];
  const end = winner < 0 ? "it is held over" : `${doing(winner, "take")} it`;
  const move = `${inSentence(seatName(now.turn))} to ${now.onTable.length ? "play" : "lead"}`;
  const next = now.turn < 0 ? "the rest cannot change the score" : move;
  return `Trick ${now.trick + 1}: ${now.onTable.length < record().rules.players ? next : end}.`;
}

// Until the first card is played, the middle of the table has the turned card and the bidding.
function beforePlay() {
  const { dealer, deal, turned } = hand();
  const seats = deal.map((_, turn) => (dealer + 1 + turn) % deal.length).filter((seat) => scoring().bids?.[seat]);
  const bids = seats.map((seat) => `${inSentence(seatName(seat))} ${scoring().bids[seat]}`);
  const total = hand().bids?.reduce((sum, bid) => sum + (Number(bid) || 0), 0);
  return [
    ...(turned ? [element("div", "turned", cardElement(turned, ["face"]), "turned")] : []),
    ...(bids.length ? [element("p", "bidding", `In turn: ${bids.join(", ")}. That is ${total} of ${counted(deal[0].length, "trick")}.`)] : []),
  ];
}

function drawHand(felt) {
  const now = position();
  const cards = now.onTable.map((play) => play.card);
  const twins = cards.filter((card, index) => cards.indexOf(card) !== index);
  const winner = cards.length === record().rules.players ? course().trick_winners[now.trick] : -1;
  const shown = now.onTable.map(({ card, seat }) => {
    const isCancelled = record().rules.identical === "cancel" && twins.includes(card);
    const classes = ["face", ...(isCancelled ? ["cancelled"] : []), ...(seat === winner ? ["winning"] : [])];
    return element("div", "", cardElement(card, classes), inSentence(seatName(seat)));
  });
  const trick = element("div", "", ...(at.step > 1 ? shown : beforePlay()));
  trick.id = "trick";
  felt.classList.toggle("large", hand().deal.length > 6);
  felt.replaceChildren(trick, ...hand().deal.map((_, seat) => drawSeat(seat, now)));
  return status(now);
}
