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

/** The address of the view on screen. `location` runs ahead of it until `hashchange` arrives. */
export let shownAddress = "";

/** Takes the browser's address as that of the view on screen. */
export function enterRoute() {
  shownAddress = location.hash;
  const [path, query] = shownAddress.slice(1).split("?");
  const [, game, view] = path.toLowerCase().split("/");
  return { game, view, params: new URLSearchParams(query) };
}

/**
 * Changes the address, and not the view, unless another view has been asked for.
 * @param {string} address
 */
export function remember(address) {
  if (location.hash !== shownAddress) return;
  history.replaceState(null, "", address);
  shownAddress = location.hash;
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
