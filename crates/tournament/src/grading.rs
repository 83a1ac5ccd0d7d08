//! The keys that say what results are worth: points, tie-breaks, and the thresholds for marks.

use std::fmt;

use tetrarch_arena::{Scoring, TieBreak};
use tetrarch_core::{Error, Result, quoted, suggestion};

use crate::TournamentFormat;
use crate::config::Listed;
use crate::keys::Keys;

const MAX_POINTS: f64 = 1000.0;

/// How much of a meeting is needed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    /// So many games.
    Games(u32),
    /// This share of its games, from 0 to 1.
    Share(f64),
}

/// What an entry must do against a member of the staff.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    /// Win this much.
    Wins(Amount),
    /// The same, where a draw counts as half a win.
    Score(Amount),
    /// End with more points in the standings.
    FinishAbove,
}

/// One of `[[marks]]`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Threshold {
    /// The name of a member of the staff.
    pub staff: String,
    /// What it takes.
    pub goal: Goal,
    /// What is added to the mark of an entry that does that.
    pub mark: f64,
}

impl Amount {
    fn parse(text: &str) -> Result<Self> {
        let share = match text.strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(|it: f64| it / 100.0),
            None => match text.parse() {
                Ok(games) => return Ok(Self::Games(games)),
                Err(_) => text.parse(),
            },
        };
        share.ok().filter(|it| (0.0..=1.0).contains(it)).map(Self::Share).ok_or_else(|| {
            let text = quoted(text);
            Error::input(format!(
                "expected a share such as \"60%\", or a number of games, not {text}"
            ))
        })
    }

    /// Whether `achieved` of so many games is enough.
    pub fn is_reached(self, achieved: f64, games: u64) -> bool {
        const ROUNDING: f64 = 1e-9;
        match self {
            Self::Games(needed) => achieved >= needed.into(),
            Self::Share(share) => achieved + ROUNDING >= share * games as f64,
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Games(games) => write!(f, "{games}"),
            Self::Share(share) => write!(f, "{}%", (share * 1e4).round() / 100.0),
        }
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.goal {
            Goal::Wins(amount) => write!(f, "wins {amount} against {}", self.staff),
            Goal::Score(amount) => write!(f, "scores {amount} against {}", self.staff),
            Goal::FinishAbove => write!(f, "finishes above {}", self.staff),
        }
    }
}

fn parse_points(text: &str) -> Result<f64> {
    let points = text.trim().parse().ok().filter(|it| (0.0..=MAX_POINTS).contains(it));
    points.ok_or_else(|| {
        Error::input(format!("expected a number from 0 to {MAX_POINTS}, not {}", quoted(text)))
    })
}

/// A list may also be written as one text, with commas.
fn items(values: &[String]) -> impl Iterator<Item = &str> {
    values.iter().flat_map(|value| value.split(','))
}

pub(crate) fn scoring(keys: &mut Keys) -> Result<Scoring> {
    let scoring = keys.parsed_list("points", |values| {
        match items(values).map(parse_points).collect::<Result<Vec<_>>>()?[..] {
            [win, draw, loss] if win > loss && (loss..=win).contains(&draw) => {
                Ok(Scoring::new([win, draw, loss]))
            }
            _ => Err(Error::input("give those for a win, a draw and a loss, as in [3, 1, 0]")),
        }
    })?;
    let tie_break = |text: &str| {
        let name = text.trim().to_lowercase().replace([' ', '_'], "-");
        TieBreak::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| {
            let names = TieBreak::ALL.map(TieBreak::name).join(", ");
            Error::input(format!("expected some of {names}, not {}", quoted(text)))
        })
    };
    let tie_breaks = keys.parsed_list("tie_breaks", |it| items(it).map(tie_break).collect())?;
    let mut scoring = scoring.unwrap_or_default();
    scoring.tie_breaks = tie_breaks.unwrap_or_default();
    Ok(scoring)
}

pub(crate) fn threshold(
    mut keys: Keys,
    outer: &[&str],
    listed: &[Listed],
    format: TournamentFormat,
) -> Result<Threshold> {
    let staff = Vec::from_iter(listed.iter().filter(|it| it.is_staff).map(|it| it.name.as_str()));
    let member = |name: &str| {
        let found = staff.iter().find(|known| known.to_lowercase() == name.to_lowercase());
        found.map(|name| (*name).to_owned()).ok_or_else(|| {
            let help = suggestion(name, &staff).map(|it| format!("; {it}")).unwrap_or_default();
            Error::input(format!("no player with staff = true is named {}{help}", quoted(name)))
        })
    };
    let against = keys.parsed("against", member)?;
    let above = keys.parsed("above", member)?;
    let wins = keys.parsed("wins", Amount::parse)?;
    let score = keys.parsed("score", Amount::parse)?;
    let mark = keys.parsed("mark", parse_points)?;
    keys.finish(outer, "marks")?;
    let refuse = |cause: &str| Err(Error::input(format!("line {}: {cause}", keys.line)));
    let (staff, goal) = match (against, wins, score, above) {
        (Some(staff), Some(amount), None, None) => (staff, Goal::Wins(amount)),
        (Some(staff), None, Some(amount), None) => (staff, Goal::Score(amount)),
        (None, None, None, Some(staff)) => (staff, Goal::FinishAbove),
        _ => return refuse("give against with either wins or score, or else give above"),
    };
    match (mark, goal, format) {
        (None, ..) => refuse("a threshold needs its mark, such as mark = 2"),
        (_, Goal::FinishAbove, TournamentFormat::Gauntlet) => {
            refuse("in a gauntlet the staff play more games than others; use against")
        }
        (_, Goal::Wins(_) | Goal::Score(_), TournamentFormat::Swiss) => {
            refuse("in a Swiss tournament not everyone meets the staff; use above")
        }
        (Some(mark), ..) => Ok(Threshold { staff, goal, mark }),
    }
}
