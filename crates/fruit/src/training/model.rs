//! The network in training: its gradients, and Adam's steps.

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use tetrarch_core::Random;
use tetrarch_core::floats::{FloatKernel, Floats, descend, dot};

use crate::best::features::Terrain;
use crate::best::network::{Network, WIDE, Wide, squashed};
use crate::best::race::Race;
use crate::board::{MAX_KINDS, members};

const DECAY: f32 = 0.005;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Model {
    pub network: Network,
    velocity: Network,
    variance: Network,
}

/// The gradients of one batch.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Descent {
    pub gradients: Network,
    /// The two layers, transposed.
    kind_to_fruit: [Wide; WIDE],
    whole_to_kind: [Wide; 16],
}

/// The slopes of the units that were active.
#[inline(always)]
fn gated<const N: usize>(mut slopes: [f32; N], activity: &[f32; N]) -> [f32; N] {
    for (slope, &activity) in slopes.iter_mut().zip(activity) {
        *slope = if activity > 0.0 { *slope } else { 0.0 };
    }
    slopes
}

/// Adds one layer's gradients, and returns the slopes of its inputs.
#[inline(always)]
fn back_through<const N: usize>(
    kernel: impl FloatKernel,
    gradients: &mut [[f32; N]; WIDE],
    transposed: &[Wide; N],
    inputs: &Wide,
    slopes: &[f32; N],
) -> Wide {
    for (row, &input) in gradients.iter_mut().zip(inputs) {
        kernel.add_scaled(row, slopes, input);
    }
    let mut earlier = [0.0; WIDE];
    for (row, &slope) in transposed.iter().zip(slopes) {
        kernel.add_scaled(&mut earlier, row, slope);
    }
    earlier
}

impl Model {
    pub fn randomise(&mut self, random: &mut Random) {
        let network = &mut self.network;
        for (numbers, size) in [
            (network.fruit_rows.as_flattened_mut(), 0.05),
            (network.fruit_to_kind.as_flattened_mut(), 0.25),
            (network.kind_to_whole.as_flattened_mut(), 0.2),
            (&mut network.output, 0.3),
        ] {
            numbers.fill_with(|| random.random_range(-size..size));
        }
        network.whole_rows.as_flattened_mut().fill(0.2);
    }

    /// As if gradients had been large, so that the first steps are small.
    pub fn steady(&mut self) {
        self.variance.numbers_mut().fill(0.1);
    }

    #[inline(always)]
    pub fn begin(&self, descent: &mut Descent) {
        descent.kind_to_fruit =
            std::array::from_fn(|to| self.network.fruit_to_kind.map(|row| row[to]));
        descent.whole_to_kind =
            std::array::from_fn(|to| self.network.kind_to_whole.map(|row| row[to]));
    }

    /// Adds the gradients of half the squared error, and returns the error.
    #[inline(always)]
    pub fn learn(
        &self,
        kernel: impl FloatKernel,
        terrain: &Terrain,
        race: &Race,
        label: f32,
        descent: &mut Descent,
    ) -> f32 {
        let (network, Descent { gradients, kind_to_fruit, whole_to_kind }) =
            (&self.network, descent);
        let (open, whole_row) = (terrain.open_kinds(race), terrain.whole_row(race));
        let (mut activity, mut kinds) = ([[[0.0; WIDE]; 2]; MAX_KINDS], [0.0; WIDE]);
        for kind in members(open) {
            activity[kind] = network.of_kind(kernel, terrain, race, kind, whole_row);
            kernel.add_scaled(&mut kinds, &activity[kind][1], 1.0);
        }
        let whole = network.of_whole(kernel, &kinds, whole_row);
        let value = squashed(dot(&network.output, &whole));
        let room = (1.0 - value * value).max(0.0);
        let slope = (value - label) * room * room.sqrt();

        kernel.add_scaled(&mut gradients.output, &whole, slope);
        let slopes: Floats = gated(network.output.map(|weight| slope * weight), &whole);
        kernel.add_scaled(&mut gradients.whole_rows[whole_row], &slopes, 1.0);
        let by_kind =
            back_through(kernel, &mut gradients.kind_to_whole, whole_to_kind, &kinds, &slopes);
        for kind in members(open) {
            let (fruit, slopes) = (&activity[kind][0], gated(by_kind, &activity[kind][1]));
            kernel.add_scaled(&mut gradients.kind_rows[terrain.kind_row(race, kind)], &slopes, 1.0);
            kernel.add_scaled(&mut gradients.context_rows[whole_row], &slopes, 1.0);
            let by_fruit =
                back_through(kernel, &mut gradients.fruit_to_kind, kind_to_fruit, fruit, &slopes);
            terrain.for_each_fruit(
                race,
                kind,
                #[inline(always)]
                |rows| {
                    let slopes = gated(by_fruit, &network.of_fruit(kernel, &rows));
                    for row in rows {
                        kernel.add_scaled(&mut gradients.fruit_rows[row], &slopes, 1.0);
                    }
                },
            );
        }
        value - label
    }

    #[inline(always)]
    pub fn step(&mut self, descent: &mut Descent, rate: f32) {
        let parts =
            [&mut self.network, &mut descent.gradients, &mut self.velocity, &mut self.variance];
        descend(parts.map(Network::numbers_mut), rate, DECAY);
    }
}

#[test]
fn gradients_match_finite_differences() {
    use tetrarch_core::cpu::Portable;

    let position = &crate::samples::game(3)[20];
    let (terrain, race) =
        (Terrain::new(&position.board), Race::of(&crate::stakes::Scene::of(position)));
    let (mut model, mut descent) =
        (bytemuck::zeroed_box::<Model>(), bytemuck::zeroed_box::<Descent>());
    model.randomise(&mut tetrarch_core::Seed(1).random());
    model.begin(&mut descent);
    model.learn(Portable, &terrain, &race, 0.9, &mut descent);
    let gradients = descent.gradients.numbers().to_vec();
    let steep: Vec<_> = (0..gradients.len()).filter(|&at| gradients[at].abs() > 0.01).collect();
    let agrees = |&&at: &&usize| {
        let mut loss = |change: f32| {
            model.network.numbers_mut()[at] += change;
            model.learn(Portable, &terrain, &race, 0.9, &mut descent).powi(2) / 2.0
        };
        let [above, below, _] = [2e-4, -4e-4, 2e-4].map(&mut loss);
        ((above - below) / 4e-4 / gradients[at] - 1.0).abs() < 0.1
    };
    // A few units sit right at their bend.
    assert!(steep.len() > 500 && 100 * steep.iter().filter(agrees).count() > 97 * steep.len());
}
