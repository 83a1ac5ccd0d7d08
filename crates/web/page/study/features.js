// The textbook player's features: their values, their shapes on the board, and their weights.

import { Lane } from "../connection.js";
import { el } from "../dom.js";
import { aside, button, fold, row, toggle } from "../widgets.js";
import { capital, signed } from "../words.js";

const FIRST_SHOWN = ["side0", "side1", "area", "density", "quads", "connectedness"];
/** A slider reaches this many of its weight's steps. */
const STEPS = 10;

/** @param {import("./session.js").Session} session */
export function featuresPanel(session) {
  const { game, scale } = session;
  const lane = new Lane(session.signal);
  const overlays = new Set(FIRST_SHOWN);
  const list = el("div", { class: "features" });
  const total = el("p", { class: "total" });
  /** @type {Record<string, number>} */
  const weights = {};
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  const rows = new Map();

  /**
   * @param {string} name
   * @param {string} label
   */
  const showing = (name, label) =>
    toggle(label, overlays.has(name), (isOn) => {
      overlays[isOn ? "add" : "delete"](name);
      session.draw();
    });
  const sides = row(
    game.sides.map((name, side) => showing(`side${side}`, `${name}'s (${side ? "dashed" : "solid"})`)),
  );
  const drawing = el("div", { hidden: true }, aside("Tick a row to see it on the board."), sides);
  const reweigh = () => (session.weights ? session.changed() : update());

  /**
   * @param {Feature} feature
   * @param {boolean} isDrawn
   */
  function createRow({ name, meaning, usual, step, is_users }, isDrawn) {
    const label = is_users ? name : capital(name.replace("_", "-"));
    const reach = Math.max(STEPS, Math.ceil((2 * Math.abs(usual)) / step)) * step;
    const slider = el("input", {
      type: "range",
      // Nobody knows which way a user's feature points.
      min: is_users || usual < 0 ? -reach : 0,
      max: reach,
      step: step / 30,
      value: usual,
      "aria-label": `Weight of ${name}`,
    });
    const weight = el("output");
    const values = el("span", { class: "soft" });
    const share = el("strong");
    slider.addEventListener("input", () => {
      weights[name] = slider.valueAsNumber;
      return reweigh();
    });
    const heading = isDrawn ? showing(name, label) : el("span", {}, label);
    list.append(el("div", { title: capital(meaning) }, heading, values, share, slider, weight));
    return { slider, weight, values, share, usual };
  }

  async function update() {
    if (!panel.open) return session.draw({ sketch: undefined });
    const { mover } = session.tree.node.frame;
    /** @type {{features: Feature[], sketch: unknown}} */
    const { features, sketch } = await lane.call("study.features", { ...session.question(), weights });
    features.forEach(({ name, is_users }) => is_users && overlays.delete(name));
    drawing.hidden = !sketch || features.every((feature) => feature.is_users);
    const sign = mover ? -1 : 1;
    for (const feature of features) {
      const shown = rows.get(feature.name) ?? createRow(feature, Boolean(sketch) && !feature.is_users);
      rows.set(feature.name, shown);
      shown.weight.textContent = `× ${Number((weights[feature.name] ?? feature.usual).toFixed(3))}`;
      shown.values.textContent = [mover, 1 - mover]
        .map((at) => Number(feature.values[at].toFixed(1)))
        .join(" : ");
      shown.share.textContent = signed(sign * feature.share, 1);
    }
    const sum = features.reduce((sum, feature) => sum + sign * feature.share, 0);
    total.textContent = `${scale.textbook} gives ${game.sides[0]} ${signed(sum, 1)}`;
    session.draw({ sketch: session.isSettingUp ? undefined : sketch, overlays });
  }

  const reset = button("Reset weights", () => {
    rows.forEach(({ slider, usual }, name) => (slider.valueAsNumber = weights[name] = usual));
    return reweigh();
  });
  const scoring = toggle("Score the moves with these weights", false, (isOn) => {
    session.weights = isOn ? weights : undefined;
    session.changed();
  });
  const panel = fold(
    "Features",
    false,
    aside(`Each row has ${game.sides.join("'s and ")}'s value, and what it adds for ${game.sides[0]}.`),
    drawing,
    list,
    row(total, reset),
    scoring,
  );
  panel.addEventListener("toggle", update);
  session.listen(() => panel.open && update());
  return panel;
}
