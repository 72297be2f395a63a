// Asks tricksim's player for a card, at a difficulty from 0 (novice) to 1 (expert).
//   node examples/ask_bot.js 0.3
const { spawn } = require("node:child_process");
const readline = require("node:readline");

const difficulty = Number(process.argv[2] ?? 0.5);
const bot = spawn("tricksim", ["bot", `expert:strength=${difficulty}`], {
  stdio: ["pipe", "pipe", "inherit"],
});
const answers = readline.createInterface({ input: bot.stdout })[Symbol.asyncIterator]();

async function ask(question) {
  bot.stdin.write(JSON.stringify(question) + "\n");
  const answer = JSON.parse((await answers.next()).value);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

ask({
  rules: { base: "hearts" },
  seat: 1,
  hand: ["4C", "KC", "3D", "9D", "JD", "2H", "8H", "QH", "AH", "5S", "7S", "QS", "AS"],
  plays: [[0, "2C"]],
  seed: 1,
})
  .then(console.log)
  .finally(() => bot.stdin.end());
