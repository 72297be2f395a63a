// The screens whose answer is a report: a comparison, a score sheet and a guide.
import {
  ask, button, commandBox, guarded, heading, known, labelled, make, pageFrame, panel, pause, problemLine,
  row, rulesSelect, select, tickBox,
} from "./common.js";
import { fieldTitle } from "./rules.js";

// Shows a study's progress and then its report. It returns the last status, unless the box has gone.
async function follow(box, id) {
  const [bar, stage, notices] = [make("progress", { ariaLabel: "Progress" }), make("p", { role: "status" }), element("p", "hint")];
  const waiting = panel(stage, row(bar, button("Stop", () => ask(`studies/${id}/stop`, {}))), notices);
  box.replaceChildren(waiting);
  waiting.scrollIntoView({ block: "nearest" });
  let status;
  do {
    await pause(status ? 300 : 0);
    status = await ask(`studies/${id}`);
    if (!waiting.isConnected) return undefined;
    const doing = status.done >= 1 ? "Nearly done" : status.stage.split(":")[0] || "Starting";
    const text = status.state === "waiting" ? "Waiting for another study to end…" : `${doing[0].toUpperCase()}${doing.slice(1)}…`;
    if (stage.textContent !== text) stage.textContent = text;
    if (status.done === null) bar.removeAttribute("value");
    else bar.value = status.done;
    notices.textContent = status.notices.join(" ");
  } while (["waiting", "running"].includes(status.state));
  if (status.state !== "done") {
    box.replaceChildren(status.error ? problemLine(status.error) : make("p", { role: "status" }, "Stopped."));
    return status;
  }
  const frame = pageFrame(`/reports/${id}`, "The report");
  const save = make("a", { className: "button", href: frame.src, download: "report.html" }, "Save the page");
  box.replaceChildren(make("p", { className: "unseen", role: "status" }, "The report is ready."), panel(
    row(button("Print", () => frame.contentWindow.print()), save),
    ...status.notices.filter((each) => !/^(Compiling|Adapting)/.test(each)).map((each) => element("p", "hint", each)),
    frame, commandBox(status.answer.command)));
  box.scrollIntoView({ behavior: "smooth" });
  return status;
}

// `begin` starts the study. The address keeps its name, so that a reload finds the report again.
function studyForm(box, screen, id, { controls, action, begin, onEnd = () => {} }) {
  const [problem, answer] = [problemLine(), element("div")];
  const watch = async (name) => onEnd(await follow(answer, name));
  const form = make("form", { className: "panel" }, ...controls, row(make("button", { className: "main" }, action)), problem);
  form.onsubmit = guarded(problem, async () => {
    const started = await begin();
    history.replaceState(null, "", `#${screen}/${started.id}`);
    sessionStorage.setItem(screen, started.id);
    await watch(started.id);
  });
  box.append(form, answer);
  const last = id || sessionStorage.getItem(screen);
  if (last) watch(last).catch(() => answer.replaceChildren());
}

export async function compareScreen(box, id) {
  const [rules, other] = [rulesSelect(), rulesSelect({ remembers: false })];
  const way = select([["key", "One rule, with several values"], ["sets", "Two sets of rules"]]);
  const [key, values, more] = [select([]), element("fieldset"), make("input", { placeholder: "one more value" })];
  const [eachLabel, each] = tickBox("Also say which of the rules does what");
  const level = select([["casual", "Ordinary players"], ["novice", "Beginners"], ["expert", "Experts"]]);
  const games = select([["0", "A quick look"], ["100000", "A close look: 100,000 games"]]);
  const byKey = element("div", "", row(labelled("The rule", key)), values);
  const bySets = element("div", "", row(labelled("Against", other)), eachLabel);
  let fields = [];

  function offerValues() {
    const field = fields.find(({ name }) => name === key.value);
    const options = field.options.toSorted(([a], [b]) => (b === field.value) - (a === field.value));
    const ticks = options.map(([value, words], place) => {
      const [label, tick] = tickBox(value === field.value ? `${words} (as now)` : words, place < 2);
      tick.value = value;
      return label;
    });
    more.value = "";
    values.replaceChildren(element("legend", "hint", field.meaning), ...ticks, ...(field.kind === "text" ? [labelled("Or type one", more)] : []));
  }

  async function offerKeys() {
    ({ fields } = await ask(`rules?id=${encodeURIComponent(rules.value)}`));
    key.replaceChildren(...fields.map((field) => new Option(fieldTitle(field), field.name)));
    key.value = "target";
    offerValues();
  }

  way.onchange = () => { [byKey.hidden, bySets.hidden] = [way.value !== "key", way.value === "key"]; };
  rules.onchange = offerKeys;
  key.onchange = offerValues;
  way.onchange();
  await offerKeys();
  box.append(...heading("What does it change?", "Bots play the same deals under each rule, and the report says what your table would notice."));
  studyForm(box, "compare", id, {
    controls: [row(labelled("Compare", way), labelled("Rules", rules)), byKey, bySets, row(labelled("Played by", level), labelled("Length", games))],
    action: "Compare",
    begin() {
      const ticked = [...[...values.querySelectorAll(":checked")].map((tick) => tick.value), more.value.trim()].filter(Boolean);
      const what = way.value === "key" ? { key: key.value, values: ticked } : { other: other.value, each: each.checked };
      return ask("studies/compare", { rules: rules.value, level: level.value, games: Number(games.value), ...what });
    },
  });
}

