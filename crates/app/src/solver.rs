//! The capability to find the result of perfect play.

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::Arc;

use tetrarch_core::{
    BenchPart, Certainty, Choice, GameState, History, Limit, Observation, PlayerSpec, Problem,
    Proof, ProofJob, ProofProgress, Request, Resources, Result, Score, Seed, Solution, Solvable,
    Solver, StopSignal, Verifier, symmetric_moves, with_mirror_images,
};

use crate::adapter::BenchSettings;
use crate::adapter::alternating::perft_part;
use crate::analysis::position_of;
use crate::practice::{PuzzleEngine, PuzzleMaker};

/// A game's solver, by the kind of its answer.
#[derive(Clone)]
pub enum SolverCapability {
    /// A score and a line, where turns alternate.
    Score(Arc<dyn ScoreSolver>),
    /// A value and a mixed strategy for each side, where turns are simultaneous.
    Equilibrium(SolveEquilibrium),
}

/// The solver of a game with simultaneous turns.
pub type SolveEquilibrium = fn(&dyn Observation, Limit, &Resources, &StopSignal) -> Solution;

/// A position to solve, with the answers that its source gives.
pub struct SolverProblem {
    /// The position.
    pub state: Box<dyn GameState>,
    /// Its exact score.
    pub known_score: Option<Score>,
    /// The exact scores of some or all of its moves.
    pub known_scores: Vec<(String, Score)>,
}

/// What is asked of a solver.
#[derive(Clone, Copy)]
pub struct SolverRequest<'a> {
    /// For the position, or for each move if all are solved.
    pub limit: Limit,
    /// Ends the work early.
    pub stop: &'a StopSignal,
    /// Whether only a win, a draw or a loss is wanted, whatever its margin or distance.
    pub is_outcome_only: bool,
    /// Whether every legal move is solved, and not only the best.
    pub solves_all_moves: bool,
    /// Hears each better-founded answer.
    pub on_progress: &'a dyn Fn(&Choice<String>),
    /// Hears how the proof of an outcome goes, in a game without margins.
    pub on_proof_progress: &'a dyn Fn(&ProofProgress),
}

/// A solver's answer.
pub struct SolvedPosition {
    /// The best move.
    pub choice: Choice<String>,
    /// Every move, best first, if they were asked for.
    pub moves: Vec<Choice<String>>,
}

/// The solver of a game with alternating turns.
pub trait ScoreSolver: Send + Sync {
    /// Whether games are won by a margin.
    fn has_margins(&self) -> bool;

    /// What checks its certificates, if it writes those.
    fn verifier(&self) -> Option<Verifier>;

    /// A game's start and moves, as text.
    fn history(&self, state: &dyn GameState) -> String;

    /// Reads a file of problems, to be solved under the rules of that name. Errors name the line.
    fn parse_problems(&self, text: &str, rules: &str) -> Result<Vec<SolverProblem>>;

    /// Makes the solver of a built-in player.
    fn start(&self, player: &PlayerSpec, resources: &Resources) -> Result<Box<dyn StartedSolver>>;

    /// Makes what finds and judges puzzles.
    fn puzzle_engine(&self, resources: &Resources) -> Result<Box<dyn PuzzleEngine>>;

    /// The parts of a benchmark on the game's own problems.
    fn bench<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>>;
}

/// A solver with its transposition table.
pub trait StartedSolver {
    /// Solves one position afresh.
    fn solve(&mut self, state: &dyn GameState, request: &SolverRequest) -> SolvedPosition;

    /// Proves one position's outcome, as a job that may be long. It fails only on a checkpoint.
    fn prove(
        &mut self,
        state: &dyn GameState,
        request: &SolverRequest,
        job: &ProofJob,
    ) -> Result<Proof<String>>;
}

pub(crate) struct SolverOf<G>(pub PhantomData<fn() -> G>);

impl<G: Solvable> ScoreSolver for SolverOf<G> {
    fn has_margins(&self) -> bool {
        G::HAS_MARGINS
    }

    fn verifier(&self) -> Option<Verifier> {
        G::VERIFIER
    }

