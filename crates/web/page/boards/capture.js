// The maze of Capture the Flag.

import { el, fill, onPress, set, svg } from "../dom.js";
import { drawBeliefs, drawDeadEnds, drawDrawings, drawFog, drawPlans, modeOf } from "./capture-overlays.js";
import { arrow, bearing, caption, steps } from "./shapes.js";

/**
 * @typedef {object} Maze
 * @property {number[][]} dead_ends each cell's depth, or -1 for a wall, from the top row
 * @property {number} border
 * @property {number} sight
 * @property {number} goal
 */

/**
 * Lists of four are by agent.
 * @typedef {object} MazeFrame
 * @property {Point[]} food
 * @property {Point[]} capsules
 * @property {(Point | null)[]} pos
 * @property {(string | null)[]} facing
 * @property {boolean[]} pacman
 * @property {number[]} scared
 * @property {number[]} carrying
 * @property {number} moves_left
 */

const AGENTS = [0, 1, 2, 3];
const GHOST = "M-.42 .44V0a.42 .42 0 0 1 .84 0V.44l-.14-.14-.14 .14-.14-.14-.14 .14-.14-.14z";
const PAC_MAN = "M.1 0L.39-.27A.47 .47 0 1 0 .39 .27z";
/** @type {Record<string, number>} */
const ANGLES = { East: 0, South: 90, West: 180, North: 270 };
/** @type {Steer[]} */
const STEERING = [
  ...steps(["North", "South", "West", "East"]),
  { action: "Stop", label: "Wait", keys: [" "], place: "middle" },
];

/**
 * Each wall is a stroke to its neighbours, in its own half's colour.
 * @param {Maze} maze
 */
function drawWalls({ dead_ends: cells, border }) {
  const paths = ["", ""];
  cells.forEach((row, y) =>
    row.forEach((depth, x) => {
      if (depth >= 0) return;
      const [right, below] = [row[x + 1] < 0, cells[y + 1]?.[x] < 0];
      const isBlock = right && below && cells[y + 1][x + 1] < 0;
      paths[Number(x >= border)] += isBlock
        ? `M${x} ${y}h1v1h-1z`
        : `M${x} ${y}h${+right}M${x} ${y}v${+below}`;
    }),
  );
  return paths.map((d, side) => svg("path", { class: `wall side${side}`, d }));
}

/** @param {number} agent */
function createToken(agent) {
  const [body, load] = [svg("path", { class: "body" }), caption([0.5, -0.5], "", "halo")];
  const ring = svg("circle", { class: "ring", r: 0.72 });
  const element = svg("g", { "data-agent": agent }, ring, body, caption([0, 0], agent, "number"), load);
  return { element, body, load, x: 0, y: 0 };
}

/**
 * @param {MazeFrame} frame
 * @param {number} agent
 */