export function guideScreen(box, id) {
  const only = (each) => each.has_guide;
  const [rules, versus] = [rulesSelect({ only }), rulesSelect({ only, remembers: false, none: "Nothing" })];
  box.append(...heading("Guide", "One page on how to play your rules: a card to bid or pass by, and what ordinary players get wrong. It takes about half a minute. The rummy has no guide."));
  studyForm(box, "guide", id, {
    controls: [row(labelled("Rules", rules), labelled("Say what differs from", versus))],
    action: "Write the guide",
    begin: () => ask("studies/guide", { rules: rules.value, versus: versus.value }),
  });
}

export function sheetScreen(box, id) {
  const rules = rulesSelect();
  const file = make("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const cells = make("textarea", { rows: 5, wrap: "off", placeholder: "Ann\tBo\tCy\tDi\n0\t13\t9\t4\n26\t26\t0\t26" });
  // Each label names the option that a message may ask for.
  const found = ["", "Find it from the sheet"];
  const reading = {
    players: ["Who played (--players)", make("input", { placeholder: "Ann,Bo or Ann & Cy,Bo & Di" })],
    numbers: ["The numbers are", select([found, ["per_hand", "Each hand's scores (--per-hand)"], ["totals", "Running totals (--totals)"]])],
    layout: ["Layout (--layout)", select([found, ["wide", "A column for each side (wide)"], ["sideways", "A row for each side (sideways)"],
      ["long", "A row for each side and hand (long)"], ["games", "A row for each game (games)"], ["bids", "Bids and tricks (bids)"]])],
    ends: ["A game ends (--ends)", select([found, ["number", "Where its number changes (number)"], ["date", "At a new date (date)"], ["gap", "At an empty row (gap)"],
      ["target", "At the target (target)"], ["sizes", "Where the sizes start again (sizes)"], ["never", "Never (never)"]])],
    skip: ["Rows to leave out (--skip)", make("input", { placeholder: "5,9-12" })],
    tab: ["Only this tab (--tab)", make("input")],
  };
  const read = element("p", "hint");
  const corrections = element("details", "", element("summary", "", "Correct how the sheet is read"), read,
    row(...Object.values(reading).map(([text, control]) => labelled(text, control))));
  file.onchange = () => { cells.value = ""; };
  cells.oninput = () => { file.value = ""; };
  box.append(...heading("Score sheet", "Who is really best, and how much of that is luck? The report also shows how your sheet was read."));
  studyForm(box, "sheet", id, {
    controls: [row(labelled("Rules", rules), labelled("A file", file)), labelled("Or paste the cells", cells), corrections],
    action: "Read the sheet",
    begin() {
      const sheet = file.files[0] ?? (cells.value.trim() && new File([cells.value], "pasted.csv"));
      if (sheet.size > known.upload_bytes) throw new Error(`A sheet may have ${known.upload_bytes / 1e6} MB at most.`);
      const told = Object.fromEntries(Object.entries(reading).map(([name, [, control]]) => [name, control.value]));
      return ask("studies/sheet", { rules: rules.value, ...told }, sheet);
    },
    onEnd(status) {
      const { players, numbers } = status?.answer?.reading ?? {};
      const kinds = { hands: "each hand's scores", totals: "running totals", finals: "final scores", bids: "bids and tricks" };
      read.textContent = players ? `It was read as ${kinds[numbers]} of ${listed(players.slice(0, 12))}${players.length > 12 ? " and others" : ""}.` : "";
      corrections.open ||= Boolean(status?.error?.includes("--"));
    },
  });
}
