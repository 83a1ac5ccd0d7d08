// The entry of a static site's replays. The address names a script, which hands over its game.

import { el } from "../dom.js";
import { showAlone } from "./alone.js";
import { ownPlace } from "./place.js";

const back = el("a", { href: "index.html" }, "← The results");

/** @param {string} packed base64 of gzip of JSON */
async function showReplay(packed) {
  const bytes = Uint8Array.from(atob(packed), (mark) => mark.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Replay<string>} */
  const sent = await new Response(stream).json();
  showAlone({ ...sent, turns: sent.turns.map((turn) => JSON.parse(turn)) }, [back]);
}

function showMissing() {
  document.body.prepend(el("main", {}, el("p", { role: "alert" }, "This site has no such game."), back));
}

Object.assign(globalThis, { showReplay });
addEventListener("hashchange", () => location.reload());
const { name } = ownPlace();
if (/^[\w-]+$/.test(name))
  document.head.append(el("script", { src: `games/${name}.js`, onerror: showMissing }));
else showMissing();
