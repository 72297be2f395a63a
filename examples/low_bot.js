// An outside bot: plays its lowest card, passes its highest, and bids 2.
//   tricksim duel "exec:node examples/low_bot.js" random
const readline = require("node:readline");

const rank = (card) => "23456789TJQKALB".indexOf(card[0]);
const fromLowest = (cards) => [...cards].sort((a, b) => rank(a) - rank(b));

function answer({ ask, legal, count }) {
  if (ask === "play") return fromLowest(legal)[0];
  if (ask === "pass") return fromLowest(legal).slice(-count);
  return legal.includes(2) ? 2 : legal[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(answer(JSON.parse(line))) + "\n");
});
