// The review of the main line: its graph, its totals and its mistakes.

import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { createGraph } from "../graph.js";
import { button, card, table } from "../widgets.js";
import { courseCertainty, lossCertainty } from "./certainty.js";
import { createRetry } from "./retry.js";

const MARKS = ["?!", "?", "??"];

/** @param {import("./session.js").Session} session */
export function createReview(session) {
  const { game, scale } = session;
  const [lane, retry] = [new Lane(session.signal), createRetry(session)];
  const graph = createGraph(game.sides, (ply) => session.go(session.tree.mainLine()[ply]));
  const [progress, findings] = [
    el("progress", { hidden: true, "aria-label": "Review" }),
    el("div", { class: "stack" }),
  ];
  let drawn = "";

  /** The moves of the main line that have been reviewed. */
  function reviewed() {
    const { nodes } = session.tree;
    return session.tree.mainLine().flatMap((index) => {
      const { review, parent, ply, move } = nodes[index];
      return review ? [{ ...review, index, ply, move, side: nodes[parent].frame.mover }] : [];
    });
  }

  const isDone = () => reviewed().length === session.tree.mainLine().length - 1;

  async function run() {
    const [{ tree }, line] = [session, session.tree.mainLine()];
    [progress.hidden, progress.value, start.hidden] = [false, 0, true];
    const asked = lane.call(
      "study.review",
      session.question(line.at(-1)),
      (share) => (progress.value = share),
    );
    /** @type {Reviewed[]} */
    const review = await asked.finally(() => ([progress.hidden, start.hidden] = [true, false]));
    review.forEach((step, ply) => (tree.nodes[line[ply + 1]].review = step));
    session.changed();
  }

  /** @param {ReturnType<typeof reviewed>} steps */
  function report(steps) {
    const totals = game.sides.map((name, side) => {
      const own = steps.filter((step) => step.side === side);
      const loss = own.reduce((sum, step) => sum + step.loss, 0);
      return [name, loss.toFixed(1), ...MARKS.map((mark) => own.filter((step) => step.mark === mark).length)];
    });
    const mistakes = steps
      .filter((step) => step.mark || step.is_turning_point)
      .map((step) => [
        button(`${step.ply} ${step.move}${step.mark}`, () => session.go(step.index), { class: "link" }),
        game.sides[step.side],
        `${step.loss.toFixed(1)}, ${lossCertainty(step)}${step.is_turning_point ? ", turning point" : ""}`,
        button("Retry", () => retry.begin(step.index), {
          class: "small",
          "aria-label": `Retry move ${step.ply}`,
        }),
      ]);
    return [
      table(["Side", `Lost ${scale.unit}`, "Slips ?!", "Errors ?", "Blunders ??"], totals),
      mistakes.length > 0
        ? el("div", { class: "mistakes" }, table(["Move", "Side", "Lost", "Try"], mistakes))
        : el("p", {}, "No mistakes were found."),
      el("p", { class: "soft" }, courseCertainty(steps)),
    ];
  }

  const start = button("Review the game", run, { class: "primary" });
  session.listen(() => {
    const [steps, line] = [reviewed(), session.tree.mainLine()];
    start.disabled = line.length < 2;
    start.hidden = !progress.hidden || (steps.length > 0 && isDone());
    graph.point(
      session.tree.pathTo(session.tree.data.current).filter((index) => line.includes(index)).length - 1,
    );
    const signature = JSON.stringify([steps, line.length]);
    if (drawn === signature) return;
    drawn = signature;
    fill(findings, steps.length > 0 && report(steps));
    /** @type {(number | undefined)[]} */
    const leads = line.map(() => undefined);
    for (const { ply, side, score, best_score: best } of steps) {
      leads[ply - 1] ??= side ? -best : best;
      leads[ply] = side ? -score : score;
    }
    const marked = steps
      .filter((step) => step.mark)
      .map((step) => /** @type {[number, string]} */ ([step.ply, step.mark]));
    graph.plot([leads], { ...scale, marked });
    graph.point(session.tree.node.ply);
  });
  return {
    card: card("Review", start, progress, retry.element, findings),
    graph: graph.element,
    run,
    isDone,
  };
}