function describe(frame, agent) {
  return [
    frame.pacman[agent] ? "Pac-Man" : "ghost",
    frame.pos[agent] ? `at ${frame.pos[agent].join(", ")}` : "unseen",
    frame.carrying[agent] > 0 && `carrying ${frame.carrying[agent]}`,
    frame.scared[agent] > 0 && `scared ${frame.scared[agent]}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @type {Renderer} */
export const capture = {
  overlays: [
    ["dead_ends", "Dead ends", false],
    ["safe_food", "Safe food", false],
    ["plans", "Modes, targets and paths", true],
    ["drawings", "Debug drawings", true],
    ["sight0", "Red's sight", false],
    ["sight1", "Blue's sight", false],
    ["beliefs0", "Red's beliefs", true],
    ["beliefs1", "Blue's beliefs", false],
  ],
  counted: "dots home",
  steering: STEERING,

  /** @param {Maze} maze */
  create(maze, game, onMove) {
    const [width, height] = [maze.dead_ends[0].length, maze.dead_ends.length];
    /** @param {number[]} cell */
    const at = ([x, y]) => [x, height - 1 - y];
    /**
     * @param {Point[]} cells
     * @param {number} r
     */
    const discs = (cells, r) =>
      cells
        .map(at)
        .map(([x, y]) => `M${x - r} ${y}a${r} ${r} 0 1 0 0-.001`)
        .join("");

    const [deadEnds, below, above] = [drawDeadEnds(maze), svg("g"), svg("g")];
    const [food, safe, capsules] = ["food", "safe", "capsules"].map((kind) => svg("path", { class: kind }));
    const tokens = AGENTS.map(createToken);
    const border = svg("path", { class: "border", d: `M${maze.border - 0.5} 0V${height - 1}` });
    const viewport = { viewBox: `-0.5 -0.5 ${width} ${height}`, role: "img", "aria-label": "The maze" };
    const picture = svg(
      "svg",
      viewport,
      deadEnds,
      border,
      below,
      drawWalls(maze),
      food,
      safe,
      capsules,
      above,
      tokens.map((it) => it.element),
    );
    const lines = AGENTS.map(() => el("span"));
    const agents = lines.map((line, agent) =>
      el("li", {}, el("b", { class: `side${agent % 2}` }, `${game.sides[agent % 2]} ${agent}`), " ", line),
    );
    const race = el("p", { class: "soft" });
    const board = el("div", { class: "board maze" }, picture);
    board.style.setProperty("--columns", String(width));
    board.style.setProperty("--rows", String(height));
    /** @type {number | undefined} */
    let own;
    onPress(picture, (event) => {
      const place = own !== undefined && bearing(event, tokens[own].body);
      const steer = STEERING.find((steer) => steer.place === place);
      if (steer) onMove(steer.action);
    });

    /**
     * @param {Showing<MazeFrame>} showing
     * @param {number} agent
     */
    function place({ frame, animate }, agent) {
      const [token, cell] = [tokens[agent], frame.pos[agent]];
      const [x, y] = cell ? at(cell) : [-9, -9];
      const glides = animate && Math.abs(x - token.x) + Math.abs(y - token.y) <= 1;
      const kinds = [
        `agent side${agent % 2}`,
        frame.scared[agent] && "scared",
        agent === own && "own",
        glides && "glides",
      ];
      set(token.element, { class: kinds.filter(Boolean).join(" "), display: !cell && "none" });
      token.element.style.translate = `${x}px ${y}px`;
      Object.assign(token, { x, y });
      const turn = frame.pacman[agent] && `rotate(${ANGLES[frame.facing[agent] ?? ""] ?? 0})`;
      set(token.body, { d: frame.pacman[agent] ? PAC_MAN : GHOST, transform: turn });
      token.load.textContent = frame.carrying[agent] ? `+${frame.carrying[agent]}` : "";
    }

    /** @param {Showing<MazeFrame>} showing */
    function show(showing) {
      const { frame, overlays = new Set(), notes = [], lastSeat = 0, hint } = showing;
      own = showing.ownSeat;
      const isSafe = (/** @type {Point} */ [x, y]) => maze.dead_ends[height - 1 - y][x] === 0;
      set(food, { d: discs(frame.food, 0.13) });
      set(safe, { d: overlays.has("safe_food") && discs(frame.food.filter(isSafe), 0.3) });
      set(capsules, { d: discs(frame.capsules, 0.3) });
      set(deadEnds, { display: !overlays.has("dead_ends") && "none" });
      const latest = (/** @type {number} */ side) =>
        notes[lastSeat % 2 === side ? lastSeat : (lastSeat + 3) % 4];
      const watchers = AGENTS.filter((agent) => overlays.has(`sight${agent % 2}`) || agent % 2 === own);
      const eyes = watchers.flatMap((agent) => (frame.pos[agent] ? [at(frame.pos[agent])] : []));
      fill(
        below,
        eyes.length > 0 && drawFog(maze, eyes),
        overlays.has("drawings") && drawDrawings([latest(0), latest(1)], at),
        [0, 1].map((side) => overlays.has(`beliefs${side}`) && drawBeliefs(latest(side), at)),
      );
      const from = own === undefined ? null : frame.pos[own];
      const angle = ((ANGLES[hint ?? ""] ?? NaN) * Math.PI) / 180;
      const hinted =
        from && angle >= 0 && at([from[0] + 1.8 * Math.cos(angle), from[1] - 1.8 * Math.sin(angle)]);
      fill(
        above,
        overlays.has("plans") && AGENTS.map((agent) => drawPlans(notes[agent], agent, at)),
        from && hinted && arrow(at(from), hinted, "hint", 0.3),
      );
      for (const agent of AGENTS) {
        place(showing, agent);
        const mode = overlays.has("plans") && modeOf(notes[agent]);
        lines[agent].textContent = [agent === own && "you", describe(frame, agent), mode]
          .filter(Boolean)
          .join(" · ");
      }
      race.textContent = `${frame.moves_left} moves left. Bringing ${maze.goal} dots home ends the game.`;
    }
    const details = el("div", { class: "stack board-details" }, el("ul", { class: "agents" }, agents), race);
    return { element: el("div", { class: "stack" }, board, details), show };
  },
};
