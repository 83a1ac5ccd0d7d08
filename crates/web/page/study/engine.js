// Live scores for the legal moves.

import { el, fill } from "../dom.js";
import { choices } from "../storage.js";
import { button, card, row, toggle } from "../widgets.js";
import { certaintyText, scoreText } from "../words.js";

const SHOWN_PLIES = 10;

/** @param {import("./session.js").Session} session */
export function enginePanel(session) {
  const summary = el("p", { class: "soft grow" });
  const lines = el("div", { class: "lines", role: "group", "aria-label": "Scores" });
  let isOn = choices.get("engine") ?? true;

  /** @param {Ranked[]} ranking */
  function show(ranking) {
    const { sides } = session.game;
    const scorer = session.weights ? `${session.scale.textbook}'s points` : session.scale.unit;
    const depth = Math.max(...ranking.map((move) => move.depth));
    const reach = ranking.every((move) => move.certainty === "exact") ? "Exact" : `Depth ${depth}`;
    summary.textContent = `${reach} · ${scorer} for ${sides[session.tree.node.frame.mover]}`;
    // The buttons stay, so that a round of search takes no focus and loses no click.
    ranking
      .filter((move) => !move.is_mirror_image)
      .forEach((move, place) => {
        const { score, line } = move;
        const item = lines.children[place] ?? lines.appendChild(el("button", { type: "button" }));
        Object.assign(item, { onclick: () => session.play(line.slice(0, 1)) });
        fill(
          item,
          el("strong", {}, scoreText(score)),
          el("small", { class: "soft" }, certaintyText(move)),
          el("b", {}, line[0]),
          el("span", {}, line.slice(1, SHOWN_PLIES).join(" ")),
        );
      });
    session.draw({ ranking });
    session.onRanking?.();
  }

  async function restart() {
    const { ending, frame } = session.tree.node;
    const isWanted = isOn && !session.isQuiet && !ending;
    session.analyses.cancel();
    fill(lines).hidden = !isOn;
    summary.textContent = ending ? `${ending}.` : isWanted ? "Thinking…" : "Scores are hidden.";
    pass.hidden = String(frame.legal) !== "pass";
    const question = { ...session.question(), weights: session.weights };
    // Awaited, so that a refusal is shown, such as that of a user's feature.
    if (isWanted) await session.analyses.call("study.analyse", question, show);
  }

  const pass = button("No legal move: pass", () => session.play(["pass"]), { class: "primary" });
  const power = toggle("On", isOn, (value) => {
    choices.set("engine", (isOn = value));
    session.changed();
  });
  session.listen(restart);
  return card("Engine", row(summary, power), lines, pass);
}
