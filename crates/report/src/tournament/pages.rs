//! The pages of a tournament's site: the standings, and one for each entry.

use std::collections::HashMap;

use maud::html;
use tetrarch_arena::{GameHeader, KeptRun, Standing};
use tetrarch_core::text::counted;
use tetrarch_core::{Rulebook, Side};

use super::history;
use super::results::{Results, SHEETS, counts};
use crate::{Bar, Facts, Page, Plot, Table};

/// A larger field has its cross-table only as a spreadsheet, and on each entry's page.
const MAX_GRID: usize = 200;
const MAX_BARS: usize = 40;
pub(super) const GAME_COLUMNS: [&str; 6] =
    ["replay", "opponent", "side", "result", "score", "forfeit"];
const RATINGS: &str = "Ratings are in Elo, where the average is 0, and ± gives the 95% interval.";
const KNOCKOUT: &str =
    "Between equal points the score difference decides, and then the higher seed.";

/// The name of an entry's files, which stays the same from run to run, and is safe anywhere.
pub(super) fn slug(name: &str) -> String {
    let plain = name
        .chars()
        .take(40)
        .map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { '_' });
    format!("{}-{:08x}", String::from_iter(plain), crc32fast::hash(name.as_bytes()))
}

pub(super) fn side_of(player: usize, game: &GameHeader) -> Side {
    Side::BOTH[usize::from(game.players[1] == player)]
}

fn in_points(line: &Standing) -> String {
    format!("{} point{}", line.points, if line.points == 1.0 { "" } else { "s" })
}

pub(super) struct Pages<'a> {
    pub results: &'a Results,
    pub rulebook: &'a dyn Rulebook,
    /// The name of each game's replay, by its number.
    pub replays: &'a HashMap<i64, String>,
    pub runs: &'a [KeptRun],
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
        let verdict = match (results.champion(), &leaders[..]) {
            (Some(champion), _) => format!("{champion} wins the knockout."),
            (None, [leader]) => format!("{} leads, with {}.", leader.name, in_points(leader)),
            _ => format!("{} entries share the lead.", leaders.len()),
        };
        let mut page = Page::new(self.rulebook.title(), self.title().to_owned(), &verdict, facts);
        let link = |line: usize| format!("entries/{}.html", slug(&lines[line].name));
        let with_names = |mut table: Table| {
            table.links.extend((0..lines.len()).map(|line| ([line, 1], link(line))));
            table
        };
        let mut knockout = results.knockout_table();
        for (row, tie) in results.game_index.knockout.iter().enumerate() {
            for (column, player) in [(1, tie.winner), (2, 1 - tie.winner)] {
                knockout.links.insert([row, column], link(results.places[tie.players[player]]));
            }
        }
        if !knockout.is_empty() {
            page.section("Knockout", KNOCKOUT, knockout);
        }
        let remark = format!("{} {RATINGS}", results.game_index.scoring);
        page.section("Standings", &remark, with_names(results.standings()));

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
        history::add_runs(&mut page, self.runs);
        let sheets = html! { ul { @for (name, ..) in SHEETS { li { a href={ (name) ".csv" } { (name) ".csv" } } } } };
        page.section("Spreadsheets", "", sheets);
        page.finish()
    }

    /// The top of an entry's page, with `more` facts.
    pub fn entry_heading(&self, line: &Standing, more: Vec<(&'static str, String)>) -> Page {
        let [losses, draws, wins] = line.total.results;
        let verdict = match (&line.entrant.fault, line.rank) {
            (Some(fault), _) => format!("It forfeits its games: it {fault}"),
            (None, Some(rank)) => format!("Rank {rank}, with {}.", in_points(line)),
            (None, None) => "It plays for the staff, and is not ranked.".to_owned(),
        };
        let mut facts = vec![("games", format!("{wins} won, {draws} drawn, {losses} lost"))];
        facts.extend(
            line.rating.map(|it| ("rating", format!("{:+.0} ± {:.0}", it.value, it.error))),
        );
        facts.extend((line.entrant.byes > 0).then(|| ("byes", counted(line.entrant.byes, "game"))));
        facts.extend(more);
        Page::new(self.title(), line.name.clone(), &verdict, &Facts(facts))
    }

    /// An entry's results against each opponent, whose name links to its page.
    pub fn opponents(&self, line: &Standing) -> Table {
        let names = &self.results.game_index.players;
        let mut meetings = line.meetings.clone();
        meetings.sort_by_key(|&(opponent, _)| self.results.places[opponent]);
        let rows = meetings.iter().map(|(opponent, it)| {
            let cells = [names[*opponent].clone(), self.results.points(it)];
            cells.into_iter().chain(counts(it)).collect()
        });
        let mut table =
            Table::with_columns(&["opponent", "points", "won", "drawn", "lost", "faults"], rows);
        table.links.extend(
            (0..).zip(&meetings).map(|(row, &(it, _))| ([row, 0], slug(&names[it]) + ".html")),
        );
        table
    }

    /// A game as one of its players saw it, under the [`GAME_COLUMNS`].
    pub fn game_cells(&self, player: usize, game: &GameHeader) -> [String; 6] {
        let side = side_of(player, game);
        let lead = game
            .outcome
            .map(|it| it.score_for(side))
            .filter(|it| game.forfeit.is_none() && !it.is_decisive());
        let is_knockout = self.results.knockout_games.iter().any(|it| it.id == game.id);
        [
            format!("Game {}{}", game.id, if is_knockout { ", knockout" } else { "" }),
            self.results.game_index.players[game.players[side.other().index()]].clone(),
            self.rulebook.side_name(side).to_owned(),
            ["lost", "drew", "won"][game.half_points(side).unwrap_or(1)].to_owned(),
            lead.map(|lead| format!("{:+}", lead.units() + 0.0)).unwrap_or_default(),
            game.forfeit.map(|reason| reason.name().to_owned()).unwrap_or_default(),
        ]
    }

    /// `games` are its own.
    pub fn entry(&self, line: &Standing, games: &[&GameHeader], has_log: bool) -> String {
        let mut page = self.entry_heading(line, Vec::new());
        let links = html! {
            ul {
                li { a href="../index.html" { "The standings" } }
                @if has_log { li { a href={ "../logs/" (slug(&line.name)) ".txt" } { "What it printed, game by game" } } }
            }
            @if !line.entrant.errors.is_empty() { pre { (line.entrant.errors) } }
        };
        page.section("More", "", links);
        history::add_entry_history(&mut page, &line.name, self.runs, Some("../"));
        page.section("Opponents", "", self.opponents(line));

        let rows = games.iter().map(|game| self.game_cells(line.player, game));
        let mut table = Table::new(GAME_COLUMNS, rows);
        let link = |(row, game): (usize, &&GameHeader)| {
            Some(([row, 0], format!("../{}", self.replay_link(game.id)?)))
        };
        table.links.extend(games.iter().enumerate().filter_map(link));
        page.section("Games", "", table);
        page.finish()
    }
}
