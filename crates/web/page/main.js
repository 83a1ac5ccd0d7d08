// The frame around every view, and which view the address asks for.

import { Abandoned, Refusal, call, connect } from "./connection.js";
import { showDiagnosis } from "./diagnosis/view.js";
import { el, fill } from "./dom.js";
import { showLibrary } from "./library/view.js";
import { dismissNotices, notify } from "./notices.js";
import { showPlay } from "./play/view.js";
import { showPractice } from "./practice/view.js";
import { showReplay } from "./replay/view.js";
import { enterRoute, route } from "./routes.js";
import { showStudy } from "./study/view.js";
import { themeButton } from "./theme.js";
import { showCollection } from "./watch/collection.js";
import { showWatch } from "./watch/view.js";
import { capital } from "./words.js";

/** @type {Record<string, [tab: string, show: (context: Context) => unknown]>} */
const VIEWS = {
  play: ["play", showPlay],
  study: ["study", showStudy],
  library: ["library", showLibrary],
  practice: ["practice", showPractice],
  watch: ["watch", showWatch],
  games: ["watch", showCollection],
  replay: ["watch", showReplay],
  analysis: ["watch", showDiagnosis],
};
const LOST =
  "The server is not answering. Start tetrarch serve again, and this page will carry on by itself. " +
  "If it is running, open the address that it printed.";

const gameTabs = el("nav", { class: "tabs games", "aria-label": "Game" });
const viewTabs = el("nav", { class: "tabs views", "aria-label": "Activity" });
const brand = el("h1", { class: "brand" }, el("img", { src: "icon.svg", alt: "" }), "Tetrarch");
const lost = el("p", { class: "lost", role: "alert", hidden: true });
const root = el("main");
document.querySelector(".unseen[data-unloaded]")?.remove();
document.body.prepend(el("header", {}, brand, gameTabs, viewTabs, themeButton()), lost, root);

/** @type {Context["game"][]} */
let games = [];
let shown = new AbortController();

/** @param {Profile} game */
function tabsOf(game) {
  return [
    "play",
    ...(game.study ? ["study", "library"] : []),
    ...(game.has_puzzles ? ["practice"] : []),
    "watch",
  ];
}

/**
 * @param {string} label
 * @param {string} href
 * @param {boolean} isCurrent
 */
function tab(label, href, isCurrent) {
  return el("a", { href, "aria-current": isCurrent && "page" }, label);
}

function show() {
  // First, so that the view being left is saved under its own address.
  shown.abort();
  shown = new AbortController();
  const asked = enterRoute();
  const stocked = games.find((game) => game.has_database);
  const game = games.find((game) => game.name === asked.game) ?? stocked ?? games[0];
  if (!game) return;
  const isKnown = Object.hasOwn(VIEWS, asked.view) && tabsOf(game).includes(VIEWS[asked.view][0]);
  const [current, showView] = VIEWS[isKnown ? asked.view : !asked.game && stocked ? "watch" : "play"];
  const nearest = (/** @type {Profile} */ other) => (tabsOf(other).includes(current) ? current : "play");
  fill(
    gameTabs,
    games.map((other) => tab(other.title, route(other.name, nearest(other)), other === game)),
  );
  fill(
    viewTabs,
    tabsOf(game).map((name) => tab(capital(name), route(game.name, name), name === current)),
  );
  document.title = `${capital(current)} ${game.title} · Tetrarch`;
  dismissNotices();
  delete root.dataset.turn;
  fill(root).dataset.game = game.name;
  return showView({ game, root, params: asked.params, signal: shown.signal });
}

addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notify(event.reason.message);
  if (event.reason instanceof Refusal || event.reason instanceof Abandoned) event.preventDefault();
});
connect(
  async () => {
    games = await call("games");
    lost.hidden = true;
    root.inert = false;
    show();
  },
  (reason) => {
    shown.abort();
    lost.textContent = reason ? `${capital(reason)}.` : LOST;
    lost.hidden = false;
    root.inert = true;
  },
);
