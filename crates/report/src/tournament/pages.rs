//! The pages of a tournament's site: the standings, and one for each entry.

use std::collections::HashMap;

use maud::html;
use tetrarch_arena::{GameHeader, Standing};
use tetrarch_core::text::counted;
use tetrarch_core::{Rulebook, Side};

use super::results::{Results, SHEETS, counts, points};
use crate::{Bar, Facts, Page, Plot, Table};

/// A larger field has its cross-table only as a spreadsheet, and on each entry's page.
const MAX_GRID: usize = 200;
const MAX_BARS: usize = 40;
const RATINGS: &str = "A win is one point, and a draw a half. Ratings are in Elo, where the average is 0, \
    and ± gives the 95% interval.";

/// The name of an entry's files, which stays the same from run to run, and is safe anywhere.
pub(super) fn slug(name: &str) -> String {
    let plain = name
        .chars()
        .take(40)
        .map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { '_' });
    format!("{}-{:08x}", String::from_iter(plain), crc32fast::hash(name.as_bytes()))
}

fn in_points(line: &Standing) -> String {
    format!("{} point{}", line.points(), if line.points() == 1.0 { "" } else { "s" })
}

pub(super) struct Pages<'a> {
    pub results: &'a Results,
    pub rulebook: &'a dyn Rulebook,
    /// The name of each game's replay, by its number.
    pub replays: &'a HashMap<i64, String>,
}

impl Pages<'_> {
    fn title(&self) -> &str {
        self.results.game_index.title().unwrap_or_default()
    }

    fn replay_link(&self, game: i64) -> Option<String> {
        self.replays.get(&game).map(|name| format!("replay.html#{name}"))
    }

    pub fn index(&self, facts: &Facts) -> String {
        let results = self.results;
        let lines = &self.results.lines;
        let leaders = Vec::from_iter(lines.iter().filter(|line| line.rank == Some(1)));
        let verdict = match leaders[..] {
            [leader] => format!("{} leads, with {}.", leader.name, in_points(leader)),
            _ => format!("{} entries share the lead.", leaders.len()),
        };
        let mut page = Page::new(self.rulebook.title(), self.title().to_owned(), &verdict, facts);
        let link = |line: usize| format!("entries/{}.html", slug(&lines[line].name));
        let with_names = |mut table: Table| {
            table.links.extend((0..lines.len()).map(|line| ([line, 1], link(line))));
            table
        };
        page.section("Standings", RATINGS, with_names(results.standings()));

        let bar = |line: &Standing| {
            let label = line.name.clone();
            let rating = line.rating?;
            Some(Bar {
                label,
                value: rating.value,
                interval: Some([-1.0, 1.0].map(|it| rating.value + it * rating.error)),
            })
        };
        let bars = Vec::from_iter(lines.iter().filter_map(bar).take(MAX_BARS));
        let heading = if lines.len() > MAX_BARS { "The leaders' ratings" } else { "Ratings" };
        page.plots(heading, "", (!bars.is_empty()).then(|| Plot::bars("Elo", &bars)));
        if lines.len() <= MAX_GRID {
            let remark = "The points that each row took from each column.";
            page.section("Cross-table", remark, html! { .cross { (with_names(results.grid())) } });
        }
        let mut faults = results.fault_table();
        for (row, kind) in results.faults.iter().enumerate() {
            faults.links.insert([row, 0], link(kind.line));
            faults.links.extend(
                kind.game.and_then(|game| self.replay_link(game)).map(|link| ([row, 3], link)),
            );
        }
        if !faults.is_empty() {
            page.section(
                "Faults",
                "A broken entry has failed its check, and forfeits every game.",
                faults,
            );
        }
        let sheets = html! { ul { @for (name, ..) in SHEETS { li { a href={ (name) ".csv" } { (name) ".csv" } } } } };
        page.section("Spreadsheets", "", sheets);
        page.finish()
    }

    /// `games` are its own.
    pub fn entry(&self, line: &Standing, games: &[&GameHeader], has_log: bool) -> String {
        let names = &self.results.game_index.players;
        let [losses, draws, wins] = line.total.results;
        let verdict = match (&line.entrant.fault, line.rank) {
            (Some(fault), _) => format!("It is broken, and forfeits its games: it {fault}"),
            (None, Some(rank)) => format!("Rank {rank}, with {}.", in_points(line)),
            (None, None) => "It plays for the staff, and is not ranked.".to_owned(),
        };
        let mut facts = vec![("games", format!("{wins} won, {draws} drawn, {losses} lost"))];
        facts.extend(
            line.rating.map(|it| ("rating", format!("{:+.0} ± {:.0}", it.value, it.error))),
        );
        facts.extend((line.entrant.byes > 0).then(|| ("byes", counted(line.entrant.byes, "game"))));
        let mut page = Page::new(self.title(), line.name.clone(), &verdict, &Facts(facts));
        let links = html! {
            ul {
                li { a href="../index.html" { "The standings" } }
                @if has_log { li { a href={ "../logs/" (slug(&line.name)) ".txt" } { "What it printed, game by game" } } }
            }
            @if !line.entrant.errors.is_empty() { pre { (line.entrant.errors) } }
        };
        page.section("More", "", links);

        let mut meetings = line.meetings.clone();
        meetings.sort_by_key(|&(opponent, _)| self.results.places[opponent]);
        let rows = meetings.iter().map(|(opponent, it)| {
            [names[*opponent].clone(), points(it)].into_iter().chain(counts(it)).collect()
        });
        let mut table =
            Table::with_columns(&["opponent", "points", "won", "drawn", "lost", "faults"], rows);
        table.links.extend(
            (0..).zip(&meetings).map(|(row, &(it, _))| ([row, 0], slug(&names[it]) + ".html")),
        );
        page.section("Opponents", "", table);

        let row = |game: &&GameHeader| {
            let side = Side::BOTH[usize::from(game.players[1] == line.player)];
            let lead = game
                .outcome
                .map(|it| it.score_for(side))
                .filter(|it| game.forfeit.is_none() && !it.is_decisive());
            [
                format!("Game {}", game.id),
                names[game.players[side.other().index()]].clone(),
                self.rulebook.side_name(side).to_owned(),
                ["lost", "drew", "won"][game.half_points(side).unwrap_or(1)].to_owned(),
                lead.map(|lead| format!("{:+}", lead.units() + 0.0)).unwrap_or_default(),
                game.forfeit.map(|reason| reason.name().to_owned()).unwrap_or_default(),
            ]
        };
        let mut table = Table::new(
            ["replay", "opponent", "side", "result", "score", "forfeit"],
            games.iter().map(row),
        );
        let link = |(row, game): (usize, &&GameHeader)| {
            Some(([row, 0], format!("../{}", self.replay_link(game.id)?)))
        };
        table.links.extend(games.iter().enumerate().filter_map(link));
        page.section("Games", "", table);
        page.finish()
    }
}
