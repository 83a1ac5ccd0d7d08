// Study: a board to move on freely, and its panels.

import { el } from "../dom.js";
import { createScoreboard } from "../scoreboard.js";
import { layOut, rulesCard } from "../widgets.js";
import { findStudy } from "./address.js";
import { detailsPanel, ratedPlayers } from "./details.js";
import { enginePanel } from "./engine.js";
import { explorerPanel } from "./explorer.js";
import { exportPanel } from "./export.js";
import { featuresPanel } from "./features.js";
import { returnKeysToBoard } from "./focus.js";
import { importPanel } from "./import.js";
import { createList } from "./list.js";
import { movesPanel } from "./moves.js";
import { repertoirePanel } from "./repertoire.js";
import { createReview } from "./review.js";
import { Session } from "./session.js";

/** @param {Context} context */
export async function showStudy(context) {
  const { game, root, params, signal } = context;
  const study = await findStudy(context);
  if (signal.aborted) return;
  const session = new Session(context, study);
  const header = el("div");
  const review = createReview(session);
  const list = createList(session);
  session.listen(() => {
    const scoreboard = createScoreboard(game, ratedPlayers(session.tree.data.about));
    scoreboard.show(session.layers.frame ?? session.tree.node.frame);
    header.replaceChildren(scoreboard.element);
  });
  const cards = [
    list.warning,
    enginePanel(session),
    movesPanel(session),
    explorerPanel(session),
    review.card,
    session.scale.textbook && featuresPanel(session),
    importPanel(session),
    list.panel,
    repertoirePanel(session),
    detailsPanel(session),
    exportPanel(session),
    rulesCard(game),
  ];
  layOut(root, [header, session.holder, review.graph], cards);
  returnKeysToBoard(root, signal);
  session.show();
  if (params.has("review") && !review.isDone()) await review.run();
}
