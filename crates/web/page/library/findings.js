// What the reviews of many games say together.

import { el } from "../dom.js";
import { startPractice } from "../practice/handover.js";
import { studyRoute } from "../routes.js";
import { aside, button, card, row, table } from "../widgets.js";
import { capital, counted } from "../words.js";

/**
 * @param {number} loss
 * @param {number} count
 */
const mean = (loss, count) => (loss / Math.max(count, 1)).toFixed(1);

/**
 * @param {Profile} game
 * @param {RepeatedMistake} mistake
 * @param {string} unit
 */
function repeatedItem(game, mistake, unit) {
  const { opening, moves, side, wrong, reached, played, better, loss, certainty } = mistake;
  const place = [`Move ${moves.length + 1}`, opening].filter(Boolean).join(", ");
  const names = played.map(({ move }) => move).join(" or ");
  return el(
    "li",
    {},
    el("a", { href: studyRoute(game.name, mistake) }, place),
    `: ${capital(side)} played ${names} in ${wrong} of ${counted(reached, "game")}. `,
    el("strong", {}, better),
    ` is better by ${mean(loss, wrong)} ${unit} (${certainty}).`,
  );
}

/**
 * @param {Profile} game
 * @param {ReviewSummary} summary
 */
export function findingCards(game, summary) {
  const { player, unit, games, wins, draws, losses, candidates } = summary;
  const phases = summary.phases.map(({ phase, moves, loss, mistakes }) => [
    capital(phase),
    mean(loss, games),
    (loss / Math.max(moves, 1)).toFixed(2),
    mistakes,
  ]);
  const openings = summary.openings.map((it) => [
    it.opening,
    capital(it.side),
    it.games,
    `${it.wins}–${it.draws}–${it.losses}`,
    mean(it.loss, it.games),
  ]);
  const repeated = summary.repeated_mistakes.map((mistake) => repeatedItem(game, mistake, unit));
  const label = `The mistakes of ${player ?? "both sides"}`;
  const practise = () => startPractice(game, { kind: "mistake", label, candidates });
  return [
    card(
      "Loss by phase",
      el(
        "p",
        {},
        `${player ?? game.sides[0]} won ${wins}, drew ${draws} and lost ${losses} of ${counted(games, "game")}.`,
      ),
      table(["Phase", "A game", "A move", "Mistakes"], phases),
      aside(`Losses are in ${unit}, against the best moves.`),
      candidates.length > 0 && row(button("Practise these mistakes", practise)),
    ),
    card(
      "Positions that go wrong again and again",
      repeated.length > 0
        ? el("ul", { class: "rules" }, repeated)
        : aside("No position went wrong in more than one game."),
    ),
    card("Results by opening", table(["Opening", "Side", "Games", "W–D–L", "Loss a game"], openings)),
  ];
}
