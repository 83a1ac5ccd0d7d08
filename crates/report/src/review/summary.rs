//! Many reviews together, as text and as a page.

use maud::html;
use tetrarch_app::{
    GameEntry, OpeningResult, PhaseLoss, RepeatedMistake, ResultCounts, ReviewSummary,
};
use tetrarch_core::text::counted;
use tetrarch_core::{Result, Side};

use super::page::{diagram_after, figure};
use crate::svg::Marks;
use crate::{Facts, Page, Table};

/// The rows of a table in a terminal.
const SHOWN_ROWS: usize = 12;
const MAX_BOARDS: usize = 24;
const NO_REPEATS: &str = "No position went wrong in more than one game.";

/// What many reviews say together.
pub struct SummaryReport<'a> {
    /// Their game.
    pub game: &'a GameEntry,
    /// The findings.
    pub summary: &'a ReviewSummary,
}

fn mean(loss: f64, count: u64) -> String {
    format!("{:.2}", loss / count.max(1) as f64)
}

fn played(mistake: &RepeatedMistake) -> String {
    let counts = mistake.played.iter().map(|it| format!("{} ({})", it.r#move, it.games));
    Vec::from_iter(counts).join(", ")
}

impl SummaryReport<'_> {
    fn facts(&self) -> Facts {
        let ReviewSummary { player, unit, results, openings, .. } = self.summary;
        let ResultCounts { games, wins, draws, losses } = *results;
        let first = self.game.profile().sides[Side::First];
        let has_first = openings.iter().any(|it| it.side.eq_ignore_ascii_case(first));
        let side = self.game.profile().sides[if has_first { Side::First } else { Side::Second }];
        let who = player.as_deref().unwrap_or(side);
        Facts(vec![
            ("games", format!("{games}: {wins} won, {draws} drawn and {losses} lost by {who}")),
            ("losses", format!("in {unit}, against the best moves")),
        ])
    }

    fn verdict(&self) -> String {
        let ReviewSummary { player, unit, results, phases, .. } = self.summary;
        let worst = phases.iter().max_by(|left, right| left.loss.total_cmp(&right.loss));
        let Some(worst) = worst.filter(|phase| phase.loss > 0.0) else {
            return "No move lost anything.".to_owned();
        };
        let who = player.as_ref().map_or("The players lose".into(), |name| format!("{name} loses"));
        let loss = mean(worst.loss, results.games);
        format!("{who} most in the {}: {loss} {unit} a game.", worst.phase)
    }

    fn phases(&self) -> Table {
        let row = |it: &PhaseLoss| {
            let [from, moves, mistakes] =
                [it.from_ply as u64, it.moves, it.mistakes].map(|it| it.to_string());
            let [a_move, a_game] = [it.moves, self.summary.results.games].map(|n| mean(it.loss, n));
            [it.phase.to_owned(), from, moves, a_move, a_game, mistakes]
        };
        let headings = ["phase", "from ply", "moves", "loss a move", "loss a game", "mistakes"];
        Table::new(headings, self.summary.phases.iter().map(row))
    }

    fn openings(&self, most: usize) -> Table {
        let row = |it: &OpeningResult| {
            let ResultCounts { games, wins, draws, losses } = it.results;
            let loss = mean(it.loss, games);
            let [games, wins, draws, losses] =
                [games, wins, draws, losses].map(|it| it.to_string());
            [it.opening.clone(), it.side.clone(), games, wins, draws, losses, loss]
        };
        let headings = ["opening", "side", "games", "wins", "draws", "losses", "loss a game"];
        Table::new(headings, self.summary.openings.iter().take(most).map(row))
    }

    fn repeated(&self, most: usize) -> Result<Table> {
        let row = |it: &RepeatedMistake| {
            let moves = it.line.state(self.game)?.transcript().unwrap_or_default();
            let place = match it.opening {
                _ if it.line.moves.is_empty() => it.position.clone(),
                Some(name) => format!("{moves} ({name})"),
                None => moves,
            };
            let wrong = format!("{} of {}", it.wrong, it.reached);
            let loss = mean(it.loss, it.wrong);
            Ok([
                wrong,
                it.side.clone(),
                played(it),
                it.better.clone(),
                loss,
                it.certainty.into(),
                place,
            ])
        };
        let rows = self.summary.repeated_mistakes.iter().take(most).map(row);
        let headings = ["wrong in", "side", "played", "better", "loss", "", "after"];
        Ok(Table::new(headings, rows.collect::<Result<Vec<_>>>()?))
    }

    /// For the terminal.
    pub fn text(&self) -> Result<String> {
        let more = |all: usize, noun| match all.saturating_sub(SHOWN_ROWS) {
            0 => String::new(),
            rest => format!("--html and --json have {} more.\n", counted(rest as u64, noun)),
        };
        let ReviewSummary { openings, repeated_mistakes, .. } = self.summary;
        let repeated = match self.repeated(SHOWN_ROWS)? {
            table if table.is_empty() => format!("{NO_REPEATS}\n"),
            table => format!("Positions that go wrong again and again:\n{table}"),
        };
        Ok(format!(
            "{}\n{}\n{}{}\n{repeated}{}\n{}",
            self.facts(),
            self.phases(),
            self.openings(SHOWN_ROWS),
            more(openings.len(), "opening"),
            more(repeated_mistakes.len(), "position"),
            crate::sanitize(&self.verdict())
        ))
    }

    /// A page, with a board for each repeated mistake.
    pub fn page(&self) -> Result<String> {
        let ReviewSummary { player, results, repeated_mistakes, .. } = self.summary;
        let games = counted(results.games, "game");
        let title = player.as_ref().map_or(games.clone(), |name| format!("{games} of {name}"));
        let mut page = Page::new(self.game.profile().title, title, &self.verdict(), &self.facts());
        page.section("Loss by phase", "", self.phases());
        let mut figures = Vec::new();
        for mistake in repeated_mistakes.iter().take(MAX_BOARDS) {
            let state = &*mistake.line.state(self.game)?;
            let marks = Marks {
                played: mistake.played.first().and_then(|it| diagram_after(state, &it.r#move)),
                better: diagram_after(state, &mistake.better),
            };
            let caption = html! {
                "Move " (mistake.line.moves.len() + 1) @if let Some(name) = mistake.opening { ", " (name) }
                ": " (played(mistake)) " in " (counted(mistake.reached, "game")) ". Better: " b { (mistake.better) }
            };
            figures.push(figure(state, &marks, caption));
        }
        let heading = "Positions that go wrong again and again";
        if figures.is_empty() {
            page.section(heading, NO_REPEATS, "");
        } else {
            let legend = "A cross marks the commonest mistake, and a ring the better move.";
            let table = self.repeated(usize::MAX)?;
            page.section(
                heading,
                legend,
                html! { .plots.boards { @for it in figures { (it) } } (table) },
            );
        }
        page.section("Results by opening", "", self.openings(usize::MAX));
        Ok(page.finish())
    }
}
