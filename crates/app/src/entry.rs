//! A registered game, with its capabilities.

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use tetrarch_arena::RatingScale;
use tetrarch_core::{
    BenchPart, Booked, Diagnosable, Encoding, Error, MapGame, Result, Simultaneous, Solvable,
    Verifier, quoted, suggestion,
};
use tetrarch_nn::{Trainable, Trainer};
use tetrarch_records::Recorded;

use crate::adapter::alternating::AlternatingAdapter;
use crate::adapter::maps::MapAdapter;
use crate::adapter::{BenchSettings, GameAdapter};
use crate::capabilities::{BookCapability, Diagnoser, Encoder};
use crate::solver::{ScoreSolver, SolverCapability, SolverOf};

/// A game as every front end sees it. It is a [`GameAdapter`], and each further capability is
/// added by itself:
///
/// ```
/// # use tetrarch_app::GameEntry;
/// # use tetrarch_othello::Othello;
/// let game = GameEntry::new::<Othello>().with_solver::<Othello>();
/// assert!(game.solver().is_ok() && game.trainer().is_err());
/// ```
#[derive(Clone)]
pub struct GameEntry {
    adapter: Arc<dyn GameAdapter>,
    solver: Option<SolverCapability>,
    trainer: Option<Trainer>,
    book: Option<BookCapability>,
    encoder: Option<Encoder>,
    diagnoser: Option<Diagnoser>,
    rating_scale: Option<RatingScale>,
}

impl Deref for GameEntry {
    type Target = dyn GameAdapter;

    fn deref(&self) -> &Self::Target {
        &*self.adapter
    }
}

impl GameEntry {
    fn of(adapter: impl GameAdapter + 'static) -> Self {
        Self {
            adapter: Arc::new(adapter),
            solver: None,
            trainer: None,
            book: None,
            encoder: None,
            diagnoser: None,
            rating_scale: None,
        }
    }

    /// A game with alternating turns. It has every command but `solve`, `score`, `rate`, `book` and those
    /// of training.
    pub fn new<G: Recorded>() -> Self {
        Self::of(AlternatingAdapter::<G>::new())
    }

    /// A game on maps, whose turns may be simultaneous and whose teams may have secrets.
    pub fn on_maps<G: MapGame>() -> Self {
        Self::of(MapAdapter::<G>::new())
    }

    /// Adds `solve`, and the solver's part of `bench`.
    #[must_use]
    pub fn with_solver<G: Solvable>(self) -> Self {
        let solver = SolverCapability::Score(Arc::new(SolverOf::<G>(PhantomData)));
        Self { solver: Some(solver), ..self }
    }

    /// Adds `solve` to a game with simultaneous turns.
    #[must_use]
    pub fn with_equilibrium_solver<G: Simultaneous>(self) -> Self {
        Self { solver: Some(SolverCapability::Equilibrium(G::solve)), ..self }
    }

    /// Adds `train`, `selfplay` and `fit`.
    #[must_use]
    pub fn with_trainer<G: Trainable>(self) -> Self {
        Self { trainer: Some(Trainer::of::<G>()), ..self }
    }

    /// Adds `book`.
    #[must_use]
    pub fn with_book<G: Booked>(self) -> Self {
        Self { book: Some(BookCapability::of::<G>()), ..self }
    }

    /// Adds Python's learning environments.
    #[must_use]
    pub fn with_encoding<G: Encoding>(self) -> Self {
        Self { encoder: Some(Encoder::of::<G>()), ..self }
    }

    /// Adds `analyze` to a game on maps.
    #[must_use]
    pub fn with_diagnosis<G: Diagnosable>(self) -> Self {
        Self { diagnoser: Some(Diagnoser::of::<G>()), ..self }
    }

    /// Adds `rate`.
    #[must_use]
    pub fn with_rating_scale(self, scale: RatingScale) -> Self {
        Self { rating_scale: Some(scale), ..self }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.profile().name
    }

