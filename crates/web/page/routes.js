// The address after `#`, which is `/GAME/VIEW?PARAMETERS`.

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

/**
 * @param {string} game
 * @param {string} view
 * @param {Parameters} parameters
 */
export function route(game, view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const query = String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
  return `#/${game}/${view}${query && "?"}${query}`;
}

export function currentRoute() {
  const [path, query] = location.hash.slice(1).split("?");
  const [, game, view] = path.toLowerCase().split("/");
  return { game, view, params: new URLSearchParams(query) };
}

/**
 * Changes the address, and not the view.
 * @param {string} address
 */
export function remember(address) {
  history.replaceState(null, "", address);
}

/**
 * @param {string} game
 * @param {Line} line
 * @param {Parameters} more
 */
export function studyRoute(game, { rules, start, moves }, more = {}) {
  return route(game, "study", { rules, start, moves: moves.join(" "), ply: moves.length, ...more });
}

/** A seed that JSON holds exactly. */
export function newSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}
