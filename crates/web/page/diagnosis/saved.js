// The entry of a saved diagnosis, which stands at the end of its file with its replays.

import { el, fill } from "../dom.js";
import { showAlone, startAlone } from "../replay/alone.js";
import { findingNote } from "../replay/finding.js";
import { unpack } from "../replay/packed.js";
import { ownPlace } from "../replay/place.js";
import { aside } from "../widgets.js";
import { diagnosisView } from "./report.js";

/** @type {{diagnosis: Diagnosis, replays: Record<string, string>}} */
const { diagnosis, replays } = JSON.parse(document.getElementById("diagnosis")?.textContent ?? "");
const { name, params } = ownPlace();

/** @param {string} shown the player */
function showReport(shown) {
  const root = startAlone(diagnosis.profile, "analysis");
  const address = (/** @type {Record<string, string>} */ fields) => `?${new URLSearchParams(fields)}`;
  const view = diagnosisView(diagnosis, {
    link: ({ game, text }, move) => `#${game}${address({ move: String(move), finding: text })}`,
    shown,
    onShow: (of) => history.replaceState(null, "", `#${address({ of })}`),
  });
  const missing = name !== "" && aside("This file has no replay of that game.");
  fill(root, el("div", { class: "stack page" }, missing, view));
}

addEventListener("hashchange", () => location.reload());
if (Object.hasOwn(replays, name)) {
  const back = el("a", { href: "#" }, "← The analysis");
  showAlone(await unpack(replays[name]), [findingNote(params), back]);
} else showReport(params.get("of") ?? "");
