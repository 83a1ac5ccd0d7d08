//! One player's results, its habits by what they cost, and its totals beside its opponents'.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tetrarch_arena::half_points;
use tetrarch_core::text::counted;
use tetrarch_core::{BySide, DiagnosisProfile, Habit, Side, Topic};

use super::findings::{ReportedFinding, costliest, of_player, rounded};
use super::heat_maps::{self, PooledHeatMap};
use super::{DiagnosedGame, sides_of};

const EXAMPLES: usize = 3;

/// All of a player's findings that show one habit.
#[derive(Serialize)]
pub struct HabitSummary {
    /// Its name, and what to do about it.
    #[serde(flatten)]
    pub habit: Habit,
    count: usize,
    games: usize,
    cost: f64,
    cost_per_game: f64,
    /// Those numbers in words.
    pub text: String,
    /// The costliest.
    pub examples: Vec<ReportedFinding>,
}

/// The mean of one count over a player's games.
#[derive(Serialize)]
pub struct Total {
    /// What is counted.
    #[serde(flatten)]
    pub topic: Topic,
    /// The player's.
    pub own: f64,
    /// Its opponents'.
    pub opponents: f64,
}

/// Why one player loses.
#[derive(Serialize)]
pub struct PlayerSummary {
    /// As its games have it.
    pub name: String,
    games: usize,
    wins: usize,
    draws: usize,
    losses: usize,
    /// Its results and its worst habit, in words.
    pub verdict: String,
    /// The costliest first.
    pub habits: Vec<HabitSummary>,
    /// For each game.
    pub totals: Vec<Total>,
    /// Those with most games first.
    pub heat_maps: Vec<PooledHeatMap>,
}

impl HabitSummary {
    /// `played` counts all of the player's games.
    fn new(habit: Habit, findings: Vec<&ReportedFinding>, played: usize, unit: &str) -> Self {
        let count = findings.len();
        let games = BTreeSet::from_iter(findings.iter().map(|finding| finding.game)).len();
        let cost: f64 = findings.iter().map(|finding| finding.cost).sum();
        let per_game = cost / played as f64;
        let amount = format!("about {per_game:.*} {unit}", if per_game < 1.0 { 2 } else { 1 });
        let times = if count == 1 { "once".to_owned() } else { counted(count as u64, "time") };
        let text = match played {
            1 => format!("{amount}, {times}"),
            _ if count == 1 => format!("{amount} a game, {times}"),
            _ => format!("{amount} a game, {times} in {}", counted(games as u64, "game")),
        };
        let examples = costliest(findings, EXAMPLES).into_iter().cloned().collect();
        Self {
            habit,
            count,
            games,
            cost: rounded(cost),
            cost_per_game: rounded(per_game),
            text,
            examples,
        }
    }
}

fn habits(
    player: &str,
    findings: &[ReportedFinding],
    played: usize,
    unit: &str,
) -> Vec<HabitSummary> {
    let mut by_habit = BTreeMap::<_, (Habit, Vec<_>)>::new();
    for finding in of_player(player, findings) {
        if let Some(habit) = finding.habit {
            by_habit.entry(habit.name).or_insert((habit, Vec::new())).1.push(finding);
        }
    }
    let summary = |(habit, findings)| HabitSummary::new(habit, findings, played, unit);
    let mut habits = Vec::from_iter(by_habit.into_values().map(summary));
    habits.sort_by(|left, right| right.cost.total_cmp(&left.cost));
    habits
}

impl PlayerSummary {
    pub(super) fn new(
        name: String,
        profile: &DiagnosisProfile,
        sides: BySide<&str>,
        games: &[DiagnosedGame],
        findings: &[ReportedFinding],
    ) -> Self {
        let played = sides_of(&name, games);
        let mut results = [0; 3];
        for (DiagnosedGame { result, .. }, side) in
            played.iter().filter(|it| it.0.result.is_finished())
        {
            results[half_points(result.winner, result.forfeit.is_some(), *side)] += 1;
        }
        let [losses, draws, wins] = results;
        let habits = habits(&name, findings, played.len(), profile.unit);
        let record = match played[..] {
            [(game, side)] => format!("Game {}, as {}: {}.", game.id, sides[side], game.ending),
            _ => format!(
                "It won {wins}, drew {draws} and lost {losses} of {}.",
                counted(played.len() as u64, "game")
            ),
        };
        let worst = habits.first().map_or("No costly habit was found.".to_owned(), |worst| {
            format!("What costs it most is that it {}.", worst.habit.title)
        });
        let mean = |index: usize, whose: fn(Side) -> Side| {
            let counts =
                played.iter().map(|&(game, side)| game.diagnosis.totals[whose(side)][index]);
            rounded(counts.sum::<f64>() / played.len().max(1) as f64)
        };
        let total = |(index, &topic)| Total {
            topic,
            own: mean(index, |side| side),
            opponents: mean(index, Side::other),
        };
        let maps = played
            .iter()
            .filter_map(|&(game, side)| Some(&game.diagnosis.heat_maps.as_ref()?[side]));
        Self {
            name,
            games: played.len(),
            wins,
            draws,
            losses,
            verdict: format!("{record} {worst}"),
            habits,
            totals: profile.totals.iter().enumerate().map(total).collect(),
            heat_maps: heat_maps::pooled(maps, profile.layers),
        }
    }
}
