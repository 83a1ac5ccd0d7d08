// The games of a match, a database or a file: results, filters and a list, all kept up to date.

import { Lane, Refusal } from "../connection.js";
import { el, fill, set } from "../dom.js";
import { notify } from "../notices.js";
import { remember, route } from "../routes.js";
import { aside, button, card, field, iconButton, row, select } from "../widgets.js";
import { capital, counted } from "../words.js";
import { SHOWS, filterParameters, readFilter } from "./filter.js";
import { gamesTable } from "./games.js";
import { patch } from "./patch.js";
import { betweenClicks, poll } from "./polling.js";
import { goalOf, progressText } from "./progress.js";
import { resultsTable } from "./results.js";
import { standingsTable } from "./standings.js";

/** These mean nothing without a player. */
const ONE_SIDED = ["wins", "losses"];

/**
 * Where the list has only one run's games, it is ahead of what that run has reported.
 * @param {Listing} listing
 * @param {boolean} isRunning whether this tab runs it
 * @returns {RunProgress | null}
 */
function progressOf({ planned, total, progress, is_tournament: isTournament }, isRunning) {
  if (isTournament && progress?.state === "running" && progress.done > 0) return { ...progress, done: total };
  if (planned === null) return progress;
  const unfinished = isRunning || progress?.state === "running" ? "running" : "paused";
  return { done: total, planned, is_at_most: false, state: total < planned ? unfinished : "finished" };
}

/**
 * @param {RunProgress | null} progress
 * @param {number} total
 */
function countText(progress, total) {
  if (!progress) return counted(total, "game");
  if (progress.done === total) return progressText(progress);
  // A run reports a moment after it has stored, so only a larger gap means other runs' games.
  if (progress.state === "running" && total <= (goalOf(progress) ?? 0)) return progressText(progress);
  return `${progressText(progress)} · ${counted(total, "game")} listed`;
}

