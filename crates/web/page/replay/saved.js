// The entry of a saved replay, whose game stands at the end of its file.

import { showAlone } from "./alone.js";

addEventListener("hashchange", () => location.reload());
showAlone(JSON.parse(document.getElementById("replay")?.textContent ?? ""));
