//! What many reviews say together: of the phases, the openings and the positions that come back.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tetrarch_core::{Certainty, GameRecord, Result, Side};

use super::{Review, ReviewedMove};
use crate::analysis::Analysis;
use crate::entry::GameEntry;
use crate::library::ResultCounts;
use crate::line::GameLine;

const PHASES: [&str; 3] = ["opening", "midgame", "endgame"];
/// An opening with no name goes by so many moves.
const UNNAMED_PLIES: usize = 2;
const MAX_REPEATED: usize = 100;

/// What was given away in one phase of the games.
#[derive(Debug, Clone, Default, Serialize)]
pub struct PhaseLoss {
    /// Its name.
    pub phase: &'static str,
    /// Its first ply, from 1.
    pub from_ply: usize,
    /// The moves that were made in it, besides passes.
    pub moves: u64,
    /// What they lost together.
    pub loss: f64,
    /// Those that are marked `?` or `??`.
    pub mistakes: u64,
}

/// The games with one opening and one side.
#[derive(Debug, Clone, Serialize)]
pub struct OpeningResult {
    /// Its name, or else its first moves.
    pub opening: String,
    /// The side, in lower case.
    pub side: String,
    /// The games, for that side.
    #[serde(flatten)]
    pub results: ResultCounts,
    /// What that side lost in them together.
    pub loss: f64,
}

/// A move, and how often it was played.
#[derive(Debug, Clone, Serialize)]
pub struct MoveCount {
    /// Its name.
    pub r#move: String,
    /// The games.
    pub games: u64,
}

/// A position in which a marked move was made in several games.
#[derive(Debug, Clone, Serialize)]
pub struct RepeatedMistake {
    /// The moves to it in the first of them. All names of moves have this orientation.
    #[serde(flatten)]
    pub line: GameLine,
    /// The position.
    pub position: String,
    /// The name of its opening.
    pub opening: Option<&'static str>,
    /// The side to move, in lower case.
    pub side: String,
    /// The games in which that side reached it.
    pub reached: u64,
    /// Those in which it went wrong.
    pub wrong: u64,
    /// Their moves, the commonest first.
    pub played: Vec<MoveCount>,
    /// The better move.
    pub better: String,
    /// What those moves lost together.
    pub loss: f64,
    /// What stands behind the least sure of those losses.
    pub certainty: &'static str,
}

/// The findings for one player, or for both sides of every game.
#[derive(Debug, Clone, Serialize)]
pub struct ReviewSummary {
    /// The player, if there is one.
    pub player: Option<String>,
    /// That of the losses.
    pub unit: &'static str,
    /// The games, for the player or else for the first side.
    #[serde(flatten)]
    pub results: ResultCounts,
    /// In the order of play.
    pub phases: Vec<PhaseLoss>,
    /// The most played first.
    pub openings: Vec<OpeningResult>,
    /// The costliest first.
    pub repeated_mistakes: Vec<RepeatedMistake>,
}

#[derive(PartialEq, Eq, Hash)]
enum OpeningKey {
    Name(&'static str),
    Position(u64),
}

struct MistakesInPosition {
    first: GameLine,
    better: String,
    /// The key of the position after each.
    played: Vec<u64>,
    loss: f64,
    certainty: Certainty,
}

/// Adds up reviews.
pub struct ReviewTally<'a> {
    game: &'a GameEntry,
    analysis: &'a dyn Analysis,
    results: ResultCounts,
    phases: Vec<PhaseLoss>,
    openings: HashMap<(OpeningKey, Side), OpeningResult>,
    /// By a position's key.
    reached: HashMap<u64, u64>,
    mistakes: HashMap<u64, MistakesInPosition>,
}

fn rounded(loss: f64) -> f64 {
    (loss * 100.0).round() / 100.0
}

impl<'a> ReviewTally<'a> {
    /// One of no games.
    pub fn new(game: &'a GameEntry) -> Result<Self> {
        let analysis = game.analysis().ok_or_else(|| game.lacks("review"))?;
        let [opening, midgame] = analysis.phase_plies();
        let phase =
            |(phase, before)| PhaseLoss { phase, from_ply: before + 1, ..Default::default() };
        Ok(Self {
            game,
            analysis,
            results: ResultCounts::default(),
            phases: PHASES.into_iter().zip([0, opening, midgame]).map(phase).collect(),
            openings: HashMap::new(),
            reached: HashMap::new(),
            mistakes: HashMap::new(),
        })
    }

