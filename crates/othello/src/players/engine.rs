//! `best`: the midgame search, handing over to the solver as the end comes within reach.

use rand::seq::SliceRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    Bitboard, Certainty, Choice, Error, Evaluation, Feature, Game, Limit, Options, Parameters,
    Player, Proof, ProofJob, Random, Request, Resources, Result, Score, Seed, Solver, StopSignal,
    with_cpu,
};
use tetrarch_search::{IterativeDeepening, RootMove, SearchBudget, TranspositionTable, nodes_in};

use super::levels::{LEVELS, OthelloLevel};
use crate::board::OthelloBoard;
use crate::book::BookProbe;
use crate::endgame::{self, EndgameConfig, EndgameParameters, SolveMode, stability};
use crate::kernel::OthelloKernel;
use crate::midgame::{MidgameConfig, MidgameParameters, MidgameTree};
use crate::network::{EvalCache, PatternNetwork, SharedNetwork};
use crate::square::CORNERS;
use crate::{Othello, OthelloMove, OthelloPosition};

/// The nodes that `bench` counts, which nearly any change to the search alters. A test keeps this
/// true, and so games stored by an engine that played differently are not taken for this one's.
const BENCH_NODES: u64 = 57_724_502;

pub(crate) struct OthelloEngine {
    network: SharedNetwork,
    cache: EvalCache,
    midgame_config: MidgameConfig,
    endgame_config: EndgameConfig,
    level: Option<OthelloLevel>,
    book: Option<BookProbe>,
    tt: TranspositionTable,
    resources: Resources,
    random: Random,
}

impl OthelloEngine {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let level = options.number("level", 1..=LEVELS.len())?;
        let is_weakened = level.is_some_and(|level| level < LEVELS.len());
        let midgame_config = MidgameConfig::new(&MidgameParameters::from_options(options)?);
        let endgame_config = EndgameConfig::new(&EndgameParameters::from_options(options)?);
        Ok(Self {
            network: options
                .network(PatternNetwork::from_bytes)?
                .map_or_else(PatternNetwork::built_in, Into::into),
            cache: EvalCache::new(),
            midgame_config,
            endgame_config,
            level: level.map(|level| LEVELS[level - 1]),
            book: BookProbe::new(options, resources, is_weakened)?,
            tt: TranspositionTable::new(resources.hash_megabytes)?,
            resources: *resources,
            random: Seed::default().random(),
        })
    }

    /// The engine as a solver, which must be at full strength.
    pub fn solver(options: &mut Options, resources: &Resources) -> Result<Self> {
        let engine = Self::new(options, resources)?;
        match engine.level {
            Some(_) => Err(Error::input("a solver has no levels")),
            None => Ok(Self { book: None, ..engine }),
        }
    }

    /// The best of some moves, by a search that depends on no earlier one, and ends before the
    /// game.
    pub fn search_among(
        &mut self,
        board: OthelloBoard,
        moves: &[OthelloMove],
        depth: u8,
        stop: &StopSignal,
    ) -> Choice<OthelloMove> {
        self.tt.clear();
        let moves: Vec<_> = moves.iter().copied().map(RootMove::new).collect();
        self.search_for(SolveMode::Exact, board, &moves, &Request::new(Limit::Depth(depth), stop))
    }

    fn search_for(
        &mut self,
        mode: SolveMode,
        board: OthelloBoard,
        moves: &[RootMove<OthelloMove>],
        request: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        with_cpu!(self.resources.kernel, kernel => self.search(kernel, mode, board, moves, request))
    }

    fn root_moves(
        &mut self,
        position: &OthelloPosition,
        excluded: &[OthelloMove],
    ) -> Vec<RootMove<OthelloMove>> {
        let mut moves = Othello::legal_moves(position);
        moves.retain(|mv| !excluded.contains(mv));
        moves.shuffle(&mut self.random);
        let empties = position.board.empty_count();
        let mut bonus =
            || self.level.map_or(Score::ZERO, |level| level.bonus(empties, &mut self.random));
        moves.into_iter().map(|mv| RootMove { mv, bonus: bonus() }).collect()
    }

    /// The depth at which the midgame search ends, and whether the solver then takes over.
    fn plan_depth(
        &self,
        empties: u32,
        move_count: usize,
        request: &Request<OthelloMove>,
        budget: &SearchBudget,
    ) -> (u8, bool) {
        if move_count == 1 && matches!(request.limit, Limit::Clock(_)) {
            return (1, false);
        }
        let asked = request.max_depth;
        let level = self.level.unwrap_or(LEVELS[LEVELS.len() - 1]);
        if empties <= level.solving_empties.min(asked.into()) {
            (self.endgame_config.handover_depth(empties, budget), true)
        } else {
            (asked.min(level.max_depth), false)
        }
    }

    fn search(
        &mut self,
        kernel: impl OthelloKernel,
        mode: SolveMode,
        board: OthelloBoard,
        moves: &[RootMove<OthelloMove>],
        request: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        let empties = board.empty_count();
        let threads = self.resources.threads;
        let moves_left = moves_to_think(empties, request.limit);
        let budget = &SearchBudget::new(request.limit, moves_left, request.stop);
        let (depth, solves) = self.plan_depth(empties, moves.len(), request, budget);
        // Each ply roughly doubles the entries that a search leaves.
        let plies = if solves { empties } else { (u32::from(depth) + 4).min(empties) };
        self.tt.start_search(budget.capacity().min(2u64.saturating_pow(plies)));
        let midgame = MidgameTree {
            kernel,
            network: &self.network,
            cache: &self.cache,
            config: &self.midgame_config,
        };
        let search = IterativeDeepening { tree: midgame, tt: &self.tt, budget, threads };

        let mut choice = search.deepen(&board, moves, depth, request.on_progress);
        if moves.is_empty() {
            choice.certainty = Certainty::Exact;
        } else if solves && choice.depth >= depth && budget.allows_iteration() {
            endgame::solve(search, &self.endgame_config, mode, board, &mut choice, request);
        }
        choice.nodes = budget.nodes();
        choice
    }
}

