// Practice: puzzles from a source, one after another.

import { call } from "../connection.js";
import { el, fill } from "../dom.js";
import { remember, route } from "../routes.js";
import { choices } from "../storage.js";
import { encode, filePicker, inFile } from "../uploads.js";
import { aside, button, card, download, field, layOut, row, rulesCard, select } from "../widgets.js";
import { counted } from "../words.js";
import { keepPracticeSet } from "./handover.js";
import { showPuzzle } from "./puzzle.js";
import { Supply } from "./supply.js";

/** @type {Record<PuzzleKind, [label: string, help: string]>} */
const SOURCES = {
  fresh: ["Fresh from the engine", "No such puzzle was found."],
  mistake: [
    "Your mistakes",
    "Review a game in Study, or many in Library, and press “Practise these mistakes”.",
  ],
  problem: ["A file of problems", "Choose or drop a file with a position on each line."],
  repertoire: ["A repertoire", "Open your lines in Study, and drill them from its Repertoire panel."],
};
const GRADES = ["1", "2", "3", "4", "5"];

/** @param {Context} context */
export function showPractice({ game, root, params, signal }) {
  const stage = el("div", { class: "stack" });
  const panel = el("div", { class: "stack" });
  const label = aside();
  const counts = el("p", { role: "status" });
  /** @type {Pair<string>[]} */
  const sources = Object.entries(SOURCES).map(([kind, [name]]) => [kind, name]);
  const source = select(sources, params.get("from"), run);
  const difficulty = select([["", "Any"], ...GRADES], choices.get("difficulty"), run);
  let round = new AbortController();

  /** @param {ProgressCounts} progress */
  function onRecord({ tried, solved, due }) {
    counts.textContent = `You have solved ${solved} of ${counted(tried, "puzzle")}, and have ${due} to try again.`;
  }

  async function run() {
    round.abort();
    round = new AbortController();
    const inner = AbortSignal.any([signal, round.signal]);
    const kind = /** @type {PuzzleKind} */ (source.value);
    remember(route(game.name, "practice", { from: kind === "fresh" ? null : kind }));
    choices.set("difficulty", difficulty.value);
    difficulty.disabled = kind === "repertoire";
    const supply = new Supply(game, kind, Number(difficulty.value) || null, inner);
    label.textContent = supply.set?.label ?? "";
    for (;;) {
      stage.inert = true;
      fill(panel, el("p", { class: "status" }, "Looking for a puzzle…"));
      const puzzle = await supply.next().catch((error) => {
        if (!inner.aborted) fill(panel, aside("There is no puzzle."));
        throw error;
      });
      if (!puzzle) break;
      stage.inert = false;
      supply.leave(puzzle, await showPuzzle(game, puzzle, { stage, panel, onRecord }, inner));
    }
    fill(stage);
    fill(
      panel,
      el("p", { class: "status" }, supply.set ? "There are no more puzzles here for now." : SOURCES[kind][1]),
    );
  }

  /** @param {File} file */
  async function openProblems(file) {
    const upload = { game: game.name, name: file.name, bytes: await encode(file) };
    const candidates = await call("practice.problems", upload, { signal }).catch((error) => {
      throw inFile(file.name, error);
    });
    keepPracticeSet(game, { kind: "problem", label: file.name, candidates });
    source.value = "problem";
    return run();
  }

  /** @param {"csv" | "json"} format */
  async function save(format) {
    download(
      `practice-${game.name}.${format}`,
      await call(`practice.${format}`, { game: game.name }, { signal }),
    );
  }

  const cards = [
    card("Puzzle", panel),
    card(
      "Source",
      field("Puzzles", source),
      field("Difficulty", difficulty),
      label,
      row(filePicker(openProblems, signal), el("span", { class: "soft" }, "of problems")),
    ),
    card(
      "Progress",
      counts,
      row(
        button("Export as CSV", () => save("csv")),
        button("Export as JSON", () => save("json")),
      ),
    ),
    rulesCard(game),
  ];
  layOut(root, [stage], cards);
  return call("practice.counts", { game: game.name }, { signal }).then(onRecord).then(run);
}
