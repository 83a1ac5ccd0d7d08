//! The standings of each run of a tournament.

use serde::{Deserialize, Serialize};
use tetrarch_core::{Result, to_json};

use super::{Database, parsed};
use crate::Standing;

/// A line of a run's standings. It holds no text but its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptStanding {
    /// The entry's name.
    pub name: String,
    /// Staff have none.
    pub rank: Option<usize>,
    /// As that run counted them.
    pub points: f64,
    /// The games that it won, drew and lost.
    pub results: [u64; 3],
    /// Its rating, and half of that one's interval.
    pub rating: Option<[f64; 2]>,
}

impl KeptStanding {
    /// A line, under that name.
    pub fn new(line: &Standing, name: String) -> Self {
        let row = line.row();
        let results = [row.wins, row.draws, row.losses];
        let rating = row.rating.zip(row.rating_error).map(Into::into);
        Self { name, rank: row.rank, points: row.points, results, rating }
    }
}

/// A run that came to its end.
#[derive(Debug, Clone, PartialEq)]
pub struct KeptRun {
    /// From 1.
    pub number: i64,
    /// When, as `YYYY-MM-DD HH:MM UTC`.
    pub ended: String,
    /// In order.
    pub standings: Vec<KeptStanding>,
}

impl KeptRun {
    /// The line of the entry of that name, if it took part.
    pub fn line_of(&self, name: &str) -> Option<&KeptStanding> {
        self.standings.iter().find(|line| line.name == name)
    }
}

impl Database {
    /// Adds a run, unless it only repeats the last one, on the same day.
    pub fn keep_run(&self, standings: &[KeptStanding]) -> Result<()> {
        let insert = "INSERT INTO runs (standings) SELECT ?1 WHERE NOT EXISTS (
            SELECT * FROM runs WHERE id = (SELECT max(id) FROM runs)
                AND standings = ?1 AND date(ended, 'unixepoch') = date())";
        self.change(|change| change.execute(insert, [to_json(&standings).to_string()]).map(drop))
    }

    /// Its tournament's runs, the first one first.
    pub fn runs(&self) -> Result<Vec<KeptRun>> {
        self.attempt(|connection| {
            if !connection.table_exists(None, "runs")? {
                return Ok(Vec::new());
            }
            let mut select = connection.prepare(
                "SELECT id, strftime('%Y-%m-%d %H:%M UTC', ended, 'unixepoch'), standings
                FROM runs ORDER BY id",
            )?;
            let runs = select.query_map([], |row| {
                Ok(KeptRun { number: row.get(0)?, ended: row.get(1)?, standings: parsed(row, 2)? })
            });
            runs?.collect()
        })
    }
}
