// The review of the main line: its graph, its totals and its mistakes.

import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { createGraph } from "../graph.js";
import { startPractice } from "../practice/handover.js";
import { button, card, field, row, select, table } from "../widgets.js";
import { courseCertainty, lossCertainty } from "./certainty.js";
import { removeReviewComment } from "./comments.js";
import { mistakesAmong, reviewedMoves } from "./findings.js";
import { createRetry } from "./retry.js";

const MARKS = ["?!", "?", "??"];
const BOTH = "both";

/** @typedef {import("./findings.js").Finding} Finding */

/** @param {import("./session.js").Session} session */
export function createReview(session) {
  const { game, scale } = session;
  const lane = new Lane(session.signal);
  const retry = createRetry(session);
  const graph = createGraph(game.sides, (ply) => session.go(session.tree.mainLine()[ply]));
  const progress = el("progress", { hidden: true, "aria-label": "Review" });
  const findings = el("div", { class: "stack" });
  /** @type {Pair<string>[]} */
  const sides = game.sides.map((name, side) => [String(side), name]);
  const filter = select([[BOTH, "Both sides"], ...sides], BOTH, draw);
  const filterField = field("Moves of", filter);
  const start = button("Review the game", run, { class: "primary" });
  /** @type {import("./study.js").Study | undefined} The one whose review is running. */
  let running;

  const isDone = () => reviewedMoves(session.tree).length === session.tree.mainLine().length - 1;
  /** @param {number} side */
  const isShown = (side) => filter.value === BOTH || filter.value === String(side);

  async function run() {
    const question = session.question(session.tree.endOf(0));
    running = session.study;
    progress.value = 0;
    offer();
    const asked = lane.call("study.review", question, (share) => (progress.value = share));
    /** @type {Reviewed[]} */
    const review = await asked.finally(() => {
      running = undefined;
      offer();
    });
    session.edit("the review", (tree) => {
      // The tree may have changed meanwhile, so the line is found again by its moves.
      const line = tree.pathTo(tree.find(question.moves)).map((index) => tree.nodes[index]);
      line.forEach(removeReviewComment);
      line.slice(1).forEach((node, ply) => (node.review = review[ply]));
    });
  }

  function offer() {
    progress.hidden = !running;
    start.disabled = session.tree.mainLine().length < 2;
    start.hidden = Boolean(running) || (!start.disabled && isDone());
  }

  /** @param {Finding} step */
  function moveLink({ ply, move, mark, index }) {
    return button(`${ply} ${move}${mark}`, () => session.go(index), { class: "link" });
  }

  /** @param {Finding[]} steps */
  function totals(steps) {
    const rows = game.sides.map((name, side) => {
      const own = steps.filter((step) => step.side === side);
      const loss = own.reduce((sum, step) => sum + step.loss, 0);
      return [name, loss.toFixed(1), ...MARKS.map((mark) => own.filter((step) => step.mark === mark).length)];
    });
    const headings = ["Side", `Lost ${scale.unit}`, "Slips ?!", "Errors ?", "Blunders ??"];
    return table(
      headings,
      rows.filter((_, side) => isShown(side)),
    );
  }

  /** @param {Finding[]} mistakes */
  function practise(mistakes) {
    const { tree } = session;
    const { title, players } = tree.data.about;
    const label = title || players?.filter(Boolean).join(" v ") || "Your game";
    /** @type {Candidate[]} */
    const candidates = mistakes.map(({ index, ply, move }) => ({
      ...tree.lineTo(tree.nodes[index].parent),
      rules: tree.data.rules ?? game.rules[0],
      kind: "mistake",
      origin: `${label}, move ${ply}`,
      played: move,
    }));
    startPractice(game, { kind: "mistake", label, candidates });
  }

  /** @param {Finding[]} steps */
  function report(steps) {
    const mistakes = mistakesAmong(steps.filter((step) => isShown(step.side)));
    const certainty = el("p", { class: "soft" }, courseCertainty(steps));
    if (mistakes.length === 0) return [el("p", {}, "No mistakes were found."), totals(steps), certainty];
    const rows = mistakes.map((step) => [
      moveLink(step),
      game.sides[step.side],
      `${step.loss.toFixed(1)}, ${lossCertainty(step)}${step.is_turning_point ? ", turning point" : ""}`,
      button("Retry", () => retry.begin(step.index), {
        class: "small",
        "aria-label": `Retry move ${step.ply}`,
      }),
    ]);
    const [worst] = mistakes;
    const cost = `, which loses ${worst.loss.toFixed(1)} ${scale.unit} (${lossCertainty(worst)}).`;
    return [
      el("p", { class: "worst" }, `The worst move is ${game.sides[worst.side]}'s `, moveLink(worst), cost),
      el("div", { class: "mistakes" }, table(["Move", "Side", "Lost", "Try"], rows)),
      totals(steps),
      certainty,
      game.has_puzzles && row(button("Practise these mistakes", () => practise(mistakes))),
    ];
  }

  /** @param {Finding[]} steps */
  function plot(steps) {
    /** @type {(number | undefined)[]} */
    const leads = session.tree.mainLine().map(() => undefined);
    for (const { ply, side, score, best_score: best } of steps) {
      leads[ply - 1] ??= side ? -best : best;
      leads[ply] = side ? -score : score;
    }
    const marked = steps
      .filter((step) => step.mark && isShown(step.side))
      .map((step) => /** @type {[number, string]} */ ([step.ply, step.mark]));
    graph.plot([leads], { ...scale, marked });
  }

  /** In a variation, the graph points at the move where it leaves the main line. */
  function point() {
    const { tree } = session;
    const line = new Set(tree.mainLine());
    graph.point(tree.pathTo(tree.data.current).findLastIndex((index) => line.has(index)));
  }

  function draw() {
    const steps = reviewedMoves(session.tree);
    filterField.hidden = steps.length === 0;
    fill(findings, steps.length > 0 && report(steps));
    plot(steps);
    point();
  }

  session.listenToEdits(() => {
    if (running && running !== session.study) lane.cancel();
    offer();
    draw();
  });
  session.listen(point);
  return {
    card: card("Review", start, progress, retry.element, filterField, findings),
    graph: graph.element,
    run,
    isDone,
  };
}