    fn history(&self, state: &dyn GameState) -> String {
        let game = History::<G>::of_state(state);
        format!("{} {}", game.start(), G::transcript(game.moves()))
    }

    fn parse_problems(&self, text: &str, rules: &str) -> Result<Vec<SolverProblem>> {
        let named = |(step, score): &(G::Move, Score)| (step.to_string(), *score);
        let erased = |problem: Problem<G>| SolverProblem {
            state: Box::new(History::<G>::new(G::under_rules(problem.position, rules), &[])),
            known_score: problem.known_score,
            known_scores: problem.known_scores.iter().map(named).collect(),
        };
        Ok(G::parse_problems(text)?.into_iter().map(erased).collect())
    }

    fn start(&self, player: &PlayerSpec, resources: &Resources) -> Result<Box<dyn StartedSolver>> {
        Ok(Box::new(G::solver(player, resources)?))
    }

    fn puzzle_engine(&self, resources: &Resources) -> Result<Box<dyn PuzzleEngine>> {
        Ok(Box::new(PuzzleMaker::<G>::new(resources)?))
    }

    fn bench<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>> {
        let BenchSettings { player, resources, limit, stop } = settings;
        let mut solver = G::solver(player, &resources)?;
        let mut player = G::player(player, &resources)?;
        let midgames = G::parse_problems(G::BENCH_PROBLEMS[0])?;
        let endgames = G::parse_problems(G::BENCH_PROBLEMS[1])?;
        let mut search = move |problem: &Problem<G>| {
            player.new_game(Seed::default());
            player.choose(&problem.position, &Request::new(limit, stop)).nodes
        };
        let mut solve = move |problem: &Problem<G>| {
            Solver::solve(&mut *solver, &problem.position, &Request::new(Limit::None, stop)).nodes
        };
        Ok(vec![
            perft_part::<G>(settings),
            ("midgame", Box::new(move || midgames.iter().map(&mut search).sum())),
            ("endgame", Box::new(move || endgames.iter().map(&mut solve).sum())),
        ])
    }
}

impl<G: Solvable> StartedSolver for Box<dyn Solver<G>> {
    fn solve(&mut self, state: &dyn GameState, asked: &SolverRequest) -> SolvedPosition {
        let position = position_of::<G>(state);
        let listen = |choice: &Choice<G::Move>| (asked.on_progress)(&choice.named());
        let request = Request::new(asked.limit, asked.stop).reporting(&listen);
        let mut solve = |position: &G::Position| {
            if asked.is_outcome_only {
                let job =
                    ProofJob { on_progress: Some(asked.on_proof_progress), ..ProofJob::default() };
                Solver::prove(&mut **self, position, &request, &job)
                    .expect("it has no checkpoint")
                    .choice
            } else {
                Solver::solve(&mut **self, position, &request)
            }
        };
        let mut moves = Vec::new();
        if asked.solves_all_moves {
            for group in symmetric_moves::<G>(position) {
                let reply = solve(&G::play(position, group[0]));
                moves.extend(
                    with_mirror_images::<G>(position, &group, reply).iter().map(Choice::named),
                );
            }
        }
        moves.sort_by_key(|choice| Reverse(choice.score));
        let choice = match &moves[..] {
            [] => solve(position).named(),
            [best, others @ ..] => Choice {
                certainty: Certainty::of_best(
                    (best.score, best.certainty),
                    others.iter().map(|other| (other.score, other.certainty)),
                ),
                nodes: moves.iter().map(|choice| choice.nodes).sum(),
                ..best.clone()
            },
        };
        SolvedPosition { choice, moves }
    }

    fn prove(
        &mut self,
        state: &dyn GameState,
        asked: &SolverRequest,
        job: &ProofJob,
    ) -> Result<Proof<String>> {
        let request = Request::new(asked.limit, asked.stop);
        let Proof { choice, certificate } =
            Solver::prove(&mut **self, position_of::<G>(state), &request, job)?;
        Ok(Proof { choice: choice.named(), certificate })
    }
}
