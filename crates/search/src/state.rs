//! What a searching player does before and after its search.

use rand::seq::SliceRandom;
use tetrarch_core::{Choice, Limit, Random, Request, Resources, Result, Seed};

use crate::{
    GameTree, IterativeDeepening, RootMove, SearchBudget, TranspositionTable, gumbel_noise,
};

/// The moves over which a clock is shared. Nobody knows how long a game will last.
const MOVES_LEFT: u32 = 14;

/// The part of a player that lasts from move to move: above all, its transposition table.
pub struct SearchState {
    tt: TranspositionTable,
    threads: usize,
    random: Random,
    is_fresh: bool,
    is_interpreted: bool,
}

impl SearchState {
    /// One that knows nothing yet.
    pub fn new(resources: &Resources) -> Result<Self> {
        let tt = TranspositionTable::new(resources.hash_megabytes)?;
        let random = Seed::default().random();
        Ok(Self { tt, threads: resources.threads, random, is_fresh: true, is_interpreted: false })
    }

    /// The same for an evaluation in an interpreter, which is slow and runs one thread at a time.
    #[must_use]
    pub fn interpreted(self) -> Self {
        Self { threads: 1, is_interpreted: true, ..self }
    }

    /// Whether its TT holds nothing from an earlier search.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// Forgets everything.
    pub fn new_game(&mut self, seed: Seed) {
        self.tt.clear();
        self.random = seed.random();
        self.is_fresh = true;
    }

    /// Chooses among `moves`, of which there is at least one. `temperature` makes the choice vary,
    /// and `shown` gives each answer as it is to be reported.
    pub fn choose<T: GameTree>(
        &mut self,
        tree: T,
        root: &T::Node,
        moves: &[T::Move],
        request: &Request<T::Move>,
        temperature: f32,
        shown: impl Fn(&Choice<T::Move>) -> Choice<T::Move>,
    ) -> Choice<T::Move> {
        self.is_fresh = false;
        let allowed = moves.iter().filter(|mv| !request.excluded.contains(mv));
        let mut moves: Vec<_> = allowed.copied().map(RootMove::new).collect();
        moves.shuffle(&mut self.random);
        if temperature > 0.0 {
            for root_move in &mut moves {
                root_move.bonus = gumbel_noise(temperature, &mut self.random);
            }
        }
        let is_forced = moves.len() == 1 && matches!(request.limit, Limit::Clock(_));
        let depth = if is_forced { 1 } else { request.max_depth.min(Limit::MAX_DEPTH) };
        let budget = SearchBudget::new(request.limit, MOVES_LEFT, request.stop);
        let budget = &budget.for_slow_nodes(self.is_interpreted);
        // Each ply roughly trebles the nodes.
        self.tt.start_search(
            budget.capacity().min(3u64.saturating_pow(u32::from(depth) + 6)).saturating_mul(2),
        );

        let shown = &shown;
        let listener =
            request.on_progress.map(|listener| move |choice: &_| listener(&shown(choice)));
        let search = IterativeDeepening { tree, tt: &self.tt, budget, threads: self.threads };
        let choice = search.deepen(root, &moves, depth, listener.as_ref().map(|it| it as _));
        Choice { nodes: budget.nodes(), ..shown(&choice) }
    }
}
