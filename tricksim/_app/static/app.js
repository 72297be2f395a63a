// Shows the screen that the address names, such as #play/GAME or #compare/STUDY.
import { adviceScreen } from "./advice.js";
import { loadRuleSets, problemLine } from "./common.js";
import { playScreen } from "./play.js";
import { rulesScreen } from "./rules.js";
import { compareScreen, guideScreen, sheetScreen } from "./studies.js";

const SCREENS = {
  play: playScreen, rules: rulesScreen, compare: compareScreen,
  advice: adviceScreen, sheet: sheetScreen, guide: guideScreen,
};

async function show(movesFocus) {
  const [typed, ...rest] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(SCREENS, typed) ? typed : "play";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · tricksim`;
  }
  // A screen that is still loading when the next is asked for fills a box that has gone.
  const box = element("div", `screen-${name}`);
  byId("screen").replaceChildren(box);
  if (movesFocus) byId("screen").focus({ preventScroll: true });
  try {
    await loadRuleSets();
    await SCREENS[name](box, decodeURIComponent(rest.join("/")));
  } catch (error) {
    box.append(problemLine(error.message));
  }
}

// The cookie has the token now, so it need not stay in the address bar or in the history.
history.replaceState(null, "", `/${location.hash}`);
addEventListener("hashchange", () => show(true));
show(false);