    /// The same game under the rules of that name, if one is given.
    pub fn with_rules(&self, name: Option<&str>) -> Result<Self> {
        self.with_adapter(name.map(|name| self.under_rules(name)))
    }

    /// The same game in the variant of that name, if one is given.
    pub fn with_variant(&self, name: Option<&str>) -> Result<Self> {
        self.with_adapter(name.map(|name| self.in_variant(name)))
    }

    /// The same game with that many moves at most, if a number is given.
    pub fn with_move_limit(&self, limit: Option<u32>) -> Result<Self> {
        self.with_adapter(limit.map(|limit| self.within_moves(limit)))
    }

    fn with_adapter(&self, adapter: Option<Result<Arc<dyn GameAdapter>>>) -> Result<Self> {
        let adapter = adapter.transpose()?.unwrap_or_else(|| Arc::clone(&self.adapter));
        Ok(Self { adapter, solver: self.solver.clone(), ..*self })
    }

    /// The error for a capability that it does not have.
    pub fn lacks(&self, capability: &str) -> Error {
        Error::input(format!("{} has no {capability}", self.name()))
    }

    /// Its solver, or an error that says it has none.
    pub fn solver(&self) -> Result<&SolverCapability> {
        self.solver.as_ref().ok_or_else(|| self.lacks("solver"))
    }

    /// Its solver if that finds the margin of a win, by which a player's answers can be scored.
    pub fn margin_solver(&self) -> Result<&dyn ScoreSolver> {
        match &self.solver {
            Some(SolverCapability::Score(solver)) if solver.has_margins() => Ok(&**solver),
            _ => Err(self.lacks("problems with scored moves")),
        }
    }

    /// Its solver if that finds scores, by which it has puzzles.
    pub fn puzzle_solver(&self) -> Result<&dyn ScoreSolver> {
        match &self.solver {
            Some(SolverCapability::Score(solver)) => Ok(&**solver),
            _ => Err(self.lacks("puzzles")),
        }
    }

    /// What checks its solver's certificates, or an error that says it has none.
    pub fn verifier(&self) -> Result<Verifier> {
        let verifier = self.puzzle_solver().ok().and_then(ScoreSolver::verifier);
        verifier.ok_or_else(|| self.lacks("certificates of proofs"))
    }

    /// Its trainer, or an error that says it has none.
    pub fn trainer(&self) -> Result<Trainer> {
        self.trainer.ok_or_else(|| self.lacks("network to train"))
    }

    /// Its opening book, or an error that says it has none.
    pub fn book(&self) -> Result<BookCapability> {
        self.book.ok_or_else(|| self.lacks("opening book"))
    }

    /// The ratings of its levels, or an error that says it has none.
    pub fn rating_scale(&self) -> Result<RatingScale> {
        self.rating_scale.ok_or_else(|| self.lacks("rated levels"))
    }

    /// Its encoding, or an error that says it has none.
    pub fn encoder(&self) -> Result<Encoder> {
        self.encoder.ok_or_else(|| self.lacks("encoding for learning"))
    }

    /// What finds its players' mistakes, or an error that says it has nothing for that.
    pub fn diagnoser(&self) -> Result<Diagnoser> {
        self.diagnoser.ok_or_else(|| self.lacks("review"))
    }

    /// The parts of its benchmark, on its solver's problems if it has those.
    pub fn bench_parts<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>> {
        match &self.solver {
            Some(SolverCapability::Score(solver)) => solver.bench(settings),
            _ => self.bench(settings),
        }
    }
}

/// The game of that name, whatever its case.
pub fn find_game<'a>(games: &'a [GameEntry], name: &str) -> Result<&'a GameEntry> {
    games.iter().find(|game| game.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let names: Vec<_> = games.iter().map(GameEntry::name).collect();
        let help = suggestion(name, &names)
            .unwrap_or_else(|| format!("the games are {}", names.join(", ")));
        Error::input(format!("unknown game {}; {help}", quoted(name)))
    })
}
