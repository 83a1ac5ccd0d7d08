//! The spreadsheet of `--marks`: a row for each student, with the thresholds that the team reached.

use std::collections::HashMap;
use std::path::Path;

use tetrarch_arena::Standing;
use tetrarch_core::{Error, Result};
use tetrarch_tournament::{Goal, Threshold, Tournament, TournamentConfig};

use super::feedback::bundle_name;
use super::results::Results;
use super::updated_files::UpdatedFiles;
use crate::Table;

/// The file of marks, which is claimed for one run.
pub struct Marks(UpdatedFiles);

/// Whether an entry has reached a threshold against `staff`, and what it did, in words.
fn judge(line: &Standing, threshold: &Threshold, staff: &Standing) -> (bool, String) {
    let meeting = line.meetings.iter().find(|(opponent, _)| *opponent == staff.player);
    let [losses, draws, wins] = meeting.map(|(_, it)| it.results).unwrap_or_default();
    let games = wins + draws + losses;
    let (amount, achieved) = match threshold.goal {
        Goal::Wins(amount) => (amount, wins as f64),
        Goal::Score(amount) => (amount, wins as f64 + draws as f64 / 2.0),
        Goal::FinishAbove => {
            return (line.points > staff.points, format!("{} to {}", line.points, staff.points));
        }
    };
    (amount.is_reached(achieved, games), format!("{achieved} of {games}"))
}

impl Marks {
    /// Fails if the tournament has no thresholds, or the file is somebody else's.
    pub fn claim(path: &Path, config: &TournamentConfig, may_replace: bool) -> Result<Self> {
        if config.thresholds.is_empty() {
            let cause = "has no [[marks]] for --marks; each needs against, wins and mark, \
                as in against = \"staff\", wins = \"60%\", mark = 2";
            return Err(Error::input(cause).at(config.path.display()));
        }
        UpdatedFiles::claim(&[path.to_owned()], config, may_replace, Vec::new).map(Self)
    }

    /// Returns the name of the file. With no roster, each entry has a row, under its name.
    pub fn write(
        self,
        results: &Results,
        config: &TournamentConfig,
        tournament: &Tournament,
    ) -> Result<Vec<String>> {
        let lines = HashMap::<_, _>::from_iter(results.lines.iter().map(|it| (&*it.name, it)));
        let staff = Vec::from_iter(config.thresholds.iter().map(|it| lines[&*it.staff]));
        // Its forfeits would be everybody's wins.
        if let Some(broken) = staff.iter().find(|line| line.entrant.fault.is_some()) {
            let cause =
                format!("no marks are given while {}, of the staff, is broken", broken.name);
            return Err(Error::input(cause).at(config.path.display()));
        }
        let students = tournament.students().iter();
        let mut people = Vec::from_iter(students.map(|it| (&*it.id, &*it.name, lines[&*it.team])));
        if people.is_empty() {
            let ranked = results.lines.iter().filter(|line| line.rank.is_some());
            people.extend(ranked.map(|line| (&*line.name, "", line)));
        }
        let row = |(id, name, line): (&str, &str, &Standing)| {
            let mut mark = 0.0;
            let mut reached = Vec::new();
            for (threshold, staff) in config.thresholds.iter().zip(&staff) {
                let (is_reached, achieved) = judge(line, threshold, staff);
                let is_reached = is_reached && line.entrant.fault.is_none();
                mark += if is_reached { threshold.mark } else { 0.0 };
                reached.push(format!("{}: {achieved}", if is_reached { "yes" } else { "no" }));
            }
            let mut cells = vec![id.to_owned(), name.to_owned(), line.name.clone()];
            cells.push(((mark * 1e6_f64).round() / 1e6).to_string());
            cells.extend(reached);
            cells.extend([
                line.rank.map(|rank| rank.to_string()).unwrap_or_default(),
                line.points.to_string(),
                line.entrant.fault.clone().unwrap_or_else(|| "played".to_owned()),
                tournament.submission_of(&line.name),
                bundle_name(&line.name),
            ]);
            cells
        };
        let mut headings = Vec::from(["id", "name", "team", "mark"].map(String::from));
        headings.extend(config.thresholds.iter().map(ToString::to_string));
        headings.extend(["rank", "points", "status", "submission", "feedback"].map(String::from));
        self.0.write([Table::with_columns(&headings, people.into_iter().map(row)).csv()])
    }
}
