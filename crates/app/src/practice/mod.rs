//! Puzzles: finding them, judging a person's moves, and keeping track of what was missed.

mod judge;
mod maker;
mod progress;

pub(crate) use maker::PuzzleMaker;
pub use progress::{Card, Progress, ProgressCounts, ProgressFile};
use serde::{Deserialize, Serialize};
use tetrarch_core::{
    Certainty, Error, Game, GameRecord, History, Repertoire, Result, Score, Seed, Side, StopSignal,
};

use crate::entry::GameEntry;
use crate::line::GameLine;
use crate::review::Review;

/// That of the hardest puzzles. The easiest have 1.
pub const MAX_DIFFICULTY: u8 = 5;

/// Where a puzzle comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PuzzleKind {
    /// The engine's own games.
    Fresh,
    /// A reviewed game.
    Mistake,
    /// A file of problems.
    Problem,
    /// A repertoire, whose moves are right whatever the engine says.
    Repertoire,
}

/// A position that may make a puzzle.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Candidate {
    /// The moves to it.
    #[serde(flatten)]
    pub line: GameLine,
    /// Where it comes from.
    pub kind: PuzzleKind,
    /// The same in words.
    pub origin: String,
    /// The exact scores of some or all of its moves, as a file gives them.
    #[serde(default)]
    pub known_scores: Vec<(String, Score)>,
    /// The move that was taken for a mistake.
    #[serde(default)]
    pub played: Option<String>,
}

/// A position with a move to find.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Puzzle {
    /// What it was made from.
    #[serde(flatten)]
    pub source: Candidate,
    /// The position.
    pub position: String,
    /// What is asked, in words.
    pub task: String,
    /// The right moves: the best one and its mirror images, or all that a file or a repertoire gives.
    pub solutions: Vec<String>,
    /// How play would go on, from the first of them.
    pub pv: Vec<String>,
    /// Their score for the mover.
    pub score: Option<Score>,
    /// That of the next best move.
    pub second_score: Option<Score>,
    /// What stands behind the score.
    pub certainty: Option<Certainty>,
    /// From 1 to [`MAX_DIFFICULTY`].
    pub difficulty: Option<u8>,
}

/// What a move in a puzzle comes to.
#[derive(Debug, Clone, Serialize)]
pub struct Verdict {
    /// Whether it was right.
    pub is_right: bool,
    /// The same in words.
    pub text: String,
    /// After a right move, that move and all until the person has a choice again.
    pub moves: Vec<String>,
    /// Whether that solves the puzzle.
    pub is_solved: bool,
}

/// Makes and judges one game's puzzles. An answer means nothing once `stop` is raised.
pub trait PuzzleEngine {
    /// One from a game that the engine plays from `start`: the only move that wins, and proved.
    fn fresh(
        &mut self,
        start: &GameLine,
        difficulty: Option<u8>,
        seed: Seed,
        stop: &StopSignal,
    ) -> Result<Option<Puzzle>>;

    /// The position as a puzzle, unless it has no clearly best move.
    fn examine(&mut self, candidate: Candidate, stop: &StopSignal) -> Result<Option<Puzzle>>;

    /// Judges a move, after those of the earlier verdicts.
    fn judge(
        &mut self,
        puzzle: &Puzzle,
        earlier: &[String],
        name: &str,
        stop: &StopSignal,
    ) -> Result<Verdict>;

    /// A right move, after those of the earlier verdicts.
    fn answer(&mut self, puzzle: &Puzzle, earlier: &[String], stop: &StopSignal) -> Result<String>;
}

impl Candidate {
    fn new(line: GameLine, kind: PuzzleKind, origin: String) -> Self {
        Self { line, kind, origin, known_scores: Vec::new(), played: None }
    }

    /// The mistakes that `sides` made in a reviewed game.
    pub fn of_review(record: &GameRecord, review: &Review, sides: &[Side]) -> Vec<Self> {
        let details = &record.details;
        let mut game = if details.players.iter().all(String::is_empty) {
            format!("Game {}", record.id)
        } else {
            details.players.join(" v ")
        };
        game.extend([", ", &details.date].into_iter().filter(|_| !details.date.is_empty()));
        let moves = review.moves.iter().enumerate();
        let mistakes = moves.filter(|(_, step)| sides.contains(&step.side) && step.is_mistake());
        Vec::from_iter(mistakes.map(|(ply, step)| Self {
            line: GameLine::of(record, ply),
            kind: PuzzleKind::Mistake,
            origin: format!("{game}, move {}", ply + 1),
            known_scores: Vec::new(),
            played: Some(step.name.clone()),
        }))
    }
}

impl GameEntry {
    /// The positions of a file of problems. Errors name the line.
    pub fn problem_candidates(&self, text: &str, name: &str) -> Result<Vec<Candidate>> {
        let rules = self.rulebook().rules();
        let problems = self.puzzle_solver()?.parse_problems(text, rules)?;
        if problems.is_empty() {
            return Err(Error::input("holds no problems"));
        }
        Ok(Vec::from_iter((1..).zip(problems).map(|(number, problem)| Candidate {
            line: GameLine::at(rules, problem.state.position()),
            kind: PuzzleKind::Problem,
            origin: format!("{name}, problem {number}"),
            known_scores: problem.known_scores,
            played: None,
        })))
    }
}

/// The moves with their mirror images, which come after them.
fn with_mirror_images<G: Game>(position: &G::Position, moves: &[G::Move]) -> Vec<G::Move> {
    let key = |step| G::canonical_key(&G::play(position, step));
    let keys = Vec::from_iter(moves.iter().copied().map(key));
    let mut others = G::legal_moves(position);
    others.retain(|&step| !moves.contains(&step) && keys.contains(&key(step)));
    [moves, &others].concat()
}

/// A puzzle for each position in which a repertoire gives `side` a choice, line by line.
pub(crate) fn drill<G: Game>(records: &[GameRecord], side: Side) -> Result<Vec<Puzzle>> {
    let mut repertoire = Repertoire::default();
    let mut places = Vec::new();
    for record in records {
        repertoire.add::<G>(record, &mut |history| {
            if history.mover() == side && history.legal_moves().len() > 1 {
                places.push((&record.rules, history.clone()));
            }
        })?;
    }
    let name = G::SIDES[side.index()].name;
    if places.is_empty() {
        return Err(Error::input(format!("the repertoire has no move for {name}")));
    }
    let puzzle = |(rules, history): (&String, History<G>)| {
        let position = history.position();
        let moves = with_mirror_images::<G>(position, &repertoire.moves_in::<G>(position));
        let solutions = Vec::from_iter(moves.iter().map(ToString::to_string));
        let origin = match history.moves() {
            [] => "The start".to_owned(),
            moves => format!("After {}", G::transcript(moves)),
        };
        Puzzle {
            source: Candidate::new(
                GameLine::of_history(rules, &history),
                PuzzleKind::Repertoire,
                origin,
            ),
            position: position.to_string(),
            task: format!("{name} to move. Play your repertoire."),
            pv: solutions.iter().take(1).cloned().collect(),
            solutions,
            score: None,
            second_score: None,
            certainty: None,
            difficulty: None,
        }
    };
    Ok(places.into_iter().map(puzzle).collect())
}
