//! `classic`: alpha-beta over the six textbook features.

mod features;
mod file;
mod settings;
mod sketch;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

use features::{MOBILITY, NAMES};
use settings::Settings;
pub(crate) use sketch::sketch;
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{
    Choice, Evaluation, Feature, Options, Player, Request, Resources, Result, Seed, with_cpu,
};
use tetrarch_search::Thinker;
use tree::{Scorer, Textbook};

use crate::board::Board;
use crate::judge::Judge;
use crate::{LinesOfAction, Move, Position, root};

pub(crate) struct Classic {
    scorer: Scorer,
    thinker: Thinker,
    kernel: InstructionSet,
}

impl Classic {
    pub fn new(options: &mut Options, resources: &Resources) -> Result<Self> {
        let scorer = Scorer::new(Settings::from_options(options)?);
        Ok(Self { scorer, thinker: Thinker::new(resources)?, kernel: resources.kernel })
    }
}

/// The mover's raw values.
fn raw_values(settings: &Settings, board: &Board) -> [f64; 6] {
    let mut values = settings.placement_features(board.own, board.size);
    values[MOBILITY] = settings.mobility(&board.own_reach(Portable), board.other, board.size);
    values
}

impl Player<LinesOfAction> for Classic {
    /// Its files' contents count, and not their names.
    fn edition(&self) -> String {
        let settings = format!("{:?}", self.scorer.settings);
        format!("settings {:08x}", crc32fast::hash(settings.as_bytes()))
    }

    fn new_game(&mut self, seed: Seed) {
        self.thinker.new_game(seed);
    }

    fn choose(&mut self, position: &Position, request: &Request<Move>) -> Choice<Move> {
        let (scorer, judge) = (&self.scorer, &Judge::new(position));
        with_cpu!(self.kernel, kernel => {
            let tree = Textbook { kernel, scorer, judge };
            root::choose(&mut self.thinker, tree, position, request, 0.0, |score| scorer.report(score))
        })
    }

    fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        let settings = &self.scorer.settings;
        let [own, other] =
            [position.board, position.board.passed()].map(|it| raw_values(settings, &it));
        let feature = |(index, factor): (usize, f64)| Feature {
            weight: settings.weights[index],
            ..Feature::new(NAMES[index], own[index], other[index], factor)
        };
        Some(Evaluation {
            features: settings.factors().into_iter().enumerate().map(feature).collect(),
        })
    }

    fn settings_file(&self) -> Option<String> {
        Some(file::write(&self.scorer.settings))
    }
}
