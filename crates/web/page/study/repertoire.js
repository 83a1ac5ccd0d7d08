// A study as a repertoire: to drill, or for an opponent to follow.

import { startPractice } from "../practice/handover.js";
import { route } from "../routes.js";
import { thisTab } from "../storage.js";
import { aside, button, fold, row } from "../widgets.js";

/** @param {import("./session.js").Session} session */
export function repertoirePanel(session) {
  const { game } = session;
  const name = () => session.tree.data.about.title || "your study";

  /** @param {number} side */
  function drill(side) {
    const label = `${game.sides[side]}'s moves in ${name()}`;
    startPractice(game, { kind: "repertoire", label, record: session.tree.record(), is_second: side === 1 });
  }

  function play() {
    thisTab.set(`repertoire.${game.name}`, { name: name(), record: session.tree.record() });
    location.hash = route(game.name, "play");
  }

  return fold(
    "Repertoire",
    false,
    row(
      game.sides.map((side, index) => button(`Drill as ${side}`, () => drill(index))),
      button("Play against it", play),
    ),
    aside("Every move of this study counts, with its variations, unless it is marked as bad."),
  );
}
