//! The capabilities that are plain functions: an opening book, an encoding and a diagnosis.

use tetrarch_core::{
    Action, BookMaker, Booked, Diagnosable, Diagnosis, DiagnosisLimits, DiagnosisProfile, Encoding,
    GameState, Observation, Resources, Result,
};

type OpenBook = fn(Option<&[u8]>, Option<u8>, &Resources) -> Result<Box<dyn BookMaker>>;

/// A game's [`Booked`].
#[derive(Clone, Copy)]
pub struct BookCapability {
    /// The file of the book that `best` uses by default.
    pub built_in: &'static [u8],
    /// The most positions that a book can hold.
    pub max_positions: usize,
    /// The greatest size of a book's file, in MB.
    pub max_megabytes: u64,
    /// [`Booked::book_maker`].
    pub open: OpenBook,
}

impl BookCapability {
    pub(crate) fn of<G: Booked>() -> Self {
        Self {
            built_in: G::BOOK,
            max_positions: G::MAX_BOOK_POSITIONS,
            max_megabytes: G::MAX_BOOK_MEGABYTES,
            open: G::book_maker,
        }
    }
}

/// A game's [`Encoding`].
#[derive(Clone, Copy)]
pub struct Encoder {
    /// The seats of both sides together.
    pub seats: usize,
    /// The size of the action space.
    pub actions: usize,
    /// [`Encoding::shape`].
    pub shape: fn(&dyn Observation) -> [usize; 3],
    /// [`Encoding::encode`].
    pub encode: fn(&dyn Observation, &mut [f32]),
    /// Appends the numbers of the legal actions, in their order.
    pub list: fn(&dyn Observation, &mut Vec<u16>),
}

impl Encoder {
    pub(crate) fn of<E: Encoding>() -> Self {
        let list = |observation: &dyn Observation, numbers: &mut Vec<u16>| {
            let actions = (0..observation.action_count() as u16).map(Action);
            numbers.extend(actions.map(|action| E::number(observation, action) as u16));
        };
        Self { seats: E::SEATS, actions: E::ACTIONS, shape: E::shape, encode: E::encode, list }
    }
}

/// A game's [`Diagnosable`].
#[derive(Clone, Copy)]
pub struct Diagnoser {
    pub(crate) profile: &'static DiagnosisProfile,
    pub(crate) diagnose: fn(&[Box<dyn GameState>], DiagnosisLimits) -> Diagnosis,
}

impl Diagnoser {
    pub(crate) fn of<G: Diagnosable>() -> Self {
        Self { profile: G::DIAGNOSIS, diagnose: G::diagnose }
    }
}
