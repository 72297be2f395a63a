// Draws a game as its own seat sees it. A `sitting` has the game, and what the person has picked.
import { button, cardButton, make } from "./common.js";

const isRummy = (game) => game.question.ask === "move";
const cardsInTrick = ({ question, names }) => question.plays.length % names.length;
export const trickOf = (game) => (game.question?.plays?.slice(game.question.plays.length - cardsInTrick(game)) ?? []);

export function lastTrickOf(game) {
  const end = (game.question?.plays?.length ?? 0) - trickOf(game).length;
  return end ? game.question.plays.slice(end - game.names.length, end) : [];
}

export function trickElements(plays, names, winner) {
  return plays.map(([seat, card]) => {
    const made = element("div", "played", cardElement(card, seat === winner ? ["face", "winning"] : ["face"]), names[seat]);
    made.dataset.place = PLACES[names.length][seat];
    return made;
  });
}

function setsOf(sitting, seat) {
  const { question } = sitting.game;
  return Object.entries(question.sets[seat]).map(([rank, cards]) => {
    if (seat !== question.seat) return element("div", "group", ...cardElements(cards));
    const add = () => sitting.move(`add ${sitting.pickedCards().join(" ")} ${rank}`);
    const made = make("button", { type: "button", className: "group", onclick: add, disabled: !sitting.picked.size }, ...cardElements(cards));
    made.ariaLabel = `Add to your set of ${listed(cards.map(spokenCard))}`;
    return made;
  });
}

function seatBox(sitting, seat) {
  const { names, sides, facts, question } = sitting.game;
  const roles = [seat && seat % sides.length === 0 && "partner", seat === question.dealer && "dealer"].filter(Boolean);
  const told = Object.entries(facts[seat]).filter(([name]) => name !== "Card").map(([name, value]) => `${name} ${value.replaceAll("_", " ")}`);
  const made = element("section", seat === sitting.mover ? "seat turn" : "seat",
    element("strong", "", names[seat]), element("em", "", roles.join(", ")),
    element("small", "", ...told.map((fact) => element("span", "whole", fact))),
    ...(isRummy(sitting.game) ? [element("div", "cards", ...setsOf(sitting, seat))] : []));
  made.style.gridArea = PLACES[names.length][seat];
  return made;
}

function middle({ game, trick, winner }) {
  const { question, names } = game;
  if (isRummy(game)) {
    const about = `The pile, top card last. The stock has ${counted(question.stock_size, "card")}.`;
    return element("section", "pile", element("small", "", about), element("div", "cards", ...question.pile.map((card) => cardElement(card, ["face"]))));
  }
  const turned = question.turned && question.ask === "bid" ? [element("div", "turned", cardElement(question.turned, ["face"]), "turned")] : [];
  const className = names.length <= 4 && trick.length ? "by-place" : "";
  return make("div", { id: "trick", className, role: "group", ariaLabel: "On the table" }, ...turned, ...trickElements(trick, names, winner));
}

export function feltOf(sitting) {
  const { names } = sitting.game;
  const seats = names.map((_, seat) => seatBox(sitting, seat));
  const className = isRummy(sitting.game) ? "in-rows" : names.length > 6 ? "large" : `seats-${names.length}`;
  return make("div", { id: "felt", className }, ...seats.slice(1), middle(sitting), seats[0]);
}

export function handOf(sitting) {
  const { game, picked, hinted, isBusy } = sitting;
  const { ask, legal, has_drawn } = game.question;
  const picks = ask === "pass" || has_drawn;
  const cards = sitting.hand.map((card, place) => {
    const isLegal = !isBusy && (has_drawn || (["play", "pass"].includes(ask) && legal.includes(card)));
    const tap = () => (picks ? isLegal && sitting.pick(place) : ask === "play" && sitting.move(card));
    const made = cardButton(card, tap, picks ? picked.has(place) : null);
    made.ariaDisabled = isLegal ? null : true;
    made.classList.toggle("barred", !isBusy && !isLegal && ["play", "pass"].includes(ask));
    made.classList.toggle("better", hinted.includes(card));
    made.dataset.focus = picks ? `card-${place}` : "";
    return made;
  });
  return make("div", { id: "hand", role: "group", ariaLabel: "Your hand" }, ...cards);
}

const BID_WORDS = { look: "Look at my cards", blind_nil: "Blind nil", nil: "Nil", next: "Take the next card" };

function rummyChoices(sitting, offer) {
  const { legal, has_drawn } = sitting.game.question;
  const cards = sitting.pickedCards();
  if (!has_drawn) return [offer("From the stock", "draw"), offer("Take the pile", "take", legal.length > 1)];
  const adds = cards.length > 0 && cards.every((card) => legal.includes(`add ${card}`));
  return [
    offer("Lay a set", `lay ${cards.join(" ")}`, cards.length >= 3),
    offer("Add", `add ${cards.join(" ")}`, adds),
    offer("Discard", `discard ${cards[0]}`, cards.length === 1),
    element("span", "hint", "To add a wild card, pick it and tap one of your sets."),
  ];
}

// The buttons for a move that is more than a tap on one card of the hand.
export function choicesOf(sitting) {
  const { ask, legal, count } = sitting.game.question;
  const offer = (text, move, isPossible = true) => Object.assign(button(text, () => sitting.move(move), "main"), { disabled: !isPossible });
  if (sitting.isBusy || ask === "play") return [];
  if (ask === "move") return rummyChoices(sitting, offer);
  if (ask === "pass") return [offer(`Pass (${sitting.picked.size} of ${count})`, sitting.pickedCards(), sitting.picked.size === count)];
  return legal.map((move) => (ask === "draw" && move !== "next" ? cardButton(move, () => sitting.move(move))
    : offer(BID_WORDS[move] ?? String(move).replace("_", " "), move)));
}
