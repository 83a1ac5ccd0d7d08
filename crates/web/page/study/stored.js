// A tab's study in its storage.

import { thisTab } from "../storage.js";

const VERSION = 2;

/** @typedef {{address: string, data: StudyData}} StoredStudy */

/**
 * Version 1 has no number, and other names for the layout and the frames.
 * @param {any} data
 * @returns {StudyData}
 */
function fromVersion1({ scenery, nodes, ...rest }) {
  const upgrade = (/** @type {any} */ { scene, ...node }) => ({ ...node, frame: scene });
  return { ...rest, layout: scenery, nodes: nodes.map(upgrade) };
}

/**
 * @param {string} game
 * @returns {StoredStudy | null}
 */
export function loadStudy(game) {
  const stored = thisTab.get(`study.${game}`);
  return (
    stored && { address: stored.address, data: stored.version ? stored.data : fromVersion1(stored.data) }
  );
}

/**
 * @param {string} game
 * @param {StoredStudy} study
 */
export function storeStudy(game, study) {
  thisTab.set(`study.${game}`, { version: VERSION, ...study });
}
