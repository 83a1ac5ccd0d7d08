// The entry of a saved replay, whose game stands at the end of its file.

import { showAlone } from "./alone.js";

showAlone(JSON.parse(document.getElementById("replay")?.textContent ?? ""));
