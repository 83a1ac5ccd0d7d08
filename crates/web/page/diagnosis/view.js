// The server's diagnosis of one game, or of all of a player's.

import { call } from "../connection.js";
import { el, fill } from "../dom.js";
import { remember, route } from "../routes.js";
import { wholeNumber } from "../watch/filter.js";
import { aside, card } from "../widgets.js";
import { diagnosisView } from "./report.js";

/**
 * The one that a finding was opened from, so that coming back to it takes no time.
 * @type {{key: string, diagnosis: Diagnosis, scroll: number} | undefined}
 */
let left;

/** @param {Context} context */
export async function showDiagnosis({ game, root, params, signal }) {
  const shelf = params.get("shelf");
  const played = params.get("played");
  const number = wholeNumber(params, "number");
  const name = params.get("name");
  const source = { collection: shelf, played, number, name };
  const key = JSON.stringify(source);
  const kept = left?.key === key ? left : undefined;
  left = undefined;

  const back =
    played === null && number === null
      ? el("a", { href: route(game.name, "games", { shelf, name }) }, "← All its games")
      : el("a", { href: route(game.name, "replay", { shelf, played, number }) }, "← The replay");
  const progress = el("progress", { "aria-label": "Progress" });
  const page = el("div", { class: "stack page" }, back, card("Analysis", aside("Searching…"), progress));
  fill(root, page);
  /** @type {Diagnosis} */
  const diagnosis =
    kept?.diagnosis ??
    (await call("watch.diagnose", source, { signal, onUpdate: (share) => (progress.value = share) }).finally(
      () => fill(page, back),
    ));

  const view = diagnosisView(diagnosis, {
    link: ({ game: number, text }, move) =>
      route(game.name, "replay", { shelf, played, number, move, finding: text }),
    shown: params.get("of"),
    onShow: (of) => remember(route(game.name, "analysis", { ...Object.fromEntries(params), of })),
  });
  view.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("a")) left = { key, diagnosis, scroll: scrollY };
  });
  fill(page, back, view);
  scrollTo(0, kept?.scroll ?? 0);
}
