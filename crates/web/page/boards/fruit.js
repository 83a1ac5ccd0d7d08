// The board of Fruitbots, and the standing in each type.

import { el, fill, onPress, set, svg } from "../dom.js";
import { table } from "../widgets.js";
import { arrow, bearing, caption, pointsOf, steps } from "./shapes.js";

/** @typedef {{width: number, height: number, totals: number[], stall_limit: number | null}} Orchard */

/**
 * @typedef {object} FruitFrame
 * @property {[Point, number][]} fruit each with its type, from 0
 * @property {Pair<Point>} pos
 * @property {Pair<number[]>} held
 * @property {number[]} leaders by type: 1 for the first side, -1 for the second
 * @property {boolean[]} settled
 * @property {Pair<string> | null} steps
 * @property {number} idle
 */

/** An apple, a banana, cherries, a melon and a pear. Each carries its number too. */
const OUTLINES = [
  "M0-.22C.2-.38 .38-.22 .36 .02S.18 .4 0 .33C-.18 .4-.34 .26-.36 .02S-.2-.38 0-.22zM0-.22Q0-.4 .14-.42Q.14-.28 0-.22",
  "M-.38 .12Q.1 .16 .2-.38L.3-.36Q.46 .1 .12 .3Q-.2 .42-.38 .12z",
  "M-.16 0a.18 .18 0 1 0 .001 0zM.2-.04a.18 .18 0 1 0 .001 0zM-.16 0Q-.1-.26 .1-.38Q.1-.2 .2-.04Q.1-.2 .1-.38Q-.1-.26-.16 0",
  "M-.4-.14H.4A.4 .42 0 0 1-.4-.14z",
  "M0-.38C.16-.38 .12-.14 .24 0C.4 .2 .22 .38 0 .38S-.4 .2-.24 0C-.12-.14-.16-.38 0-.38z",
];
/** @type {Record<string, Point>} */
const OFFSETS = { N: [0, -1], S: [0, 1], W: [-1, 0], E: [1, 0] };
/** @type {Steer[]} */
const STEERING = [
  ...steps(["N", "S", "W", "E"]),
  { action: "T", label: "Take", keys: [" ", "t"], place: "middle" },
  { action: "P", label: "Pass", keys: ["p"], place: "corner" },
];

/** @param {string} action */
const wordFor = (action) => STEERING.find((steer) => steer.action === action)?.label ?? "no action";

/**
 * @param {number} kind
 * @param {import("../dom.js").Attributes} attributes
 */
function drawFruit(kind, attributes = {}) {
  const outline = svg("path", { class: `kind${kind}`, d: OUTLINES[kind % OUTLINES.length] });
  return svg("g", { class: "fruit", ...attributes }, outline, caption([0.33, 0.33], kind + 1, "halo small"));
}

/**
 * @param {Notes | null | undefined} notes
 * @param {Point} from
 * @param {number} side
 */
function drawStrategy(notes, [x, y], side) {
  const chances = Object.entries(Object(notes?.strategy)).filter(
    ([, chance]) => chance >= 0.005 && chance <= 1,
  );
  const shift = side ? 0.17 : -0.17;
  return chances.flatMap(([action, chance]) => {
    const share = `${Math.round(100 * chance)}%`;
    if (!Object.hasOwn(OFFSETS, action))
      return caption([x, y + 3 * shift], `${wordFor(action)} ${share}`, "halo small");
    const [dx, dy] = OFFSETS[action];
    const along = (/** @type {number} */ far, out = 1) => [
      x + far * dx + out * shift * Math.abs(dy),
      y + far * dy + out * shift * Math.abs(dx),
    ];
    return [
      arrow(along(0), along(1), `side${side}`, 0.05 + 0.08 * chance),
      caption(along(0.75, 2.2), share, "halo small"),
    ];
  });
}

/**
 * @param {Orchard} orchard
 * @param {FruitFrame} frame
 * @param {Profile} game
 */
function standing({ totals }, { held, leaders, settled }, game) {
  const verdict = (/** @type {number} */ kind) => {
    const leader = game.sides[Number(leaders[kind] < 0)];
    if (leaders[kind] === 0) return settled[kind] ? "shared" : "level";
    return settled[kind] ? el("strong", {}, `${leader} won`) : `${leader} leads`;
  };
  const label = (/** @type {number} */ kind) =>
    svg(
      "svg",
      { class: "sample", viewBox: "-.5 -.5 1 1", role: "img", "aria-label": `type ${kind + 1}` },
      drawFruit(kind),
    );
  return table(
    ["Type", ...game.sides, "Left", "Standing"],
    totals.map((total, kind) => {
      return [
        label(kind),
        held[0][kind],
        held[1][kind],
        total - held[0][kind] - held[1][kind],
        verdict(kind),
      ];
    }),
  );
}

