//! `best`: an NNUE evaluation under a selective alpha-beta search.

mod book;
mod levels;
mod proving;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;
use std::time::Instant;

use book::ProofBook;
pub use book::book_of_certificate;
use levels::{LEVELS, LoaLevel};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Choice, Evaluation, Feature, Options, Parameters, Player, Request, Resources, Result, Seed,
    with_cpu,
};
use tetrarch_search::{EvalCache, SearchState, Selectivity, SelectivityParameters};
pub(crate) use tree::{NnueThreadData, NnueTree, certain_result};

use crate::draws::DrawDetector;
use crate::nnue::{NnueAccumulator, NnueSet, SideFeatures};
use crate::{LinesOfAction, LoaMove, LoaPosition, root};

/// The nodes that `bench` counts, which nearly any change to the search alters. A test keeps this
/// true, and so games stored by an engine that played differently are not taken for this one's.
const BENCH_NODES: u64 = 61_878_025;
/// A megabyte.
const CACHE_BITS: u32 = 17;
/// Enough for the shallow searches of training and of the solver.
pub(crate) const SMALL_CACHE_BITS: u32 = 13;

pub(crate) struct LoaEngine {
    networks: Arc<NnueSet>,
    cache: EvalCache,
    selectivity: Selectivity,
    level: Option<LoaLevel>,
    book: Option<ProofBook>,
    state: SearchState,
    kernel: InstructionSet,
}

/// Takes out the options for the evaluation and the search.
pub(crate) fn read_options(options: &mut Options) -> Result<(Arc<NnueSet>, Selectivity)> {
    let selectivity = Selectivity::new(&SelectivityParameters::from_options(options)?);
    let networks = options.network(NnueSet::from_bytes)?.map_or_else(NnueSet::built_in, Arc::new);
    Ok((networks, selectivity))
}

impl LoaEngine {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let level = options.number("level", 1..=LEVELS.len())?.map(|level| LEVELS[level - 1]);
        let (networks, selectivity) = read_options(options)?;
        Ok(Self {
            networks,
            cache: EvalCache::new(CACHE_BITS),
            selectivity,
            level,
            book: ProofBook::new(
                options,
                resources,
                level.is_some_and(|it| it.max_depth < u8::MAX),
            )?,
            state: SearchState::new(resources)?,
            kernel: resources.kernel,
        })
    }
}

impl Player<LinesOfAction> for LoaEngine {
    fn fingerprint(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.networks.checksum())
    }

    fn new_game(&mut self, seed: Seed) {
        self.state.new_game(seed);
    }

    fn choose(&mut self, position: &LoaPosition, request: &Request<LoaMove>) -> Choice<LoaMove> {
        if let Some(choice) = self.book.and_then(|book| book.choose(position, request)) {
            return choice;
        }
        let draws = &DrawDetector::new(position);
        let selectivity = &self.selectivity;
        let network = self.networks.for_size(position.board.size);
        let request = &request.within(self.level.map_or(u8::MAX, |level| level.max_depth));
        let temperature = self.level.map_or(0.0, |level| level.temperature(position.plies));
        let started = Instant::now();
        let searched = with_cpu!(self.kernel, kernel => {
            let tree = NnueTree { kernel, network, cache: &self.cache, draws, selectivity };
            root::choose(&mut self.state, tree, position, request, temperature, |score| score)
        });
        if request.seeks_proof && self.level.is_none() {
            self.with_proof(position, request, searched, started.elapsed())
        } else {
            searched
        }
    }

    /// The network has no terms that mean anything alone, so some of its inputs stand beside it.
    fn evaluate(&self, position: &LoaPosition) -> Option<Evaluation> {
        let board = &position.board;
        let sides = NnueThreadData::default().side_features(Portable, board);
        let network = self.networks.for_size(board.size);
        let estimate = with_cpu!(self.kernel, kernel => {
            network.evaluate(kernel, &mut NnueAccumulator::default(), &sides).score
        });
        let counted = |name, count: fn(&SideFeatures) -> u32| {
            Feature::new(name, count(&sides[0]).into(), count(&sides[1]).into(), 0.0)
        };
        let features = vec![
            Feature::new("network", position.result().unwrap_or(estimate).units(), 0.0, 1.0),
            counted("pieces", |side| side.connectivity.pieces.count()),
            counted("groups", |side| side.connectivity.groups.into()),
            counted("mobility", |side| side.moves),
        ];
        Some(Evaluation { features })
    }
}