/// The mover's moves that will need a share of its clock. Once a position is solved, the rest
/// take next to nothing, and each further empty square about doubles the cost of solving.
fn moves_to_think(empties: u32, limit: Limit) -> u32 {
    let Limit::Clock(clock) = limit else { return 1 };
    let solvable = (nodes_in(clock.remaining) / 4).max(1).ilog2();
    empties.saturating_sub(solvable) / 2 + 2
}

impl Player<Othello> for OthelloEngine {
    fn fingerprint(&self) -> String {
        let book = self.book.as_ref().map(|book| format!(", book {:08x}", book.checksum()));
        format!(
            "bench {BENCH_NODES}, weights {:08x}{}",
            self.network.checksum(),
            book.unwrap_or_default()
        )
    }

    fn new_game(&mut self, seed: Seed) {
        self.tt.clear();
        self.random = seed.random();
    }

    fn choose(
        &mut self,
        position: &OthelloPosition,
        request: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        if let Some(book) = &self.book
            && request.excluded.is_empty()
            && let Some(choice) = book.choose(position.board, request, &mut self.random)
        {
            return choice;
        }
        let moves = self.root_moves(position, request.excluded);
        self.search_for(SolveMode::Exact, position.board, &moves, request)
    }

    /// The network has no terms that mean anything alone, so the usual counts stand beside it.
    fn evaluate(&self, position: &OthelloPosition) -> Option<Evaluation> {
        let board = position.board;
        let score =
            with_cpu!(self.resources.kernel, kernel => self.network.evaluate(kernel, board));
        let counted = |name, squares: fn(OthelloBoard) -> Bitboard| {
            let [own, other] = [board, board.passed()].map(|seen| squares(seen).count());
            Feature::new(name, own.into(), other.into(), 0.0)
        };
        let features = vec![
            Feature::new("network", score.units(), 0.0, 1.0),
            counted("discs", |board| board.mover),
            counted("mobility", |board| Portable.moves(board)),
            counted("frontier", |board| board.mover & board.empty().neighbours()),
            counted("corners", |board| board.mover & CORNERS),
            counted("stable", |board| stability::stable_opponents(board.passed(), 64)),
        ];
        Some(Evaluation { features })
    }
}

impl Solver<Othello> for OthelloEngine {
    fn solve(
        &mut self,
        position: &OthelloPosition,
        request: &Request<OthelloMove>,
    ) -> Choice<OthelloMove> {
        self.new_game(Seed::default());
        self.choose(position, request)
    }

    fn prove(
        &mut self,
        position: &OthelloPosition,
        request: &Request<OthelloMove>,
        _: &ProofJob,
    ) -> Result<Proof<OthelloMove>> {
        self.new_game(Seed::default());
        let moves = self.root_moves(position, request.excluded);
        let choice = self.search_for(SolveMode::WinLossDraw, position.board, &moves, request);
        Ok(Proof { choice, certificate: None })
    }
}
