// Which study an address means.

import { Refusal } from "../connection.js";
import { notify } from "../notices.js";
import { shownAddress } from "../routes.js";
import { thisTab } from "../storage.js";
import { loadTabStudy, removeTabStudy } from "./stored.js";
import { Study } from "./study.js";
import { Tree } from "./tree.js";

/**
 * The browser's address follows the study with a delay, so the tab notes what it should have become.
 * @param {string} game
 * @param {string} address
 */
export function noteAddress(game, address) {
  thisTab.set(`study-address.${game}`, { shown: shownAddress, meant: address });
}

/**
 * @param {string} game
 * @param {AbortSignal} signal
 */
export async function blankStudy(game, signal) {
  return new Study(game, await Tree.ofLine(game, { rules: null, start: null, moves: [] }, signal));
}

/**
 * @param {string} game
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
async function fromLink(game, params, signal) {
  const id = params.get("id");
  const moves = params.get("moves")?.split(" ") ?? [];
  const ply = Number(params.get("ply") ?? NaN);
  const known = id && (await Study.open(game, id, signal));
  if (known) {
    known.tree.data.current = known.tree.find(ply >= 0 ? moves.slice(0, ply) : moves);
    return known;
  }
  const tree = await Tree.ofLine(
    game,
    { rules: params.get("rules"), start: params.get("start"), moves },
    signal,
  );
  if (params.has("review") || params.has("ended")) tree.data.end = tree.endOf(0);
  tree.data.current = tree.mainLine()[ply] ?? tree.data.current;
  // The address of a deleted study still shows its line, and does not bring the study back.
  if (id || moves.length === 0) return new Study(game, tree);
  const study = await Study.of(game, tree, signal);
  study.keep();
  return study;
}

/**
 * Moves a study that an earlier version left in this tab to the others.
 * @param {Context} context
 * @returns {Promise<Study | undefined>} that study, if the address means it
 */
async function adoptTabStudy({ game, params, signal }) {
  const left = loadTabStudy(game.name);
  if (!left) return undefined;
  const study = await Study.of(game.name, left.tree, signal);
  study.keep();
  if (!study.isAtRisk) removeTabStudy(game.name);
  return params.size === 0 || left.address === shownAddress ? study : undefined;
}

/**
 * The study that the address names, or else this tab's last, or else the one that was changed last.
 * @param {Context} context
 */
export async function findStudy(context) {
  const { game, signal } = context;
  const last = thisTab.get(`study-address.${game.name}`);
  const isLast = last && (context.params.size === 0 || last.shown === shownAddress);
  const params = isLast ? new URLSearchParams(last.meant.split("?")[1]) : context.params;
  try {
    const adopted = await adoptTabStudy(context);
    if (adopted) return adopted;
    if (params.size > 0) return await fromLink(game.name, params, signal);
    const [latest] = Study.list(game.name);
    const study = latest && (await Study.open(game.name, latest.id, signal));
    if (study) return study;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(`${params.size > 0 ? "the link" : "the last study"}: ${error.message}`);
  }
  return blankStudy(game.name, signal);
}
