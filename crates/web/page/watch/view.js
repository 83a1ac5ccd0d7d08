// Watch: a new match, a file to open, and the games that the server holds.

import { call } from "../connection.js";
import { el, fill } from "../dom.js";
import { newSeed, route } from "../routes.js";
import { choices } from "../storage.js";
import { encode, encodeBeside, filePicker } from "../uploads.js";
import { aside, button, card, field, row, select } from "../widgets.js";
import { playerOptions } from "../words.js";
import { patch } from "./patch.js";
import { betweenClicks, poll } from "./polling.js";
import { progressText } from "./progress.js";

/** @type {Pair<string>[]} */
const THINKING = [
  ["", "A quick look"],
  ["10", "10 ms a move"],
  ["100", "100 ms a move"],
  ["1000", "1 s a move"],
];

/** @param {Context} context */
function matchCard({ game, signal }) {
  const key = `match.${game.name}`;
  const usual = choices.get(key) ?? {};
  const textbook = game.players.find((spec) => !spec.startsWith("best"));
  const controls = {
    a: select(playerOptions(game), usual.a ?? game.bots[0] ?? "best"),
    b: select(playerOptions(game), usual.b ?? textbook),
    games: select(["2", "10", "50", "200", "500"], usual.games ?? "10"),
    thinking: select(THINKING, usual.thinking),
    board: select(game.boards, usual.board ?? "random"),
    rules: select(game.rules, usual.rules),
  };

  async function start() {
    const chosen = Object.fromEntries(
      Object.entries(controls).map(([name, control]) => [name, control.value]),
    );
    choices.set(key, chosen);
    const plan = {
      game: game.name,
      rules: chosen.rules || null,
      board: chosen.board,
      players: [chosen.a, chosen.b],
      games: Number(chosen.games),
      milliseconds: Number(chosen.thinking) || null,
      seed: newSeed(),
    };
    location.hash = route(game.name, "games", { shelf: await call("watch.plan", plan, { signal }), run: 1 });
  }

  return card(
    "New match",
    field("Player", controls.a),
    field("Against", controls.b),
    field("Games", controls.games),
    field("Thinking", controls.thinking),
    game.boards.length > 1 && field("Board", controls.board),
    game.rules.length > 1 && field("Rule set", controls.rules),
    button("Start match", start, { class: "primary" }),
    aside("To add a bot of your own: ", el("code", {}, `tetrarch serve --bot ${game.name} SPEC`)),
  );
}

/** @param {Context} context */
function fileCard({ game, signal }) {
  /**
   * @param {File} file
   * @param {File[]} others
   */
  async function open(file, others) {
    const sent = { name: file.name, bytes: await encode(file), beside: await encodeBeside(others) };
    /** @type {CollectionSummary} */
    const collection = await call("watch.open", { game: game.name, ...sent }, { signal });
    location.hash = route(collection.game, collection.is_single ? "replay" : "games", {
      shelf: collection.id,
    });
  }
  const what = game.study ? "A file of games" : "A trace";
  return card(
    "Open a file",
    aside(`${what}. You can also drop it anywhere on this page.`),
    row(filePicker(open, signal)),
  );
}

/** @param {CollectionSummary} collection */
function collectionItem({ id, game, title, kind, progress }) {
  const facts = [game, kind, progress && progressText(progress)].filter(Boolean).join(" · ");
  const href = route(game, "games", { shelf: id });
  return el("li", {}, el("a", { href }, el("strong", {}, title), el("span", { class: "soft" }, facts)));
}

/** @param {Context} context */
export function showWatch(context) {
  const { signal } = context;
  const list = el("ul", { class: "collections", hidden: true });
  const whenIdle = betweenClicks(signal);
  poll(async () => {
    /** @type {CollectionSummary[]} */
    const collections = await call("watch.collections", {}, { signal });
    whenIdle(() => {
      list.hidden = collections.length === 0;
      patch(list, collections.map(collectionItem));
    });
  }, signal);
  const held = card(
    "Games on this server",
    list,
    aside("To add a match or a tournament: ", el("code", {}, "tetrarch serve --db FILE")),
  );
  fill(
    context.root,
    el(
      "div",
      { class: "halves" },
      el("div", { class: "stack" }, held, fileCard(context)),
      matchCard(context),
    ),
  );
}
