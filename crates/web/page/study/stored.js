// Studies in the browser's storage, each under a key of its own, and what earlier versions stored.

import { Refusal } from "../connection.js";
import { choices, thisTab } from "../storage.js";
import { Tree } from "./tree.js";

const VERSION = 3;

/** @param {string} game */
const prefix = (game) => `studies.${game}.`;

/**
 * @param {string} game
 * @param {string} id
 * @returns {StoredStudy | undefined}
 */
export function loadStudy(game, id) {
  const stored = choices.get(prefix(game) + id);
  if (stored?.version > VERSION) throw new Refusal("this study was saved by a newer version of Tetrarch");
  return isReadable(stored) ? { ...stored, id } : undefined;
}

/**
 * Whether another tab has stored the study since it had this revision.
 * @param {string} game
 * @param {string} id
 * @param {string | undefined} revision
 */
export function isChangedElsewhere(game, id, revision) {
  const stored = choices.get(prefix(game) + id);
  return stored !== null && stored.revision !== revision;
}

/** @param {any} stored */
function isReadable(stored) {
  return stored?.version === VERSION && Array.isArray(stored.record?.nodes) && Boolean(stored.record.about);
}

/**
 * Those that this version can read, the latest first.
 * @param {string} game
 * @returns {StoredStudy[]}
 */
export function storedStudies(game) {
  const studies = choices.keysAfter(prefix(game)).map((id) => ({ ...choices.get(prefix(game) + id), id }));
  return studies.filter(isReadable).sort((left, right) => right.changed - left.changed);
}

/**
 * @param {string} game
 * @param {StoredStudy} study
 * @returns {boolean} whether the browser took it
 */
export function storeStudy(game, { id, ...study }) {
  return choices.set(prefix(game) + id, { version: VERSION, ...study });
}

/**
 * @param {string} game
 * @param {string} id
 */
export function removeStudy(game, id) {
  choices.remove(prefix(game) + id);
}

/**
 * Hears of each change that another tab makes to a game's studies.
 * @param {string} game
 * @param {() => unknown} listener
 * @param {AbortSignal} signal
 */
export function watchStudies(game, listener, signal) {
  choices.watch(prefix(game), listener, signal);
}

/**
 * Version 1 has no number, and other names for the layout and the frames.
 * @param {any} data
 */
function fromVersion1({ scenery, nodes, ...rest }) {
  const upgrade = (/** @type {any} */ { scene, ...node }) => ({ ...node, frame: scene });
  return { ...rest, layout: scenery, nodes: nodes.map(upgrade) };
}

/**
 * Version 2 has lists for the occasion and the result, and does not say where a game ended.
 * @param {any} data
 */
function fromVersion2(data) {
  const { players, occasion = [], result } = data.about;
  const [date, event, site, round, title] = occasion;
  const tree = new Tree({ ...data, about: { players, date, event, site, round, title } });
  if (result) {
    const [isSecond, margin, reason] = result;
    tree.data.about.result = { winner: isSecond === null ? null : Number(isSecond), margin, reason };
    tree.data.end = tree.endOf(0);
  }
  return tree;
}

/**
 * Versions 1 and 2 kept one study of each game in the tab's own storage, with its address.
 * @param {string} game
 * @returns {{address: string, tree: Tree} | undefined}
 */
export function loadTabStudy(game) {
  const stored = thisTab.get(`study.${game}`);
  if (!Array.isArray(stored?.data?.nodes)) return undefined;
  const data = stored.version ? stored.data : fromVersion1(stored.data);
  return { address: stored.address, tree: fromVersion2(data) };
}

/** @param {string} game */
export function removeTabStudy(game) {
  thisTab.remove(`study.${game}`);
}
