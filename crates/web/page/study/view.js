// Study: a board to move on freely, and its panels.

import { Refusal } from "../connection.js";
import { el } from "../dom.js";
import { notify } from "../notices.js";
import { createScoreboard } from "../scoreboard.js";
import { layOut, rulesCard } from "../widgets.js";
import { enginePanel } from "./engine.js";
import { exportPanel } from "./export.js";
import { featuresPanel } from "./features.js";
import { importPanel } from "./import.js";
import { movesPanel } from "./moves.js";
import { createReview } from "./review.js";
import { Session } from "./session.js";
import { loadStudy } from "./stored.js";
import { Tree } from "./tree.js";

/**
 * The study that the address names, or else this tab's last.
 * @param {Context} context
 */
async function findTree({ game, params, signal }) {
  const kept = loadStudy(game.name);
  if (kept && (params.size === 0 || kept.address === location.hash)) return new Tree(kept.data);
  const moves = params.get("moves")?.split(" ") ?? [];
  try {
    const tree = await Tree.load(
      game.name,
      { rules: params.get("rules"), start: params.get("start"), moves },
      signal,
    );
    tree.data.current = tree.mainLine()[Number(params.get("ply") ?? NaN)] ?? tree.data.current;
    return tree;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(`the link: ${error.message}`);
    return Tree.load(game.name, { rules: null, start: null, moves: [] }, signal);
  }
}

/** @param {Context} context */
export async function showStudy(context) {
  const { game, root, params } = context;
  const session = new Session(context, await findTree(context));
  const [header, review] = [el("div"), createReview(session)];
  session.listen(() => {
    const scoreboard = createScoreboard(game, session.tree.data.about.players ?? []);
    scoreboard.show(session.layers.frame ?? session.tree.node.frame);
    header.replaceChildren(scoreboard.element);
  });
  const cards = [
    enginePanel(session),
    movesPanel(session),
    review.card,
    session.scale.textbook && featuresPanel(session),
    importPanel(session),
    exportPanel(session),
    rulesCard(game),
  ];
  layOut(root, [header, session.holder, review.graph], cards);
  session.changed();
  if (params.has("review") && !review.isDone()) await review.run();
}