/** @type {Renderer} */
export const fruit = {
  overlays: [
    ["route", "Planned routes", true],
    ["strategy", "Mixed strategies", true],
  ],
  counted: "types led",
  steering: STEERING,
  looksAhead: true,

  /** @param {Orchard} orchard */
  create(orchard, game, onMove) {
    const { width, height } = orchard;
    const lines = (/** @type {number} */ count, /** @type {(at: number) => string} */ line) =>
      Array.from({ length: count - 1 }, (_, at) => line(at + 0.5)).join("");
    const grid = svg("path", {
      class: "lines",
      d: lines(width, (x) => `M${x}-.5v${height}`) + lines(height, (y) => `M-.5 ${y}h${width}`),
    });
    const [fruits, routes, notes] = [svg("g"), svg("g"), svg("g")];
    const tokens = game.sides.map((name, side) => {
      const body = side
        ? svg("rect", { x: -0.2, y: -0.2, width: 0.4, height: 0.4, rx: 0.06 })
        : svg("circle", { r: 0.22 });
      return svg("g", {}, set(body, { class: "body" }), caption([0, 0], name, "number"));
    });
    const reach = svg("rect", { width: 1, height: 1, class: "reach" });
    const viewport = { viewBox: `-0.5 -0.5 ${width} ${height}`, role: "img" };
    const picture = svg("svg", viewport, reach, grid, routes, fruits, notes, tokens);
    const board = el("div", { class: "board orchard" }, picture);
    board.style.setProperty("--columns", String(width));
    board.style.setProperty("--rows", String(height));
    const [standings, last] = [el("div"), el("p", { class: "soft" })];
    onPress(picture, (event) => {
      const steer = STEERING.find((steer) => steer.place === bearing(event, reach));
      if (steer && !reach.hasAttribute("display")) onMove(steer.action);
    });

    /** @param {Showing<FruitFrame>} showing */
    function show({ frame, animate, overlays, ownSeat, hint, notes: said = [] }) {
      fill(
        fruits,
        frame.fruit.map(([at, kind]) =>
          drawFruit(kind, { transform: `translate(${at})`, opacity: frame.settled[kind] && 0.35 }),
        ),
      );
      frame.pos.forEach(([x, y], side) => {
        set(tokens[side], { class: `bot side${side}${animate ? " glides" : ""}` });
        tokens[side].style.translate = `${x + (side ? 0.24 : -0.24)}px ${y - 0.22}px`;
      });
      const own = ownSeat === undefined ? null : frame.pos[ownSeat];
      set(reach, { display: !own && "none", x: own && own[0] - 0.5, y: own && own[1] - 0.5 });
      fill(
        routes,
        overlays?.has("route") &&
          frame.pos.map((from, side) => {
            const route = [from, ...pointsOf(said[side]?.route)].map(([x, y]) => [
              x + 0.1 * side - 0.05,
              y + 0.1 * side - 0.05,
            ]);
            return (
              route.length > 1 &&
              svg("g", { class: `plan side${side}` }, svg("polyline", { points: route.join(" ") }))
            );
          }),
      );
      const step = OFFSETS[hint ?? ""];
      fill(
        notes,
        overlays?.has("strategy") && frame.pos.flatMap((from, side) => drawStrategy(said[side], from, side)),
        own && step && arrow(own, [own[0] + step[0], own[1] + step[1]], "hint"),
      );
      const places = frame.pos.map((at, side) => `${game.sides[side]} is at ${at.join(", ")}.`);
      picture.ariaLabel = [
        ...places,
        ...frame.fruit.map(([at, kind]) => `Type ${kind + 1} at ${at.join(", ")}.`),
      ].join(" ");
      fill(standings, standing(orchard, frame, game));
      const isStalling = orchard.stall_limit && 2 * frame.idle >= orchard.stall_limit;
      last.textContent = [
        frame.steps &&
          `Last turn: ${frame.steps.map((it, side) => `${game.sides[side]} ${wordFor(it).toLowerCase()}`).join(", ")}.`,
        isStalling && `Nothing taken for ${frame.idle} turns; ${orchard.stall_limit} end the game.`,
      ]
        .filter(Boolean)
        .join(" ");
    }
    return {
      element: el(
        "div",
        { class: "with-standing" },
        board,
        el("div", { class: "stack board-details" }, standings, last),
      ),
      show,
    };
  },
};
