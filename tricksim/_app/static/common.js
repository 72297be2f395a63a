// What the screens share: asking the server, controls, and the parts of an answer.
export const known = { rules: [] };
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// Without a body it is a GET. While the server gets a game ready, this says so and asks again.
export async function ask(path, body, file) {
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  if (file) {
    options.body = new FormData();
    options.body.append("json", JSON.stringify(body));
    options.body.append("sheet", file);
  }
  const screen = byId("screen").firstChild;
  for (;;) {
    const response = await fetch(`/api/${path}`, options).catch(() => null);
    const answer = (await response?.json().catch(() => null)) ?? { error: "The app does not answer. Is it still running?" };
    const isWanted = screen === byId("screen").firstChild;
    const waiting = (isWanted && answer.waiting) || "";
    if (byId("waiting").textContent !== waiting) byId("waiting").textContent = waiting;
    if (response?.ok) return answer;
    if (!waiting) throw Object.assign(new Error(answer.error ?? answer.waiting), { status: response?.status });
    await pause(400);
  }
}

export async function loadRuleSets() {
  Object.assign(known, await ask("start"));
}

export const make = (tag, properties, ...children) => Object.assign(element(tag, "", ...children), properties);
export const problemLine = (text = "") => make("p", { className: "problem", role: "alert" }, text);
export const button = (text, onclick, className = "") => make("button", { type: "button", className, onclick }, text);
export const panel = (...children) => element("section", "panel", ...children);
export const row = (...children) => element("div", "row", ...children);
export const heading = (title, about) => [element("h1", "", title), element("p", "about", about)];
export const labelled = (text, control, ...more) => element("label", "field", element("span", "", text), control, ...more);

export function select(options, value = options[0]?.[0]) {
  return make("select", { value }, ...options.map(([each, text]) => new Option(text, each)));
}

export function tickBox(text, checked = false) {
  const box = make("input", { type: "checkbox", checked });
  return [element("label", "tick", box, element("span", "", text)), box];
}

// Runs an action, and puts its refusal in a line where the person looks.
export function guarded(line, action) {
  return async (event) => {
    event?.preventDefault();
    line.textContent = "";
    try {
      await action(event);
    } catch (error) {
      line.textContent = error.message;
    }
  };
}

// The rules that were chosen last are the first choice on every screen.
export const rememberRules = (id) => localStorage.setItem("rules", id);

export function rulesSelect({ remembers = true, only = () => true, none } = {}) {
  const usable = known.rules.filter((each) => !each.problem && only(each));
  const groups = Map.groupBy(usable, (each) => (each.is_saved ? "Our rules" : each.game));
  const made = make("select", {}, ...(none ? [new Option(none, "")] : []), ...[...groups].map(([label, own]) =>
    make("optgroup", { label }, ...own.map((each) => new Option(each.title, each.id)))));
  const wanted = [remembers && localStorage.getItem("rules"), "spardame"].find((id) => usable.some((each) => each.id === id));
  made.value = none ? "" : wanted;
  if (remembers) made.addEventListener("change", () => rememberRules(made.value));
  return made;
}

export function commandBox(command) {
  return element("details", "command", element("summary", "", "The command that repeats this"),
    make("pre", { tabIndex: 0 }, command), element("p", "hint", "A file that it names is in the app's data folder."));
}

// A report in a frame that is as high as the report.
export function pageFrame(src, title) {
  const frame = make("iframe", { src, title });
  frame.onload = () => {
    const root = frame.contentDocument.documentElement;
    new ResizeObserver(() => { frame.style.height = `${Math.ceil(root.getBoundingClientRect().height) + 2}px`; }).observe(root);
  };
  return frame;
}

export function cardButton(card, onclick, isPressed) {
  const made = cardElement(card, ["face"], "button");
  return Object.assign(made, { type: "button", onclick, ariaPressed: isPressed ?? null });
}

// Draws a part anew, and gives the focus back to the control that had it, or else to `fallback`.
export function redraw(box, children, fallback = "button:not([aria-disabled], :disabled)") {
  const had = box.contains(document.activeElement) ? document.activeElement : null;
  box.replaceChildren(...children);
  if (!had) return;
  const same = had.dataset.focus && box.querySelector(`[data-focus="${had.dataset.focus}"]:not(:disabled)`);
  (same || box.querySelector(fallback) || box).focus({ preventScroll: true });
}
