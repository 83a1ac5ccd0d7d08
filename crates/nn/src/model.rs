//! A network in training: minibatch descent, and the error on held-out samples.

use std::ops::Range;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Random, Result, StopSignal};

use crate::adam::{Adam, AdamSettings};
use crate::file;
use crate::samples::Samples;
use crate::schedule::Schedule;
use crate::trainable::Trainer;
use crate::weights::{Gradients, Weights};

/// How to descend.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Descent {
    /// The samples for each step.
    pub batch: usize,
    /// The optimiser's settings at the full learning rate.
    pub adam: AdamSettings,
    /// The share of that rate at each point of the run.
    pub schedule: Schedule,
    /// The instruction set, on which no result depends.
    pub kernel: InstructionSet,
}

/// Weights, with their optimiser.
pub struct Model {
    trainer: Trainer,
    weights: Weights,
    adam: Adam,
    /// A batch is always cut in two, so that its sums do not depend on the number of threads.
    gradients: [Gradients; 2],
}

/// Squared errors, by part of the game.
#[derive(Debug, Clone, Default)]
pub struct HeldOutErrors(Vec<(&'static str, f64, u64)>);

impl HeldOutErrors {
    /// Adds the errors that a weights file makes on `samples`.
    pub fn add(&mut self, trainer: &Trainer, file: &[u8], samples: &Samples) -> Result<()> {
        if self.0.is_empty() {
            self.0.extend(trainer.parts.iter().map(|&part| (part, 0.0, 0)));
        }
        for (part, error) in (trainer.errors)(&Weights::read(trainer.network, file)?, samples) {
            let (_, sum, count) = &mut self.0[part];
            *sum += f64::from(error).powi(2);
            *count += 1;
        }
        Ok(())
    }

    /// The root-mean-square error of each part that had samples.
    pub fn by_part(&self) -> Vec<(&'static str, f64)> {
        let measured = self.0.iter().filter(|(.., count)| *count > 0);
        measured.map(|&(part, sum, count)| (part, (sum / count as f64).sqrt())).collect()
    }
}

impl Model {
    /// With a new optimiser.
    pub fn new(trainer: Trainer, weights: Weights) -> Self {
        let (adam, gradients) =
            (Adam::new(trainer.network), [trainer.network; 2].map(Gradients::new));
        Self { trainer, weights, adam, gradients }
    }

    /// The model in a checkpoint, and what its run said of itself.
    pub fn from_checkpoint(trainer: Trainer, bytes: &[u8]) -> Result<(Self, serde_json::Value)> {
        let (weights, adam, run) = file::read_checkpoint(trainer.network, bytes)?;
        Ok((Self { adam, ..Self::new(trainer, weights) }, run))
    }

    /// The contents of a checkpoint.
    pub fn checkpoint(&self, run: serde_json::Value) -> Vec<u8> {
        file::write_checkpoint(&self.weights, &self.adam, run)
    }

    /// The contents of a weights file.
    pub fn export(&self) -> Vec<u8> {
        self.weights.export()
    }

    /// Fits to each sample once, in a random order, on rayon's threads. `progress` is the part of
    /// the whole run that this is. It ends early once `stop` is raised.
    pub fn fit(
        &mut self,
        samples: &Samples,
        descent: &Descent,
        progress: Range<f64>,
        random: &mut Random,
        stop: &StopSignal,
    ) {
        let Self { trainer, weights, adam, gradients } = self;
        let mut order: Vec<u32> = (0..samples.count() as u32).collect();
        order.shuffle(random);
        let steps = order.len().div_ceil(descent.batch);
        let mut halves = [0; 2].map(|count| trainer.samples(count));
        for step in 0..steps {
            if stop.is_raised() {
                return;
            }
            // Batches are equal, since Adam would take a full step for a short last one.
            let bound = |half: usize| (2 * step + half) * order.len() / (2 * steps);
            for (at, half) in halves.iter_mut().enumerate() {
                half.clear();
                half.extend_from(
                    samples,
                    order[bound(at)..bound(at + 1)].iter().map(|&it| it as usize),
                );
                (trainer.augment)(half, random);
            }
            gradients.par_iter_mut().zip(&halves).for_each(|(gradients, half)| {
                (trainer.backpropagate)(descent.kernel, weights, half, gradients);
            });
            let done = (step as f64 + 0.5) / steps as f64;
            let scale =
                descent.schedule.at(progress.start + done * (progress.end - progress.start));
            let settings = AdamSettings {
                sparse_rate: descent.adam.sparse_rate * scale,
                dense_rate: descent.adam.dense_rate * scale,
                ..descent.adam
            };
            adam.step(descent.kernel, weights, gradients, settings);
        }
    }
}
