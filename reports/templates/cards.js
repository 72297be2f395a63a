"use strict";
// Cards as elements, for the card table and for the app. A card is named by its code, such as "QS".
const byId = (id) => document.getElementById(id);
const listed = (items) => new Intl.ListFormat("en-GB").format(items.map(String));
const counted = (number, noun) => `${number} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;
const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const JOKERS = { LJ: "little joker", BJ: "big joker" };
const RANKS = "23456789TJQKA";
// Where each seat sits, counted to the left from the south.
const PLACES = {
  2: ["s", "n"], 3: ["s", "w", "e"], 4: ["s", "w", "n", "e"],
  5: ["s", "w", "nw", "ne", "e"], 6: ["s", "sw", "nw", "n", "ne", "se"],
  7: ["s", "sw", "w", "nnw", "nne", "e", "se"], 8: ["s", "sw", "w", "nnw", "nne", "e", "se", "sse"],
  9: ["s", "sw", "w", "nw", "nnw", "nne", "ne", "e", "se"],
  10: ["s", "sw", "w", "nw", "nnw", "nne", "ne", "e", "se", "sse"],
};

const rankOf = (card) => card[0].replace("T", "10");
const shownCard = (card) => JOKERS[card] ?? rankOf(card) + SYMBOLS[card[1]];
const shownCards = (cards) => cards.map(shownCard).join(" ");

function spokenCard(card) {
  const rank = { J: "jack", Q: "queen", K: "king", A: "ace" }[card[0]] ?? rankOf(card);
  return JOKERS[card] ?? `${rank} of ${SUIT_WORDS[card[1]]}`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// The drawings are 100 wide and 140 high. A suit's shape is 20 wide, with its centre at 0.
const SHAPES = {
  H: "M0 10C-14-1-11-10-5-10-2-10 0-7 0-5 0-7 2-10 5-10 11-10 14-1 0 10Z",
  D: "M0-11Q4-5 9 0Q4 5 0 11Q-4 5-9 0Q-4-5 0-11Z",
  S: "M0-11C14 0 11 7 5.5 7Q2.5 7 1 4.5Q1.5 9 4 11H-4Q-1.5 9-1 4.5Q-2.5 7-5.5 7C-11 7-14 0 0-11Z",
  C: "M-3-2A5 5 0 1 1 3-2A5 5 0 1 1 1 4Q1.5 9 4 11H-4Q-1.5 9-1 4A5 5 0 1 1-3-2Z",
};
// The pips of each number: the heights of those in the two side columns, and of those in the middle.
const PIPS = {
  2: [[], [-1, 1]], 3: [[], [-1, 0, 1]], 4: [[-1, 1], []], 5: [[-1, 1], [0]], 6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]], 8: [[-1, 0, 1], [-0.5, 0.5]], 9: [[-1, -0.33, 0.33, 1], [0]],
  T: [[-1, -0.33, 0.33, 1], [-0.66, 0.66]],
};
const HATS = {
  K: "M48 70 45 47 55 58 62 42 69 58 79 47 76 70Z",
  Q: "M49 70Q46 60 46 54Q54 62 56 60L62 48 68 60Q70 62 78 54Q78 60 75 70Z",
  J: "M47 71Q44 55 62 54L84 44Q80 54 74 59Q79 64 77 71Z",
  joker: "M47 72Q46 56 34 58Q46 40 57 58Q58 44 64 36Q69 46 68 58Q80 42 91 60Q78 56 77 72Z",
};

function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const pip = (suit, x, y, size) => drawing("path", { d: SHAPES[suit], transform: `translate(${x} ${y}) scale(${size})` });

function figure(hat, ...onTheCoat) {
  return [
    drawing("path", { d: "M34 132Q34 98 62 96Q90 98 90 132Z" }),
    drawing("circle", { cx: 62, cy: 81, r: 15, fill: "#f6dfc0", stroke: "#333", "stroke-width": 1.5 }),
    drawing("path", { d: "M56 79v3M68 79v3M57 88q5 4 10 0", fill: "none", stroke: "#333", "stroke-width": 2, "stroke-linecap": "round" }),
    drawing("path", { d: HATS[hat], fill: hat === "joker" ? "currentColor" : "#e0a800", stroke: "#333", "stroke-width": 1.5, "stroke-linejoin": "round" }),
    drawing("g", { fill: "#fff" }, ...onTheCoat),
  ];
}

// The corner is large, since the cards of a hand overlap and a phone shows little else.
function cardFace(card) {
  const [rank, suit] = card;
  const letter = (text, x, y, size) => drawing("text", { x, y, "font-size": size, "text-anchor": "middle", "font-weight": 700 }, text);
  let parts;
  if (card in JOKERS) {
    parts = [...[..."JOKER"].map((text, n) => letter(text, 17, 26 + 24 * n, 25)), ...figure("joker")];
  } else {
    const [sides, middle] = PIPS[rank] ?? [[], []];
    const pips = [...sides.flatMap((y) => [[50, y], [82, y]]), ...middle.map((y) => [66, y])];
    parts = [letter(rankOf(card), rank === "T" ? 24 : 19, 34, rank === "T" ? 32 : 36), pip(suit, 19, 53, 1.25)];
    parts.push(...pips.map(([x, y]) => pip(suit, x, 87 + 36 * y, 0.85)));
    if (rank === "A") parts.push(pip(suit, 62, 92, 2.6));
    if (rank in HATS) parts.push(...figure(rank, pip(suit, 62, 116, 1)));
  }
  return drawing("svg", { viewBox: "0 0 100 140", fill: "currentColor", "aria-hidden": true }, ...parts);
}

// A card shows its whole face if it has the class "face", and otherwise just its rank and suit.
function cardElement(card, classes = [], tag = "span") {
  const isRed = card === "BJ" || "DH".includes(card[1]);
  let parts;
  if (classes.includes("face")) parts = [cardFace(card)];
  else if (card in JOKERS) parts = [drawing("svg", { viewBox: "28 28 68 76", fill: "currentColor" }, ...figure("joker"))];
  else parts = [element("span", "", rankOf(card)), element("span", "", SYMBOLS[card[1]])];
  const made = element(tag, ["card", ...classes, ...(isRed ? ["red"] : [])].join(" "), ...parts);
  made.dataset.card = card;
  made.title = made.ariaLabel = spokenCard(card);
  if (tag === "span") made.role = "img";
  return made;
}

// `marks` has a list of cards for each CSS class. A card that is held twice but listed once is marked once.
function cardElements(cards, marks = {}) {
  const copies = (list, card) => list.filter((other) => other === card).length;
  return cards.map((card, index) => {
    const later = copies(cards.slice(index + 1), card);
    return cardElement(card, Object.keys(marks).filter((name) => later < copies(marks[name], card)));
  });
}

function without(cards, removed) {
  const rest = [...cards];
  for (const card of removed) rest.splice(rest.indexOf(card), 1);
  return rest;
}

// No line breaks between a figure and its margin.
const withWholeFigures = (text) => text.split(/(\S+ ± \S+)/).map((part, n) => (n % 2 ? element("span", "whole", part) : part));
