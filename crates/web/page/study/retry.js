// A second try at a mistake, with the scores hidden.

import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { button, row } from "../widgets.js";
import { lossCertainty } from "./certainty.js";
import { mistakesAmong, reviewedMoves } from "./findings.js";

/** @param {import("./session.js").Session} session */
export function createRetry(session) {
  const lane = new Lane(session.signal);
  const element = el("div", { class: "callout stack", role: "status", hidden: true });

  function end() {
    session.isQuiet = false;
    session.onPlay = undefined;
    lane.cancel();
    session.changed();
  }

  /** @param {number} mistake */
  function begin(mistake) {
    const { tree, game } = session;
    const { move, parent, ply, review } = tree.nodes[mistake];
    const better = review?.better[0];
    const side = tree.nodes[parent].frame.mover;
    const own = mistakesAmong(reviewedMoves(tree).filter((step) => step.side === side));
    const next = own[own.findIndex((step) => step.index === mistake) + 1]?.index;
    /**
     * @param {string} text
     * @param {Child[]} buttons
     */
    const say = (text, ...buttons) => fill(element, el("p", {}, text), row(buttons, button("Done", end)));
    const onward = () =>
      next !== undefined && button(`${game.sides[side]}'s next`, () => begin(next), { class: "primary" });
    const reveal = () =>
      button("Show the answer", () => {
        session.go(parent);
        session.draw({ hint: better });
        say(`${better} was best.`, onward());
      });

    session.onPlay = async (from, to) => {
      if (from !== parent) return;
      const tried = tree.nodes[to].move;
      say(`Checking ${tried}…`);
      /** @type {(Reviewed | undefined)[]} */
      const [verdict] =
        tried === move
          ? [review]
          : await lane.call("study.review", { ...session.question(to), from: ply - 1 });
      if (tried === better || (tried !== move && !verdict?.mark && !verdict?.is_turning_point)) {
        return say(
          `Yes! ${tried} is ${tried === better ? "the best move" : `good too; ${better} was best`}.`,
          onward(),
        );
      }
      const certainty = verdict && lossCertainty(verdict);
      const loss = `${tried} loses ${verdict?.loss.toFixed(1)} ${session.scale.unit} (${certainty}).`;
      return say(
        loss,
        button("Try again", () => begin(mistake), { class: "primary" }),
        reveal(),
      );
    };
    session.isQuiet = true;
    tree.data.current = parent;
    session.changed();
    say(`${game.sides[side]} played ${move} here. Find a better move.`, reveal());
    element.scrollIntoView({ block: "nearest" });
  }

  session.listen(() => (element.hidden = !session.onPlay));
  return { element, begin };
}
