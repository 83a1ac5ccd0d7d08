//! `best`: the learned evaluation on a selective search.

mod levels;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use levels::{LEVELS, Level};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Choice, Evaluation, Feature, Options, Parameters, Player, Request, Resources, Result, Seed,
    with_cpu,
};
use tetrarch_search::{Selectivity, SelectivityParameters, Thinker};
pub(crate) use tree::{Scratch, Selective, certain_result};

use crate::judge::Judge;
use crate::network::{Accumulator, Networks, Survey};
use crate::{LinesOfAction, Move, Position, root};

/// The nodes that `bench` counts, which nearly any change to the search alters. A test keeps this
/// true, and so games stored by an engine that played differently are not taken for this one's.
const BENCH_NODES: u64 = 72_534_396;

pub(crate) struct Engine {
    networks: Arc<Networks>,
    selectivity: Selectivity,
    level: Option<Level>,
    thinker: Thinker,
    kernel: InstructionSet,
}

/// Takes out the options for the evaluation and the search.
pub(crate) fn read_options(options: &mut Options) -> Result<(Arc<Networks>, Selectivity)> {
    let selectivity = Selectivity::new(&SelectivityParameters::from_options(options)?);
    Ok((
        options.network(Networks::from_bytes)?.map_or_else(Networks::built_in, Arc::new),
        selectivity,
    ))
}

impl Engine {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let level = options.number("level", 1..=LEVELS.len())?.map(|level| LEVELS[level - 1]);
        let (networks, selectivity) = read_options(options)?;
        Ok(Self {
            networks,
            selectivity,
            level,
            thinker: Thinker::new(resources)?,
            kernel: resources.kernel,
        })
    }
}

impl Player<LinesOfAction> for Engine {
    fn edition(&self) -> String {
        format!("bench {BENCH_NODES}, weights {:08x}", self.networks.checksum())
    }

    fn new_game(&mut self, seed: Seed) {
        self.thinker.new_game(seed);
    }

    fn choose(&mut self, position: &Position, request: &Request<Move>) -> Choice<Move> {
        let (judge, selectivity) = (&Judge::new(position), &self.selectivity);
        let network = self.networks.for_size(position.board.size);
        let request = &request.within(self.level.map_or(u8::MAX, |level| level.max_depth));
        let temperature = self.level.map_or(0.0, |level| level.temperature(position.plies));
        with_cpu!(self.kernel, kernel => {
            let tree = Selective { kernel, network, judge, selectivity };
            root::choose(&mut self.thinker, tree, position, request, temperature, |score| score)
        })
    }

    /// The network has no terms that mean anything alone, so some of its inputs stand beside it.
    fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        let board = &position.board;
        let sides = Scratch::default().survey(Portable, board);
        let network = self.networks.for_size(board.size);
        let estimate = with_cpu!(self.kernel, kernel => {
            network.evaluate(kernel, &mut Accumulator::default(), &sides)
        });
        let counted = |name, count: fn(&Survey) -> u32| {
            Feature::new(name, count(&sides[0]).into(), count(&sides[1]).into(), 0.0)
        };
        let features = vec![
            Feature::new("network", position.result().unwrap_or(estimate).units(), 0.0, 1.0),
            counted("pieces", |side| side.shape.pieces.count_ones()),
            counted("groups", |side| side.shape.groups.into()),
            counted("mobility", |side| side.moves),
        ];
        Some(Evaluation { features })
    }
}