    /// Counts the moves of `sides` in one game.
    pub fn add(&mut self, record: &GameRecord, review: &Review, sides: &[Side]) {
        let keys = self.analysis.keys_along(record);
        let has_result = record.result.is_finished() && !record.result.is_void();
        let lead = |side| {
            has_result.then(|| record.result.winner.map_or(0, |it| if it == side { 1 } else { -1 }))
        };
        self.results.add(sides.first().copied().and_then(lead));
        let plies = UNNAMED_PLIES.min(record.moves.len());
        for &side in sides {
            let key = record.opening.map_or(OpeningKey::Position(keys[plies]), OpeningKey::Name);
            let first_moves = || record.move_names()[..plies].join(" ");
            let opening = self.openings.entry((key, side)).or_insert_with(|| OpeningResult {
                opening: record.opening.map_or_else(first_moves, String::from),
                side: self.game.profile().sides[side].to_lowercase(),
                results: ResultCounts::default(),
                loss: 0.0,
            });
            opening.results.add(lead(side));
            opening.loss = rounded(opening.loss + review.total_loss(side));
        }
        let mut seen = HashSet::new();
        for (ply, step) in review.moves.iter().enumerate() {
            if !sides.contains(&step.side) || step.name == "pass" {
                continue;
            }
            let phase = self.phases.iter_mut().rfind(|phase| phase.from_ply <= ply + 1);
            let phase = phase.expect("the opening begins at once");
            phase.moves += 1;
            phase.loss = rounded(phase.loss + step.loss);
            phase.mistakes += u64::from(step.is_mistake());
            if seen.insert(keys[ply]) {
                *self.reached.entry(keys[ply]).or_default() += 1;
                self.add_mistake(record, ply, step, &keys);
            }
        }
    }

    fn add_mistake(&mut self, record: &GameRecord, ply: usize, step: &ReviewedMove, keys: &[u64]) {
        let Some(better) = step.better.first().filter(|_| !step.mark.is_empty()) else { return };
        let mistakes = self.mistakes.entry(keys[ply]).or_insert_with(|| MistakesInPosition {
            first: GameLine::of(record, ply),
            better: better.clone(),
            played: Vec::new(),
            loss: 0.0,
            certainty: Certainty::Exact,
        });
        mistakes.played.push(keys[ply + 1]);
        mistakes.loss += step.loss;
        mistakes.certainty = mistakes.certainty.min(step.loss_certainty());
    }

    fn repeated(&self, key: u64, mistakes: &MistakesInPosition) -> Result<RepeatedMistake> {
        let state = mistakes.first.state(self.game)?;
        let mut seen = HashSet::new();
        let mut played = Vec::new();
        for (name, next) in self.analysis.children(&*state) {
            let games = mistakes.played.iter().filter(|&&key| key == next).count() as u64;
            if games > 0 && seen.insert(next) {
                played.push(MoveCount { r#move: name, games });
            }
        }
        played.sort_by_key(|count| Reverse(count.games));
        Ok(RepeatedMistake {
            line: mistakes.first.clone(),
            position: state.position(),
            opening: state.opening(),
            side: self.game.profile().sides[state.mover()].to_lowercase(),
            reached: self.reached[&key],
            wrong: mistakes.played.len() as u64,
            played,
            better: mistakes.better.clone(),
            loss: rounded(mistakes.loss),
            certainty: mistakes.certainty.name(),
        })
    }

    /// What the games so far show.
    pub fn summary(&self, player: Option<&str>) -> Result<ReviewSummary> {
        let mut openings = Vec::from_iter(self.openings.values().cloned());
        openings.sort_by_key(|it| (Reverse(it.results.games), it.opening.clone(), it.side.clone()));
        let mut repeated = Vec::from_iter(self.mistakes.iter().filter(|it| it.1.played.len() > 1));
        repeated
            .sort_by(|left, right| right.1.loss.total_cmp(&left.1.loss).then(left.0.cmp(right.0)));
        let repeated = repeated.into_iter().take(MAX_REPEATED);
        Ok(ReviewSummary {
            player: player.map(String::from),
            unit: self.analysis.scale().unit,
            results: self.results,
            phases: self.phases.clone(),
            openings,
            repeated_mistakes: repeated
                .map(|it| self.repeated(*it.0, it.1))
                .collect::<Result<_>>()?,
        })
    }
}
