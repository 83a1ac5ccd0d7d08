//! A tournament's results as tables.

use std::collections::BTreeMap;

use serde::Serialize;
use tetrarch_arena::{Database, GameHeader, GameIndex, HeadToHead, Scoring, Standing, Standings};
use tetrarch_core::text::counted;
use tetrarch_core::{Reason, Result, Rulebook, Side};
use tetrarch_tournament::TournamentConfig;

use crate::{Facts, Table};

const STANDINGS_COLUMNS: [&str; 13] = [
    "rank",
    "name",
    "points",
    "games",
    "wins",
    "draws",
    "losses",
    "byes",
    "faults",
    "rating",
    "rating_error",
    "staff",
    "broken",
];
const CROSS_COLUMNS: [&str; 7] =
    ["name", "opponent", "points", "wins", "draws", "losses", "faults"];
const FAULTS_COLUMNS: [&str; 5] = ["name", "fault", "games", "example_game", "example"];

/// A spreadsheet: its name, its columns, and its rows.
pub(super) type Sheet = (&'static str, &'static [&'static str], fn(&Results) -> Table);

pub(super) const SHEETS: [Sheet; 3] = [
    ("standings", &STANDINGS_COLUMNS, Results::standings_sheet),
    ("cross", &CROSS_COLUMNS, Results::cross_sheet),
    ("faults", &FAULTS_COLUMNS, |results| {
        Table::with_columns(&FAULTS_COLUMNS, results.fault_rows())
    }),
];

/// One player's faults of one kind.
pub(super) struct Faults {
    /// Its place in the standings.
    pub line: usize,
    pub kind: &'static str,
    count: u64,
    /// The number of one such game, unless it is broken.
    pub game: Option<i64>,
    pub example: String,
}

/// A meeting of a knockout.
#[derive(Debug, Serialize)]
pub struct KnockoutRow<'a> {
    round_of: u32,
    winner: &'a str,
    loser: &'a str,
    /// The winner's, and the loser's.
    points: [f64; 2],
}

/// A tournament's games and standings.
pub struct Results {
    /// Its games.
    pub game_index: GameIndex,
    /// Its standings.
    pub lines: Vec<Standing>,
    /// The place in the standings of each of the index's players.
    pub(super) places: Vec<usize>,
    pub(super) faults: Vec<Faults>,
    /// Those of its knockout, which are not in the index.
    pub(super) knockout_games: Vec<GameHeader>,
}

/// Its wins, draws, losses and faults.
pub(super) fn counts(meeting: &HeadToHead) -> [String; 4] {
    let [losses, draws, wins] = meeting.results;
    [wins, draws, losses, meeting.faults].map(|count| count.to_string())
}

fn rank(line: &Standing) -> String {
    line.rank.map_or("staff".to_owned(), |rank| rank.to_string())
}

impl Results {
    /// Those of a database.
    pub fn read(database: &Database) -> Result<Self> {
        let mut game_index = GameIndex::default();
        database.extend_index(&mut game_index, u32::MAX)?;
        let Standings(lines) = Standings::of(&game_index);
        let mut places = vec![0; lines.len()];
        (0..).zip(&lines).for_each(|(place, line)| places[line.player] = place);

        let mut kinds = BTreeMap::<_, (u64, i64)>::new();
        for game in game_index.games.iter().filter(|game| game.has_fault()) {
            for side in Side::BOTH.into_iter().filter(|&side| game.half_points(side) == Some(0)) {
                let line = places[game.players[side.index()]];
                let kind = game
                    .forfeit
                    .filter(|_| lines[line].entrant.fault.is_none())
                    .map_or("broken", Reason::name);
                kinds.entry((line, kind)).or_insert((0, game.id)).0 += 1;
            }
        }
        let mut faults = Vec::new();
        for ((line, kind), (count, id)) in kinds {
            let broken = lines[line].entrant.fault.clone();
            let game = broken.is_none().then_some(id);
            let mut example = broken.unwrap_or_default();
            if let Some(id) = game
                && let Some(game) = database.game_numbered(id)?
            {
                example.extend(game.result.forfeit.map(|fault| fault.summary()));
            }
            faults.push(Faults { line, kind, count, game, example });
        }
        let mut knockout_games = Vec::new();
        for tie in &game_index.knockout {
            for &(id, first) in &tie.games {
                knockout_games.extend(database.game_numbered(id)?.map(|game| GameHeader {
                    id,
                    players: [tie.players[first], tie.players[1 - first]],
                    seed: Some(game.seed),
                    outcome: game.result.outcome(),
                    forfeit: game.result.forfeit_reason(),
                }));
            }
        }
        Ok(Self { game_index, lines, places, faults, knockout_games })
    }

    /// Those of its rounds, and then those of its knockout.
    pub fn games(&self) -> impl Iterator<Item = &GameHeader> {
        self.game_index.games.iter().chain(&self.knockout_games)
    }

    /// The same for each of the index's players.
    pub(super) fn games_by_player(&self) -> Vec<Vec<&GameHeader>> {
        let mut games = vec![Vec::new(); self.lines.len()];
        for game in self.games() {
            game.players.iter().for_each(|&player| games[player].push(game));
        }
        games
    }

    pub(super) fn points(&self, meeting: &HeadToHead) -> String {
        self.game_index.scoring.points(meeting, 0).to_string()
    }

    /// The winner of its knockout, once the final has been played.
    pub fn champion(&self) -> Option<&str> {
        let last = self.game_index.knockout.last().filter(|tie| tie.round_of == 2)?;
        Some(&self.game_index.players[last.players[last.winner]])
    }

    /// The meetings of its knockout, round by round.
    pub fn knockout(&self) -> impl Iterator<Item = KnockoutRow<'_>> {
        self.game_index.knockout.iter().map(|tie| {
            let order = [tie.winner, 1 - tie.winner];
            let [winner, loser] = order.map(|it| &*self.game_index.players[tie.players[it]]);
            KnockoutRow {
                round_of: tie.round_of,
                winner,
                loser,
                points: order.map(|it| tie.points[it]),
            }
        })
    }

    /// The same as a table.
    pub fn knockout_table(&self) -> Table {
        let row = |KnockoutRow { round_of, winner, loser, points: [won, lost] }| {
            let round = match round_of {
                2 => "final".to_owned(),
                4 => "semi-final".to_owned(),
                8 => "quarter-final".to_owned(),
                places => format!("last {places}"),
            };
            [round, winner.to_owned(), loser.to_owned(), format!("{won} to {lost}")]
        };
        Table::new(["round", "winner", "loser", "points"], self.knockout().map(row))
    }

    /// What was played.
    pub fn facts(
        &self,
        config: &TournamentConfig,
        rulebook: &dyn Rulebook,
        games_per_pair: u32,
    ) -> Facts {
        let entries = self.lines.len();
        let games = counted(self.games().count() as u64, "game");
        let mut facts = vec![
            ("game", format!("{}, {} rules", rulebook.title(), rulebook.rules())),
            (
                "format",
                format!(
                    "{} of {entries}, {} a pair",
                    config.format.name(),
                    counted(games_per_pair.into(), "game")
                ),
            ),
            ("played", games),
        ];
        facts.extend(config.limit.map(|limit| ("limit", limit.to_string())));
        if self.game_index.scoring != Scoring::default() {
            facts.extend(["points", "ties"].into_iter().zip(self.game_index.scoring.in_words()));
        }
        Facts(facts)
    }

    /// The table of points.
    pub fn standings(&self) -> Table {
        let has_byes = self.lines.iter().any(|line| line.entrant.byes > 0);
        let row = |line: &Standing| {
            let rating = line
                .rating
                .map(|it| [format!("{:+}", it.value.round() + 0.0), format!("{:.0}", it.error)]);
            let cells = [rank(line), line.name.clone(), line.points.to_string()]
                .into_iter()
                .chain(counts(&line.total));
            cells
                .chain(rating.unwrap_or_default())
                .chain(has_byes.then(|| line.entrant.byes.to_string()))
                .collect()
        };
        let headings =
            ["rank", "name", "points", "won", "drawn", "lost", "faults", "rating", "±", "byes"];
        Table::with_columns(
            &headings[..headings.len() - usize::from(!has_byes)],
            self.lines.iter().map(row),
        )
    }

    /// The points that each row took from each column.
    pub fn grid(&self) -> Table {
        let numbers = (1..=self.lines.len()).map(|number| number.to_string());
        let headings = Vec::from_iter(["#", "name"].map(String::from).into_iter().chain(numbers));
        let row = |(place, line): (usize, &Standing)| {
            let mut cells = vec![String::new(); headings.len()];
            cells[0] = (place + 1).to_string();
            cells[1] = line.name.clone();
            cells[2 + place] = "·".to_owned();
            line.meetings
                .iter()
                .for_each(|(opponent, it)| cells[2 + self.places[*opponent]] = self.points(it));
            cells
        };
        Table::with_columns(&headings, self.lines.iter().enumerate().map(row))
    }

    /// Each entry's faults, by kind.
    pub fn fault_table(&self) -> Table {
        Table::with_columns(
            &["name", "fault", "games", "as in game", "what it did"],
            self.fault_rows(),
        )
    }

    fn fault_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.faults.iter().map(|faults| {
            let name = self.lines[faults.line].name.clone();
            let game = faults.game.map(|id| id.to_string());
            vec![
                name,
                faults.kind.to_owned(),
                faults.count.to_string(),
                game.unwrap_or_default(),
                faults.example.clone(),
            ]
        })
    }

    fn standings_sheet(&self) -> Table {
        let row = |line: &Standing| {
            let row = line.row();
            // A whole number keeps its point, as in JSON.
            let decimal =
                |number: Option<f64>| number.map(|it| format!("{it:?}")).unwrap_or_default();
            [
                row.rank.map(|rank| rank.to_string()).unwrap_or_default(),
                row.name.to_owned(),
                decimal(Some(row.points)),
                row.games.to_string(),
                row.wins.to_string(),
                row.draws.to_string(),
                row.losses.to_string(),
                row.byes.to_string(),
                row.faults.to_string(),
                decimal(row.rating),
                decimal(row.rating_error),
                row.staff.to_string(),
                row.broken.unwrap_or_default().to_owned(),
            ]
        };
        Table::new(STANDINGS_COLUMNS, self.lines.iter().map(row))
    }

    /// A row for each meeting, so that it grows with the games and not with the entries squared.
    fn cross_sheet(&self) -> Table {
        let rows = self.lines.iter().flat_map(|line| {
            line.meetings.iter().map(|(opponent, meeting)| {
                let names = [
                    line.name.clone(),
                    self.game_index.players[*opponent].clone(),
                    self.points(meeting),
                ];
                names.into_iter().chain(counts(meeting)).collect()
            })
        });
        Table::with_columns(&CROSS_COLUMNS, rows)
    }
}