/** @param {Context} context */
export function showCollection({ game, root, params, signal }) {
  const collection = params.get("shelf") ?? "";
  const listings = new Lane(signal);
  const runs = new Lane(signal);
  const whenIdle = betweenClicks(signal);
  const filter = readFilter(params);
  let isRunning = false;
  let latestRun = 0;
  /** @type {Listing | undefined} */
  let shown;
  /**
   * That of the latest listing under this filter.
   * @type {string | null}
   */
  let version = null;

  const title = el("h2", { class: "title" });
  const count = el("p", { class: "soft grow" });
  const problem = el("p", { class: "problem", role: "alert" });
  const notes = el("div");
  const bar = el("progress", { hidden: true, "aria-label": "Progress" });
  const pause = button("", () => run(!isRunning), { hidden: true });
  const results = el("div", { class: "stack results" });
  const games = el("div", { class: "game-list" });
  const place = el("span", { class: "soft" });
  const chooser = select([], null, (name) => change({ name: name || null }));
  const shows = select(
    SHOWS.map((show) => [show, capital(show)]),
    filter.show,
    // Whoever is shown by default is named from now on, so that a third player changes nothing.
    (show) => change({ show, name: chooser.value || null }),
  );
  const analyze = button("Why does it lose?", () => {
    location.hash = route(game.name, "analysis", { shelf: collection, name: chooser.value });
  });
  const earlier = iconButton("back", "Previous page", () => change({ page: filter.page - 1 }));
  const later = iconButton("forward", "Next page", () => change({ page: filter.page + 1 }));

  /**
   * @param {string} view
   * @param {import("../routes.js").Parameters} more
   */
  function address(view, more, gameName = game.name) {
    return route(gameName, view, { shelf: collection, ...filterParameters(filter), ...more });
  }

  function rememberAddress() {
    remember(address("games", { run: isRunning ? 1 : null }));
  }

  /** @param {Partial<Filter>} changes */
  function change(changes) {
    Object.assign(filter, { page: 0, player: null }, changes);
    if (changes.name === null && ONE_SIDED.includes(filter.show)) filter.show = "all";
    filter.page = Math.max(0, filter.page);
    version = null;
    rememberAddress();
    listings.cancel();
    refreshNow();
  }

  /** @param {Listing} listing */
  function showHeading(listing) {
    const progress = progressOf(listing, isRunning);
    const goal = progress && goalOf(progress);
    const isOver = !progress || progress.state === "finished";
    patch(title, listing.title);
    patch(count, countText(progress, listing.total));
    set(bar, { hidden: isOver || goal === null, max: goal, value: progress?.done });
    pause.hidden = isOver || listing.planned === null;
    patch(pause, isRunning ? "Pause" : "Resume");
    patch(
      notes,
      listing.notes.map((note) => aside(`Note: ${note}`)),
    );
  }

  /** @param {Listing} listing */
  function showFilter({ players, subject, is_duel: isDuel }) {
    const chosen = filter.name ?? (subject === null ? "" : players[subject]);
    const names = [...new Set([...players, chosen])].filter(Boolean);
    if (!isDuel) names.sort((left, right) => left.localeCompare(right)).unshift("");
    patch(
      chooser,
      names.map((name) => el("option", { value: name }, name || "Everyone")),
    );
    if (chooser.value !== chosen) chooser.value = chosen;
    analyze.disabled = !players.includes(chosen);
    analyze.title = chosen ? `Find the costliest habits of ${chosen}` : "Choose a player first";
    if (shows.value !== filter.show) shows.value = filter.show;
    for (const option of shows.options) option.disabled = !chosen && ONE_SIDED.includes(option.value);
  }

  /** @param {Listing} listing */
  function resultsOf(listing) {
    if (filter.name !== null && listing.subject === null)
      return [aside(`No player here is named ${filter.name}.`)];
    const link = (/** @type {Standing} */ { name }) => route(game.name, "games", { shelf: collection, name });
    return listing.standings ? standingsTable(listing.standings, listing, link) : resultsTable(listing);
  }

  /** @param {Listing} listing */
  function show(listing) {
    if (listing.game !== game.name) return location.replace(address("games", {}, listing.game));
    if (shown && shown.replacements !== listing.replacements)
      notify("the database was replaced, and these are the new one's games.", false);
    shown = listing;
    showHeading(listing);
    showFilter(listing);
    patch(results, resultsOf(listing));
    patch(
      games,
      gamesTable(listing, game, (number) => address("replay", { number })),
    );
    patch(place, `${counted(listing.matching, "game")} · page ${listing.page + 1} of ${listing.pages}`);
    earlier.disabled = listing.page === 0;
    later.disabled = listing.page + 1 >= listing.pages;
  }

  /** @param {Listing} listing of the first games of a large database */
  function showFirst(listing) {
    show(listing);
    patch(count, `${counted(listing.total, "game")} so far…`);
  }

  /**
   * Makes the filter say what the server has made of it.
   * @param {Listing} listing
   */
  function settle({ page, players, subject }) {
    if (filter.player !== null && subject !== null) filter.name = players[subject];
    if (filter.name === null && subject === null && ONE_SIDED.includes(filter.show))
      return change({ show: "all" });
    Object.assign(filter, { page, player: null });
    rememberAddress();
  }

  async function refresh() {
    try {
      /** @type {Listing | null} */
      const listing = await listings.call("watch.list", { collection, ...filter, shown: version }, showFirst);
      patch(problem);
      if (!listing) return;
      version = listing.version;
      settle(listing);
      whenIdle(() => version === listing.version && show(listing));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A database may be missing only for a moment, while it is being replaced.
      patch(problem, `Problem: ${error.message}`);
    }
  }

  /** @param {boolean} isWanted */
  function setRunning(isWanted) {
    isRunning = isWanted;
    rememberAddress();
    if (shown) showHeading(shown);
  }

  /** @param {boolean} isWanted */
  async function run(isWanted) {
    const thisRun = ++latestRun;
    runs.cancel();
    setRunning(isWanted);
    if (!isWanted) return;
    await runs.call("watch.run", { collection }).finally(() => {
      if (signal.aborted) return;
      if (thisRun === latestRun) setRunning(false);
      refreshNow();
    });
  }

  fill(
    root,
    el(
      "div",
      { class: "stack page" },
      el("a", { href: route(game.name, "watch") }, "← All matches and files"),
      el("section", { class: "card" }, title, problem, row(count, pause), bar, notes),
      card("Results", results),
      // The buttons stand above the list, where its growth does not move them.
      card(
        "Games",
        row(field("Player", chooser), field("Show", shows), game.has_diagnosis && analyze),
        row(earlier, later, place),
        games,
      ),
    ),
  );
  const refreshNow = poll(refresh, signal);
  return run(params.has("run"));
}
