//! `best`: the midgame search, handing over to the solver as the end comes within reach.

use rand::seq::SliceRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{
    Choice, Error, Evaluation, Feature, Game, Limit, Options, Parameters, Player, Random, Request,
    Resources, Result, Score, Seed, Solver, with_cpu,
};
use tetrarch_search::{Budget, RootMove, Search, Table, nodes_in};

use super::levels::{LEVELS, Level};
use crate::board::Board;
use crate::endgame::{self, EndgameParameters, Tuning, stability};
use crate::kernel::Kernel;
use crate::midgame::{Midgame, MidgameParameters, Pruning};
use crate::network::{Cache, Network, SharedNetwork};
use crate::square::{CORNERS, neighbours};
use crate::{Move, Othello, Position};

/// The nodes that `bench` counts, which nearly any change to the search alters. A test keeps this
/// true, and so games stored by an engine that played differently are not taken for this one's.
const BENCH_NODES: u64 = 59_207_363;

pub(crate) struct Engine {
    network: SharedNetwork,
    cache: Cache,
    pruning: Pruning,
    tuning: Tuning,
    level: Option<Level>,
    table: Table,
    resources: Resources,
    random: Random,
}

impl Engine {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let level = options.number("level", 1..=LEVELS.len())?.map(|level| LEVELS[level - 1]);
        let pruning = Pruning::new(&MidgameParameters::from_options(options)?);
        let tuning = Tuning::new(&EndgameParameters::from_options(options)?);
        Ok(Self {
            network: options
                .network(Network::from_bytes)?
                .map_or_else(Network::built_in, Into::into),
            cache: Cache::new(),
            pruning,
            tuning,
            level,
            table: Table::new(resources.hash_megabytes)?,
            resources: *resources,
            random: Seed::default().random(),
        })
    }

    /// The engine as a solver, which must be at full strength.
    pub fn solver(options: &mut Options, resources: &Resources) -> Result<Self> {
        let engine = Self::new(options, resources)?;
        match engine.level {
            Some(_) => Err(Error::input("a solver has no levels")),
            None => Ok(engine),
        }
    }

    fn root_moves(&mut self, position: &Position) -> Vec<RootMove<Move>> {
        let mut moves = Othello::legal_moves(position);
        moves.shuffle(&mut self.random);
        let empties = position.board.empty_count();
        let mut bonus =
            || self.level.map_or(Score::ZERO, |level| level.bonus(empties, &mut self.random));
        moves.into_iter().map(|step| RootMove { step, bonus: bonus() }).collect()
    }

    /// The depth at which the midgame search ends, and whether the solver then takes over.
    fn reach(
        &self,
        empties: u32,
        move_count: usize,
        request: &Request<Move>,
        budget: &Budget,
    ) -> (u8, bool) {
        if move_count == 1 && matches!(request.limit, Limit::Clock(_)) {
            return (1, false);
        }
        let asked = request.max_depth;
        let level = self.level.unwrap_or(LEVELS[LEVELS.len() - 1]);
        if empties <= level.solving_empties.min(asked.into()) {
            (self.tuning.handover_depth(empties, budget), true)
        } else {
            (asked.min(level.max_depth), false)
        }
    }

    fn search(
        &mut self,
        kernel: impl Kernel,
        board: Board,
        moves: &[RootMove<Move>],
        request: &Request<Move>,
    ) -> Choice<Move> {
        let (empties, threads) = (board.empty_count(), self.resources.threads);
        let moves_left = moves_to_think(empties, request.limit);
        let budget = &Budget::new(request.limit, moves_left, request.stop);
        let (depth, solves) = self.reach(empties, moves.len(), request, budget);
        // Each ply roughly doubles the entries that a search leaves.
        let plies = if solves { empties } else { (u32::from(depth) + 4).min(empties) };
        self.table.start_search(budget.capacity().min(2u64.saturating_pow(plies)));
        let midgame =
            Midgame { kernel, network: &self.network, cache: &self.cache, pruning: &self.pruning };
        let search = Search { tree: midgame, table: &self.table, budget, threads };

        let mut choice = search.deepen(&board, moves, depth, request.on_progress);
        if moves.is_empty() {
            choice.exact = true;
        } else if solves && choice.depth >= depth && budget.allows_iteration() {
            endgame::solve(search, &self.tuning, board, &mut choice, request.on_progress);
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

impl Player<Othello> for Engine {
    fn edition(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.network.checksum())
    }

    fn new_game(&mut self, seed: Seed) {
        self.table.clear();
        self.random = seed.random();
    }

    fn choose(&mut self, position: &Position, request: &Request<Move>) -> Choice<Move> {
        let moves = self.root_moves(position);
        with_cpu!(self.resources.kernel, kernel => self.search(kernel, position.board, &moves, request))
    }

    /// The network has no terms that mean anything alone, so the usual counts stand beside it.
    fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        let board = position.board;
        let score =
            with_cpu!(self.resources.kernel, kernel => self.network.evaluate(kernel, board));
        let counted = |name, squares: fn(Board) -> u64| {
            let [own, other] = [board, board.passed()].map(|seen| squares(seen).count_ones());
            Feature::new(name, own.into(), other.into(), 0.0)
        };
        let features = vec![
            Feature::new("network", score.units(), 0.0, 1.0),
            counted("discs", |board| board.mover),
            counted("mobility", |board| Portable.moves(board)),
            counted("frontier", |board| board.mover & neighbours(board.empty())),
            counted("corners", |board| board.mover & CORNERS),
            counted("stable", |board| stability::stable_opponents(board.passed(), 64)),
        ];
        Some(Evaluation { features })
    }
}

impl Solver<Othello> for Engine {
    fn solve(&mut self, position: &Position, request: &Request<Move>) -> Choice<Move> {
        self.new_game(Seed::default());
        self.choose(position, request)
    }
}
