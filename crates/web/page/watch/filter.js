// Which of a collection's games are listed, as the address holds it.

export const SHOWS = ["all", "wins", "draws", "losses", "faults"];

/**
 * @param {URLSearchParams} params
 * @param {string} name
 */
export function wholeNumber(params, name) {
  return /^\d{1,9}$/.test(params.get(name) ?? "") ? Number(params.get(name)) : null;
}

/**
 * @param {URLSearchParams} params
 * @returns {Filter}
 */
export function readFilter(params) {
  return {
    name: params.get("name") || null,
    player: wholeNumber(params, "player"),
    show: SHOWS.find((it) => it === params.get("show")) ?? "all",
    page: wholeNumber(params, "page") ?? 0,
  };
}

/**
 * Its part of an address, without what goes without saying.
 * @param {Filter} filter
 */
export function filterParameters({ name, player, show, page }) {
  return { name, player, show: show === "all" ? null : show, page: page || null };
}
