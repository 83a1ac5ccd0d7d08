//! Findings as reports show them, and which of them are worth showing.

use serde::{Serialize, Serializer};
use tetrarch_core::{BySide, Certainty, Finding, GameResult, Habit, Notes, Side, Topic};

use super::{DiagnosedGame, DiagnosisReport};

pub(super) const FORFEITS: Topic = Topic { name: "forfeits", title: "Forfeits" };
const FORFEITING: Habit = Habit {
    name: "forfeits",
    title: "forfeits games",
    advice: "A crash, an illegal action or a slow move loses at once. The replay has its log.",
};

/// A [`Finding`], with its game and its player.
#[derive(Clone, Serialize)]
pub struct ReportedFinding {
    /// The list that it belongs in.
    #[serde(skip)]
    pub kind: Topic,
    /// The number of its game.
    pub game: u64,
    /// From 1.
    #[serde(rename = "move")]
    pub turn: usize,
    side: String,
    player: String,
    #[serde(flatten)]
    details: Notes,
    last_chance: Option<usize>,
    #[serde(serialize_with = "habit_name")]
    pub(super) habit: Option<Habit>,
    /// In the game's unit.
    pub cost: f64,
    /// The name of its [`Certainty`].
    pub certainty: &'static str,
    /// What happened.
    pub text: String,
}

fn habit_name<S: Serializer>(habit: &Option<Habit>, serializer: S) -> Result<S::Ok, S::Error> {
    habit.map(|habit| habit.name).serialize(serializer)
}

/// Some of a player's findings of one kind.
#[derive(Serialize)]
pub struct FindingList<'a> {
    /// The kind's.
    pub title: &'static str,
    /// How many there are in all.
    pub count: usize,
    /// All of one game, in order, or the costliest of several.
    pub findings: Vec<&'a ReportedFinding>,
}

/// To the hundredth, which is as fine as any cost is known.
pub(super) fn rounded(number: f64) -> f64 {
    // Adding zero turns the empty sum, which is -0, into 0.
    (number * 100.0).round() / 100.0 + 0.0
}

/// The same in every game, so none reports it by itself.
pub(super) fn forfeit(
    result: &GameResult,
    sides: BySide<&str>,
    turn: usize,
    stake: f64,
) -> Option<Finding> {
    let fault = result.fault()?;
    let side = result.winner.map_or(Side::First, Side::other);
    Some(Finding {
        kind: FORFEITS,
        side,
        turn,
        last_chance: None,
        text: format!("{} {}", sides[side], fault.summary()),
        certainty: Certainty::Exact,
        habit: Some(FORFEITING),
        cost: stake,
        details: Notes::from_iter([("reason".to_owned(), result.reason().into())]),
    })
}

/// Moves all the findings out of those games.
pub(super) fn take(games: &mut [DiagnosedGame], sides: BySide<&str>) -> Vec<ReportedFinding> {
    let mut all = Vec::new();
    for DiagnosedGame { id, players, diagnosis, .. } in games {
        all.extend(std::mem::take(&mut diagnosis.findings).into_iter().map(|finding| {
            ReportedFinding {
                kind: finding.kind,
                game: *id,
                turn: finding.turn,
                side: sides[finding.side].to_lowercase(),
                player: players[finding.side].clone(),
                details: finding.details,
                last_chance: finding.last_chance,
                habit: finding.habit,
                cost: rounded(finding.cost),
                certainty: finding.certainty.name(),
                text: finding.text,
            }
        }));
    }
    all
}

pub(super) fn of_player<'a>(
    player: &str,
    findings: &'a [ReportedFinding],
) -> impl Iterator<Item = &'a ReportedFinding> {
    findings.iter().filter(move |finding| finding.player == player)
}

/// Among equals, the earliest come first.
pub(super) fn costliest(mut findings: Vec<&ReportedFinding>, most: usize) -> Vec<&ReportedFinding> {
    findings.sort_by(|left, right| right.cost.total_cmp(&left.cost));
    findings.truncate(most);
    findings
}

impl DiagnosisReport {
    /// A list for each kind that the player has. Of several games, each holds the `most` costliest.
    pub fn lists(&self, player: &str, most: usize) -> Vec<FindingList<'_>> {
        let list = |kind: Topic| {
            let all =
                Vec::from_iter(of_player(player, &self.findings).filter(|it| it.kind == kind));
            let count = all.len();
            let findings = if self.games.len() == 1 { all } else { costliest(all, most) };
            FindingList { title: kind.title, count, findings }
        };
        self.kinds().map(list).filter(|list| list.count > 0).collect()
    }
}
