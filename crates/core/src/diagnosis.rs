//! What went wrong in a played game, in the game's own terms.

use std::any::Any;

use serde::Serialize;

use crate::cpu::InstructionSet;
use crate::{BySide, Certainty, GameState, Notes, Side, StopSignal};

/// A kind of finding, a total, or a layer of a heat map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Topic {
    /// Its key in JSON.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
}

/// A kind of mistake that a bot's author can do something about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Habit {
    /// Its name in JSON.
    pub name: &'static str,
    /// What the bot does, as words that can follow "it".
    pub title: &'static str,
    /// What to change, in a sentence or two.
    pub advice: &'static str,
}

/// What all of a game's diagnoses have in common.
#[derive(Debug)]
pub struct DiagnosisProfile {
    /// What costs are counted in, in the plural.
    pub unit: &'static str,
    /// What the game calls one step of its replay, such as `move`.
    pub turn: &'static str,
    /// The kinds of its findings, the most telling first.
    pub kinds: &'static [Topic],
    /// What it counts for each side.
    pub totals: &'static [Topic],
    /// The layers of its heat maps, the most telling first.
    pub layers: &'static [Topic],
    /// How costs are reckoned and how sure findings are, in a few sentences.
    pub method: &'static str,
}

/// One thing that happened to a side.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// One of the profile's kinds.
    pub kind: Topic,
    /// Whose doing it was.
    pub side: Side,
    /// Its turn, from 1.
    pub turn: usize,
    /// An earlier turn at which it could still have gone otherwise.
    pub last_chance: Option<usize>,
    /// What happened, in a sentence or two.
    pub text: String,
    /// How sure that is.
    pub certainty: Certainty,
    /// The habit that it shows, if it was a mistake.
    pub habit: Option<Habit>,
    /// What it cost its side, in the profile's unit.
    pub cost: f64,
    /// Its further fields in JSON.
    pub details: Notes,
}

/// Counts for each cell of a map, which is turned so that the side's home is on the left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HeatMap {
    /// Whether each cell is a wall, by rows from the top.
    pub walls: Vec<Vec<bool>>,
    /// Such a grid of counts for each of the profile's layers.
    pub layers: Vec<Vec<Vec<u32>>>,
}

/// All that was found in one game.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnosis {
    /// Of both sides.
    pub findings: Vec<Finding>,
    /// A number for each of the profile's totals.
    pub totals: BySide<Vec<f64>>,
    /// Where things happened, if the profile has layers.
    pub heat_maps: Option<BySide<HeatMap>>,
    /// What a forfeit of this game costs.
    pub stake: f64,
}

/// The limits of a diagnosis's searches.
#[derive(Clone, Copy)]
pub struct DiagnosisLimits<'a> {
    /// For each search, in place of the game's own number.
    pub nodes: Option<u64>,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
    /// Once it is raised, the diagnosis is thrown away.
    pub stop: &'a StopSignal,
}

/// A game that can tell a bot's author why it loses.
pub trait Diagnosable {
    /// The words of its diagnoses.
    const DIAGNOSIS: &'static DiagnosisProfile;

    /// `states` holds the game at its start and after each turn. They always give the same answer.
    fn diagnose(states: &[Box<dyn GameState>], limits: DiagnosisLimits) -> Diagnosis;
}

/// The states that [`Diagnosable::diagnose`] is given, as the game's own type.
pub fn own_states<S: GameState>(states: &[Box<dyn GameState>]) -> Vec<&S> {
    let own = states.iter().map(|state| (&**state as &dyn Any).downcast_ref());
    own.map(|state| state.expect("a game is given only its own states")).collect()
}
