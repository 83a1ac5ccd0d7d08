// The entry of a static site's replays. The address names a script, which hands over its game.

import { el } from "../dom.js";
import { showAlone } from "./alone.js";
import { unpack } from "./packed.js";
import { ownPlace } from "./place.js";

const back = el("a", { href: "index.html" }, "← The results");

/** @param {string} packed */
async function showReplay(packed) {
  showAlone(await unpack(packed), [back]);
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
