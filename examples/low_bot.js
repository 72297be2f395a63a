// An outside bot: plays its lowest card, passes its highest, and bids 2.
//   tricksim duel "exec:node examples/low_bot.js" random
const fs = require("node:fs");

const rank = (card) => "23456789TJQKALB".indexOf(card[0]);
const byRank = (a, b) => rank(a) - rank(b);

function answer({ ask, legal, count }) {
  if (ask === "play") return legal.reduce((low, card) => (byRank(card, low) < 0 ? card : low));
  if (ask === "pass") return legal.sort(byRank).slice(-count);
  return legal.includes(2) ? 2 : legal[0];
}

// Blocking reads are several times faster than readline. No question comes before the last answer.
const buffer = Buffer.alloc(65536);
let line = "";
for (let size; (size = fs.readSync(0, buffer)) > 0; ) {
  line += buffer.toString("utf8", 0, size);
  if (line.endsWith("\n")) {
    fs.writeSync(1, JSON.stringify(answer(JSON.parse(line))) + "\n");
    line = "";
  }
}
