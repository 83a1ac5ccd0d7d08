// The choices for a new game, beside the board that it will start on.

import { rendererOf } from "../boards/index.js";
import { Lane, call } from "../connection.js";
import { el, fill } from "../dom.js";
import { newSeed } from "../routes.js";
import { choices, thisTab } from "../storage.js";
import { button, card, field, layOut, rulesCard, select, toggle } from "../widgets.js";
import { playerOptions } from "../words.js";

const GENTLE_OPPONENTS = ["best:level=3", "attacker"];
/** @type {Pair<string>[]} */
const CLOCKS = [
  ["", "No clock"],
  ["60+0", "1 minute"],
  ["180+2", "3 minutes, and 2 s a move"],
  ["600+5", "10 minutes, and 5 s a move"],
  ["1800+0", "30 minutes"],
];

/**
 * @param {Context} context
 * @param {(game: OpenGame) => unknown} onStart
 */
export function showLobby({ game, root, signal }, onStart) {
  const key = `lobby.${game.name}`;
  const seed = newSeed();
  const previews = new Lane(signal);
  const usual = choices.get(key) ?? {};
  const gentle = game.bots[0] ?? GENTLE_OPPONENTS.find((spec) => game.players.includes(spec));
  /** @type {Pair<string>[]} */
  const sides = [
    ["0", game.sides[0]],
    ["1", game.sides[1]],
    ["either", "Either, at random"],
  ];
  const controls = {
    opponent: select(playerOptions(game), usual.opponent ?? gentle),
    side: select(sides, usual.side),
    clock: select(CLOCKS, usual.clock),
    board: select(game.boards, usual.board, preview),
    rules: select(game.rules, usual.rules),
  };
  let opening = Boolean(game.study && usual.opening);
  /** @type {{name: string, record: StudyRecord} | null} */
  const study = thisTab.get(`repertoire.${game.name}`);
  let follows = Boolean(study);
  const holder = el("div");

  /** @returns {GameSettings} */
  function terms() {
    const [seconds, increment] = controls.clock.value.split("+").map(Number);
    return {
      game: game.name,
      rules: controls.rules.value || null,
      board: controls.board.value,
      opening,
      is_second: controls.side.value === "either" ? seed % 2 === 1 : controls.side.value === "1",
      opponent: controls.opponent.value,
      clock: seconds ? [seconds, increment] : null,
      seed,
    };
  }

  async function preview() {
    const { layout, frame } = await previews.call("play.preview", terms());
    const board = rendererOf(game).create(layout, game, () => {});
    board.show({ frame });
    fill(holder, board.element);
  }

  async function start() {
    const chosen = Object.entries(controls).map(([name, control]) => [name, control.value]);
    choices.set(key, { ...Object.fromEntries(chosen), opening });
    const agreed = { ...terms(), repertoire: follows ? study?.record : undefined };
    if (!follows) thisTab.remove(`repertoire.${game.name}`);
    startButton.disabled = true;
    const id = await call("play.start", agreed, { signal }).finally(() => (startButton.disabled = false));
    return onStart({ id, terms: agreed, moves: [] });
  }

  const startButton = button("Start game", start, { class: "primary" });
  const form = card(
    "New game",
    field("Opponent", controls.opponent),
    field("Your side", controls.side),
    field("Clock", controls.clock),
    game.boards.length > 1 && field("Board", controls.board),
    game.rules.length > 1 && field("Rule set", controls.rules),
    game.study &&
      toggle("Random balanced opening", opening, (isOn) => {
        opening = isOn;
        return preview();
      }),
    study && toggle(`The opponent follows ${study.name}`, follows, (isOn) => (follows = isOn)),
    startButton,
  );
  form.classList.add("new-game");
  layOut(root, [holder], [form, rulesCard(game, true)]);
  return preview();
}
