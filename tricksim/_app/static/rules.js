// Our rules: a form that is made from the rule keys.
import {
  ask, button, commandBox, guarded, heading, known, labelled, loadRuleSets, make, panel, problemLine,
  rememberRules, row, rulesSelect, select, tickBox,
} from "./common.js";

export function fieldTitle(field) {
  const [key, entry] = field.name.split(".");
  const words = key.replaceAll("_", " ");
  const card = entry && (SUIT_WORDS[entry] ?? (/^.[CDHSJ]$/.test(entry) ? shownCard(entry) : entry.replace(/^T$/, "10")));
  return words[0].toUpperCase() + words.slice(1) + (entry ? ` for ${card}` : "");
}

function matches(field, typed) {
  const text = [fieldTitle(field), field.name, field.meaning, ...field.options.flat()].join(" ").toLowerCase();
  return typed.toLowerCase().split(/\s+/).every((word) => text.includes(word.replace(/(?<=...)s$/, "")));
}

function controlOf(field, changed) {
  const wordsOf = (value) => field.options.find(([each]) => each === value)[1];
  if (field.kind === "switch") {
    const [label, box] = tickBox(wordsOf("true"), field.value === "true");
    box.onchange = () => changed(String(box.checked));
    return [label, box];
  }
  if (field.kind === "choice") {
    const choice = select(field.options, field.value);
    choice.onchange = () => changed(choice.value);
    return [labelled(fieldTitle(field), choice), choice];
  }
  const input = make("input", { value: field.value, autocomplete: "off", oninput: () => changed(input.value.trim()) });
  const offers = make("datalist", { id: `offers-${field.name}` }, ...field.options.map(([value, words]) => new Option(words, value)));
  input.setAttribute("list", offers.id);
  return [labelled(fieldTitle(field), input, offers), input];
}

function fieldBox(field, changed) {
  const [label, control] = controlOf(field, (value) => changed(field, value));
  const remark = make("p", { id: `remark-${field.name}`, ariaLive: "polite" });
  const [first, ...rest] = field.meaning.split(/(?<=\.) /);
  if (field.kind === "text") rest.push(`It takes ${field.values}.`);
  const meaning = rest.length ? element("details", "", element("summary", "", first), rest.join(" ")) : element("p", "", first);
  Object.assign(meaning, { id: `meaning-${field.name}`, className: "hint" });
  control.name = field.name;
  control.setAttribute("aria-describedby", `${remark.id} ${meaning.id}`);
  return Object.assign(field, { control, remark, box: element("div", "key", label, remark, meaning) }).box;
}

async function drawForm(box, id, said = "") {
  const { base, about, title, fields } = await ask(`rules?id=${encodeURIComponent(id)}`);
  const isSaved = known.rules.find((each) => each.id === id).is_saved;
  const [problem, summary, command] = [problemLine(), make("p", { role: "status" }), element("div")];
  const changes = () => Object.fromEntries(fields.filter((each) => each.value !== each.usual).map((each) => [each.name, each.value]));
  let checks = 0;

  const check = guarded(problem, async () => {
    const number = ++checks;
    const verdict = await ask("rules/check", { base, changes: changes() });
    if (number !== checks) return;
    for (const field of fields) {
      const [fault, idle] = [verdict.problems[field.name], verdict.idle[field.name]];
      field.remark.textContent = fault ?? (idle ? `This has no effect, since ${idle}.` : "");
      field.remark.className = fault ? "problem" : "idle";
      field.control.ariaInvalid = Boolean(fault);
      field.box.classList.toggle("changed", field.value !== field.usual);
    }
    const [faults, words] = [Object.keys(verdict.problems), Object.values(verdict.words)];
    const start = known.rules.find((each) => each.id === base).title;
    summary.textContent = faults.length ? `These rules cannot be played yet. See ${listed(faults.map((name) => fieldTitle({ name }).toLowerCase()))}.`
      : `${start}${words.length ? `, but ${listed(words)}` : ", unchanged"}.`;
    command.replaceChildren(...(verdict.command ? [commandBox(verdict.command)] : []));
  });

  const changed = (field, value) => { field.value = value; check(); };
  const keys = element("div", "keys", ...fields.map((field) => fieldBox(field, changed)));
  const found = make("p", { className: "hint", role: "status" });
  const search = make("input", { type: "search", placeholder: "such as moon, bags or pass" });
  search.oninput = () => {
    for (const field of fields) field.box.hidden = !matches(field, search.value.trim());
    found.textContent = search.value ? `${counted(fields.filter((each) => !each.box.hidden).length, "rule")} found.` : "";
  };

  const name = make("input", { value: isSaved ? title : "", maxLength: 80, required: true, placeholder: "Friday club" });
  const saving = make("form", { className: "row" }, labelled("Name", name), make("button", { className: "main" }, "Save"));
  saving.onsubmit = guarded(problem, async () => {
    const body = { base, changes: changes(), title: name.value, replace: isSaved && name.value === title };
    const saved = await ask("rules/save", body).catch((error) => {
      if (error.status === 409 && confirm(`${error.message} Replace them?`)) return ask("rules/save", { ...body, replace: true });
      throw error;
    });
    await reopen(box, saved.id, `Saved as ${name.value}. The other screens now start with these rules.`);
  });
  if (isSaved) {
    saving.append(button("Delete", guarded(problem, async () => {
      if (!confirm(`Delete ${title}?`)) return;
      await ask("rules/delete", { rules: id });
      await reopen(box, base, `${title} is deleted.`);
    })));
  }

  const start = Object.assign(rulesSelect(), { value: id, onchange: () => reopen(box, start.value) });
  const hadFocus = box.contains(document.activeElement);
  box.replaceChildren(
    ...heading("Our rules", "Start from a game, change what your table does otherwise, and save it under a name."),
    ...known.rules.filter((each) => each.problem).map((each) => problemLine(each.problem)),
    element("div", "rules-form",
      panel(row(labelled("Start from", start)), element("p", "hint", about), summary, saving,
        make("p", { className: "done", role: "status" }, said), problem, command),
      panel(labelled("Find a rule", search), found, keys, ...pointAdder(fields, keys, changed))));
  if (hadFocus) start.focus();
  await check();
}

// A table such as `points` can have an entry for any card.
function pointAdder(fields, keys, changed) {
  const model = fields.find((field) => field.name.includes("."));
  if (!model) return [];
  const card = make("input", { size: 4, placeholder: "7C", required: true, pattern: "\\w{1,5}" });
  const form = make("form", { className: "row" }, labelled("Give another card its own points", card), make("button", {}, "Add"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const name = `${model.name.split(".")[0]}.${card.value.toUpperCase().replace("10", "T")}`;
    let field = fields.find((each) => each.name === name);
    if (!field) {
      fields.push(field = { ...model, name, value: "", usual: "", options: [] });
      keys.append(fieldBox(field, changed));
    }
    field.box.hidden = false;
    field.control.focus();
  };
  return [form];
}

async function reopen(box, id, said) {
  rememberRules(id);
  await loadRuleSets();
  await drawForm(box, id, said);
}

export const rulesScreen = (box) => drawForm(box, rulesSelect().value);
