//! What a game gives to the training pipeline.

use bytemuck::Pod;
use tetrarch_core::cpu::{Cpu, InstructionSet};
use tetrarch_core::{Random, Result};

use crate::network::Network;
use crate::samples::{Column, Samples, Shard};
use crate::selfplay::SelfPlay;
use crate::weights::{Gradients, Weights};

/// One group of games in this many is held out.
const HELD_OUT_EVERY: u32 = 32;

/// A game with a learned evaluation.
pub trait Trainable {
    /// A labelled position. Its size is a multiple of eight bytes.
    type Sample: Pod;

    /// The fields of a sample, in the order in which they lie in memory. Padding comes last.
    const COLUMNS: &'static [Column];
    /// The tensors that it learns.
    const NETWORK: &'static Network;
    /// The contents of the built-in weights file.
    const BUILT_IN: &'static [u8];
    /// The recipe of a run from random weights. Any other recipe says only what differs.
    const RECIPE: &'static str;
    /// The parts of the game for which errors are reported.
    const PARTS: &'static [&'static str];
    /// Games that share a map, and so are held out together.
    const GAMES_PER_GROUP: u32 = 1;
    /// The greatest depth that self-play can search.
    const MAX_DEPTH: u8 = 20;
    /// Whether self-play takes opponents from a [league](SelfPlay::league).
    const HAS_LEAGUE: bool = false;

    /// The samples of each game that `teacher`, a weights file, plays. `None` if it was stopped.
    fn self_play(teacher: &[u8], play: SelfPlay) -> Result<Option<Vec<Vec<Self::Sample>>>>;

    /// Whether a sample from a file can be fitted to.
    fn is_valid(sample: &Self::Sample) -> bool;

    /// Changes a sample at random into one that has the same label.
    fn augment(_sample: &mut Self::Sample, _random: &mut Random) {}

    /// Adds the gradient of the samples' loss, and returns that loss. Every sum has a fixed order.
    fn backpropagate(
        kernel: InstructionSet,
        weights: &Weights,
        samples: &[Self::Sample],
        gradients: &mut Gradients,
    ) -> f64;

    /// The index of a sample's part of the game, and the network's error there, if it has a label.
    fn error(weights: &Weights, sample: &Self::Sample) -> Option<(usize, f32)>;
}

/// The sum of `loss` over the samples and their places, compiled for the instructions of `cpu`.
/// Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn total_loss<S>(cpu: impl Cpu, samples: &[S], mut loss: impl FnMut(usize, &S) -> f32) -> f64 {
    cpu.run(
        #[inline(always)]
        || {
            let mut sum = 0.0;
            for (place, sample) in samples.iter().enumerate() {
                sum += f64::from(loss(place, sample));
            }
            sum
        },
    )
}

/// A [`Trainable`] with its types erased.
#[derive(Clone, Copy)]
pub struct Trainer {
    /// [`Trainable::COLUMNS`].
    pub columns: &'static [Column],
    /// [`Trainable::NETWORK`].
    pub network: &'static Network,
    /// [`Trainable::BUILT_IN`].
    pub built_in: &'static [u8],
    /// [`Trainable::RECIPE`].
    pub recipe: &'static str,
    /// [`Trainable::MAX_DEPTH`].
    pub max_depth: u8,
    /// [`Trainable::HAS_LEAGUE`].
    pub has_league: bool,
    /// Plays a shard with a weights file. `None` if it was stopped.
    pub self_play: fn(&[u8], SelfPlay) -> Result<Option<Shard>>,
    /// The index of the first sample that cannot be fitted to.
    pub first_invalid: fn(&Samples) -> Option<usize>,
    pub(crate) parts: &'static [&'static str],
    sample_bytes: usize,
    pub(crate) augment: fn(&mut Samples, &mut Random),
    pub(crate) backpropagate: fn(InstructionSet, &Weights, &Samples, &mut Gradients) -> f64,
    pub(crate) errors: fn(&Weights, &Samples) -> Vec<(usize, f32)>,
}

fn play_shard<G: Trainable>(teacher: &[u8], play: SelfPlay) -> Result<Option<Shard>> {
    let Some(played) = G::self_play(teacher, play)? else { return Ok(None) };
    let (mut samples, mut games) = (Samples::zeroed(size_of::<G::Sample>(), 0), Vec::new());
    for (game, of_game) in (0..).zip(played) {
        samples.extend(&of_game);
        games.resize(samples.count(), game);
    }
    // Not the first group, so that the smallest run still has something to fit to.
    let is_held_out = |game: &u32| game / G::GAMES_PER_GROUP % HELD_OUT_EVERY == 1;
    Ok(Some(Shard { held_out: games.iter().map(is_held_out).collect(), samples, games }))
}

impl Trainer {
    /// That of a game.
    pub fn of<G: Trainable>() -> Self {
        Self {
            columns: G::COLUMNS,
            network: G::NETWORK,
            built_in: G::BUILT_IN,
            recipe: G::RECIPE,
            max_depth: G::MAX_DEPTH,
            has_league: G::HAS_LEAGUE,
            self_play: play_shard::<G>,
            first_invalid: |samples| samples.typed().iter().position(|it| !G::is_valid(it)),
            parts: G::PARTS,
            sample_bytes: size_of::<G::Sample>(),
            augment: |samples, random| {
                samples.typed_mut().iter_mut().for_each(|sample| G::augment(sample, random));
            },
            backpropagate: |kernel, weights, samples, gradients| {
                G::backpropagate(kernel, weights, samples.typed(), gradients)
            },
            errors: |weights, samples| {
                samples.typed().iter().filter_map(|sample| G::error(weights, sample)).collect()
            },
        }
    }

    /// `count` of its samples, all zero.
    pub fn samples(&self, count: usize) -> Samples {
        Samples::zeroed(self.sample_bytes, count)
    }
}
