// A diagnosis of any game. It needs no server, so a saved file shows it too.

import { rendererOf } from "../boards/index.js";
import { el, fill } from "../dom.js";
import { aside, card, field, fold, row, select, table } from "../widgets.js";
import { capital } from "../words.js";
import { heatMapFigures } from "./heat-map.js";

/** The habits whose advice and examples are unfolded. */
const MAIN_HABITS = 3;

/**
 * @param {Finding[]} findings
 * @param {Diagnosis} diagnosis
 * @param {FindingLink} link
 */
function findingList(findings, { profile, turn, games }, link) {
  // Such a replay shows a turn before it is played.
  const early = Number(Boolean(rendererOf(profile).looksAhead));
  const items = findings.map((finding) => {
    const { game, move, last_chance: chance, text, certainty } = finding;
    const place = capital(`${games > 1 ? `game ${game}, ` : ""}${turn} ${move}`);
    const links = row(
      el("a", { href: link(finding, move - early) }, place),
      chance !== null && el("a", { href: link(finding, chance - early) }, `Last chance: ${turn} ${chance}`),
      el("span", { class: "soft" }, certainty),
    );
    return el("li", {}, links, el("p", {}, text));
  });
  return el("ul", { class: "findings" }, items);
}

/**
 * @param {HabitSummary[]} habits
 * @param {(findings: Finding[]) => Child} list
 */
function habitsCard(habits, list) {
  const items = habits.map(({ title, advice, cost, text, examples }, rank) => {
    const bar = el("progress", { value: cost, max: habits[0].cost || 1, "aria-hidden": "true" });
    const summary = el("summary", {}, el("strong", {}, `It ${title}: `), text, bar);
    const body = el("div", { class: "stack" }, el("p", { class: "advice" }, advice), list(examples));
    return el("details", { class: "habit", open: rank < MAIN_HABITS }, summary, body);
  });
  return habits.length > 0 && card("Habits, the costliest first", items);
}

/**
 * @param {PlayerDiagnosis} player
 * @param {Diagnosis} diagnosis
 * @param {FindingLink} link
 */
function playerCards({ verdict, habits, totals, heat_maps: maps, lists }, diagnosis, link) {
  const isSingle = diagnosis.games === 1;
  const list = (/** @type {Finding[]} */ findings) => findingList(findings, diagnosis, link);
  const number = (/** @type {number} */ mean) => mean.toFixed(isSingle ? 0 : 1);
  const rows = totals.map(({ title, own, opponents }) => [capital(title), number(own), number(opponents)]);
  return [
    el("p", { class: "card status" }, verdict),
    habitsCard(habits, list),
    card(
      isSingle ? "Totals" : "In a game",
      table(["Count", "It", isSingle ? "Opponent" : "Opponents"], rows),
    ),
    ...maps.map((map) => card("Heat map", aside(`${map.title}.`), heatMapFigures(map))),
    ...lists.map(({ title, count, findings }) => {
      const shown = findings.length < count ? `${findings.length} of ${count.toLocaleString("en")}` : count;
      return fold(`${title} (${shown})`, false, list(findings));
    }),
  ];
}

/**
 * @param {Diagnosis} diagnosis
 * @param {{link: FindingLink, shown: string | null, onShow: (name: string) => void}} options `shown` names the player to begin with
 */
export function diagnosisView(diagnosis, { link, shown, onShow }) {
  const { players, notes, method } = diagnosis;
  const cards = el("div", { class: "stack" });

  /** @param {string | null} name */
  function show(name) {
    const player = players.find((it) => it.name === name) ?? players[0];
    fill(cards, playerCards(player, diagnosis, link));
  }

  const names = players.map((player) => player.name);
  const chooser = select(names, shown, (name) => {
    show(name);
    onShow(name);
  });
  show(shown);
  const heading = el(
    "section",
    { class: "card" },
    el("h2", { class: "title" }, `Analysis of ${names.join(" against ")}`),
    names.length > 1 && field("Player", chooser),
    notes.map((note) => aside(note)),
  );
  return el("div", { class: "stack diagnosis" }, heading, cards, aside(method));
}
