// The games of a match, a database or a file: results, filters and a list.

import { Lane } from "../connection.js";
import { el, fill } from "../dom.js";
import { remember, route } from "../routes.js";
import { aside, button, card, field, iconButton, row, select, table } from "../widgets.js";
import { capital, counted } from "../words.js";
import { resultsTable } from "./results.js";
import { standingsTable } from "./standings.js";

const SHOWS = ["all", "wins", "draws", "losses", "faults"];
/** @type {Record<string, string>} */
const FORFEITS = {
  resigned: "resigned",
  start: "could not start",
  crash: "crashed",
  time: "ran out of time",
  illegal: "broke a rule",
  memory: "ran out of memory",
};

/**
 * @param {ListedGame} listed
 * @param {Profile} game
 */
function resultText({ is_finished: isFinished, winner, margin, forfeit }, { sides }) {
  if (winner === null) return forfeit ? "Both failed" : isFinished ? "Draw" : "Unfinished";
  const manner = forfeit
    ? `: ${sides[1 - winner]} ${FORFEITS[forfeit] ?? forfeit}`
    : margin
      ? ` by ${margin}`
      : "";
  return `${sides[winner]} wins${manner}`;
}

/** @param {Context} context */
export function showCollection({ game, root, params, signal }) {
  const collection = params.get("shelf") ?? "";
  const [listings, runs] = [new Lane(signal), new Lane(signal)];
  const whole = (/** @type {string} */ name) =>
    /^\d{1,9}$/.test(params.get(name) ?? "") ? Number(params.get(name)) : null;
  const filter = {
    player: whole("player"),
    show: SHOWS.find((it) => it === params.get("show")) ?? "all",
    page: whole("page") ?? 0,
  };
  let isRunning = params.has("run");

  const [title, count, notes] = [
    el("h2", { class: "title" }),
    el("p", { class: "soft grow", role: "status" }),
    el("div"),
  ];
  const [results, games, place] = [el("div", { class: "stack" }), el("div"), el("span", { class: "soft" })];
  const progress = el("progress", { hidden: true, "aria-label": "The match" });
  const [chooser, pause] = [el("div"), button("", () => run(!isRunning), { hidden: true })];
  const shows = select(
    SHOWS.map((show) => [show, capital(show)]),
    filter.show,
    (show) => change({ show }),
  );
  const earlier = iconButton("back", "Previous page", () => change({ page: filter.page - 1 }));
  const later = iconButton("forward", "Next page", () => change({ page: filter.page + 1 }));
  let listedPlayers = -1;

  /** @param {Partial<typeof filter>} changes */
  function change(changes) {
    Object.assign(filter, { page: 0 }, changes);
    return refresh();
  }

  /** @param {Listing} listing */
  function showChooser({ players, subject, standings }) {
    if (listedPlayers === players.length) return;
    listedPlayers = players.length;
    /** @type {Pair<string>[]} */
    const options = players.map((name, index) => [String(index), name]);
    if (players.length > 2 || standings)
      options.sort((left, right) => left[1].localeCompare(right[1])).unshift(["", "Everyone"]);
    const choose = (/** @type {string} */ value) => change({ player: value === "" ? null : Number(value) });
    fill(chooser, players.length > 0 && field("Player", select(options, String(subject ?? ""), choose)));
  }

  /**
   * @param {Listing} listing
   * @param {boolean} isWhole
   */
  function show(listing, isWhole) {
    const { total, planned, players, page, pages, subject } = listing;
    title.textContent = listing.title;
    count.textContent = planned
      ? `${total} of ${counted(planned, "game")}`
      : counted(total, "game") + (isWhole ? "" : " so far…");
    Object.assign(progress, { hidden: !planned || total === planned, max: planned ?? 1, value: total });
    Object.assign(pause, { hidden: progress.hidden, textContent: isRunning ? "Pause" : "Resume" });
    fill(
      notes,
      listing.notes.map((note) => aside(`Note: ${note}`)),
    );
    const link = (/** @type {Standing} */ { player }) =>
      route(game.name, "games", { shelf: collection, player });
    fill(results, listing.standings ? standingsTable(listing.standings, link) : resultsTable(listing));
    showChooser(listing);
    for (const option of shows.options)
      option.disabled = subject === null && ["wins", "losses"].includes(option.value);
    const name = (/** @type {ListedGame} */ listed, /** @type {number} */ side) =>
      el(listed.winner === side ? "strong" : "span", {}, players[listed.players[side]]);
    const rows = listing.games.map((listed) => {
      const href = route(game.name, "replay", { shelf: collection, number: listed.number });
      return [
        el("a", { href }, `Game ${listed.number}`),
        name(listed, 0),
        name(listed, 1),
        resultText(listed, game),
      ];
    });
    fill(
      games,
      rows.length > 0 ? table(["Replay", ...game.sides, "Result"], rows) : aside("There are no such games."),
    );
    place.textContent = `${counted(listing.matching, "game")} · page ${page + 1} of ${pages}`;
    [earlier.disabled, later.disabled] = [page === 0, page + 1 >= pages];
    if (isWhole) filter.page = page;
  }

  async function refresh() {
    remember(route(game.name, "games", { shelf: collection, ...filter, run: isRunning ? 1 : null }));
    show(await listings.call("watch.list", { collection, ...filter }, (first) => show(first, false)), true);
  }

  /** @param {boolean} isWanted */
  async function run(isWanted) {
    isRunning = isWanted;
    runs.cancel();
    await refresh();
    if (!isWanted) return;
    await runs.call("watch.run", { collection }, refresh).finally(() => {
      isRunning = false;
      if (!signal.aborted) refresh();
    });
  }

  const heading = el("section", { class: "card" }, title, row(count, pause), progress, notes);
  const list = card("Games", row(chooser, field("Show", shows)), games, row(earlier, later, place));
  fill(
    root,
    el(
      "div",
      { class: "stack page" },
      el("a", { href: route(game.name, "watch") }, "← All matches and files"),
      heading,
      card("Results", results),
      list,
    ),
  );
  return run(isRunning);
}
