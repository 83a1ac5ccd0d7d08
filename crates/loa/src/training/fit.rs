//! Gradient descent by Adam, on the cross-entropy of the result and of the best move.
//!
//! Every sum has a fixed order, so the outcome is the same on any CPU and any number of threads.
//! `black_box` keeps the compiler from breaking vectors up to suit the scalar code that follows.

use std::hint::black_box;

use bytemuck::{bytes_of_mut, cast_ref, cast_slice_mut};
use rayon::prelude::*;
use tetrarch_core::Side;
use tetrarch_search::{MAX_MOVES, MoveList};

use super::model::{LANES, Lanes, MAX_WEIGHT, Model, Weights};
use super::selfplay::{Sample, chance};
use crate::Move;
use crate::board::Board;
use crate::kernel::{IndexList, Kernel};
use crate::network::ratings::Setting;
use crate::network::{HIDDEN, INPUTS, PRODUCTS, Survey, WIDTH, planes};
use crate::shape::Shape;

pub(super) const BATCH: usize = 2048;
/// A batch is cut into this many parts for the threads.
const PARTS: usize = 2;
/// The vectors in half a row.
const HALF: usize = PRODUCTS / LANES;
/// Some 70 rows move together, so larger steps would push whole units out of their range for good.
const ROW_RATE: f32 = 0.001;
const HEAD_RATE: f32 = 0.002;
/// The ratings are few and soon learnt, so they are fitted to only one sample in this many.
const RATED_EVERY: usize = 4;

impl Sample {
    /// The same in one of the board's eight orientations.
    pub fn turned(self, orientation: u8) -> Self {
        let turned = |squares| self.size.turned(squares, orientation);
        let [from, to] =
            [self.best.from(), self.best.to()].map(|square| turned(1 << square).ilog2());
        let best = if from == to { Move::PASS } else { Move::new(from as usize, to as usize) };
        Self { own: turned(self.own), other: turned(self.other), best, ..self }
    }

    #[inline(always)]
    pub fn survey(&self, kernel: impl Kernel) -> (Board, [Survey; 2]) {
        let board = Board::new(self.own, self.other, Side::First, self.size);
        let (own, other) = (Shape::of(self.own), Shape::of(self.other));
        (board, [Survey::new(kernel, &board, own), Survey::new(kernel, &board, other)])
    }
}

/// Room for the gradient of each part of a batch.
pub(super) struct Gradients(Box<[Weights; PARTS]>);

impl Gradients {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// One step. `pace`, at most one, scales the learning rate.
    pub fn descend(&mut self, kernel: impl Kernel, model: &mut Model, batch: &[Sample], pace: f32) {
        let parts = batch.par_chunks(batch.len().div_ceil(PARTS));
        self.0.par_iter_mut().zip(parts).for_each(|(gradient, samples)| {
            kernel.run(
                #[inline(always)]
                || add_gradients(kernel, &model.weights, gradient, samples),
            );
        });
        kernel.run(
            #[inline(always)]
            || self.step(model, pace),
        );
    }

    #[inline(always)]
    fn step(&mut self, model: &mut Model, pace: f32) {
        fn numbers(weights: &mut Weights) -> &mut [f32] {
            cast_slice_mut(bytes_of_mut(weights))
        }
        let Model { weights, moments: [means, squares] } = model;
        let [first, second] = &mut *self.0;
        let [weights, means, squares, first, second] =
            [weights, means, squares, first, second].map(numbers);
        let rows = INPUTS * WIDTH;
        for (part, rate) in [(0..rows, ROW_RATE * pace), (rows..weights.len(), HEAD_RATE * pace)] {
            let moments = means[part.clone()].iter_mut().zip(&mut squares[part.clone()]);
            let slopes = first[part.clone()].iter_mut().zip(&mut second[part.clone()]);
            for ((weight, (mean, square)), (first, second)) in
                weights[part].iter_mut().zip(moments).zip(slopes)
            {
                let slope = std::mem::take(first) + std::mem::take(second);
                // The tiny terms keep idle weights' means from decaying into slow subnormal numbers.
                *mean += 0.1 * (slope - *mean) + 1e-20;
                *square += 0.005 * (slope * slope - *square) + 1e-7;
                *weight = (*weight - rate * *mean / square.sqrt()).clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        }
    }
}

#[inline(always)]
fn add_gradients(
    kernel: impl Kernel,
    weights: &Weights,
    gradient: &mut Weights,
    samples: &[Sample],
) {
    let mut inputs = IndexList::<{ INPUTS + 64 }>::new();
    let mut transposed = [[Lanes::ZERO; HALF]; HIDDEN];
    for (unit, row) in transposed.iter_mut().enumerate() {
        for (weight, column) in cast_slice_mut::<_, f32>(row).iter_mut().zip(&weights.hidden) {
            *weight = column.0[unit];
        }
    }
    for (index, sample) in samples.iter().enumerate() {
        let (board, sides) = sample.survey(kernel);
        inputs.clear();
        for (plane, squares) in planes(&sides).into_iter().enumerate() {
            kernel.append_squares(&mut inputs, squares, 64 * plane as u16);
        }
        learn_result(weights, &transposed, gradient, inputs.as_slice(), sample.label);
        if index % RATED_EVERY == 0 {
            let mut moves = MoveList::new();
            board.list_moves(kernel, &mut moves);
            learn_move(
                weights,
                gradient,
                &Setting::new(kernel, &board, sides),
                &moves,
                sample.best,
            );
        }
    }
}

/// The hidden layer's weights, by unit.
type Transposed = [[Lanes; HALF]; HIDDEN];

#[inline(always)]
fn learn_result(
    weights: &Weights,
    transposed: &Transposed,
    gradient: &mut Weights,
    inputs: &[u16],
    label: f32,
) {
    let mut sums = [Lanes::ZERO; 2 * HALF];
    for &input in inputs {
        for (sum, &row) in sums.iter_mut().zip(&weights.rows[usize::from(input)]) {
            sum.add_scaled(row, 1.0);
        }
    }
    let clipped = |sum: f32| sum.clamp(0.0, 1.0);
    let mut products = [Lanes::ZERO; HALF];
    for part in 0..HALF {
        products[part] = sums[part].with(sums[HALF + part], |a, b| clipped(a) * clipped(b));
    }
    let products: &[f32; PRODUCTS] = cast_ref(black_box(&products));
    let mut chains = [weights.biases, Lanes::ZERO, Lanes::ZERO, Lanes::ZERO];
    for (products, rows) in
        products.as_chunks::<4>().0.iter().zip(weights.hidden.as_chunks::<4>().0)
    {
        for link in 0..4 {
            chains[link].add_scaled(rows[link], products[link]);
        }
    }
    let add = |a, b| a + b;
    let [a, b, c, d] = *black_box(&chains);
    let hidden = a.with(b, add).with(c.with(d, add), |a, b| (a + b).max(0.0));
    let output = black_box(hidden.with(weights.outputs, |a, b| a * b)).0.iter().sum();
    let error = chance(output) - label;

    gradient.outputs.add_scaled(hidden, error);
    let slopes =
        hidden.with(weights.outputs, |active, it| if active > 0.0 { error * it } else { 0.0 });
    gradient.biases.add_scaled(slopes, 1.0);
    for (row, &product) in gradient.hidden.iter_mut().zip(products) {
        row.add_scaled(slopes, product);
    }
    let mut at_products = [Lanes::ZERO; HALF];
    for (rows, &slope) in transposed.iter().zip(&black_box(&slopes).0) {
        for part in 0..HALF {
            at_products[part].add_scaled(rows[part], slope);
        }
    }
    let mut at_sums = [Lanes::ZERO; 2 * HALF];
    for (part, at_sum) in at_sums.iter_mut().enumerate() {
        let partner = sums[(part + HALF) % (2 * HALF)];
        let slope = at_products[part % HALF].with(partner, |slope, sum| slope * clipped(sum));
        *at_sum =
            slope.with(sums[part], |slope, sum| if clipped(sum) == sum { slope } else { 0.0 });
    }
    for &input in inputs {
        for (row, &slope) in gradient.rows[usize::from(input)].iter_mut().zip(&at_sums) {
            row.add_scaled(slope, 1.0);
        }
    }
}

#[inline(always)]
fn learn_move(
    weights: &Weights,
    gradient: &mut Weights,
    setting: &Setting,
    moves: &[Move],
    best: Move,
) {
    let (mut odds, mut total) = ([0.0; MAX_MOVES], 0.0);
    for (odds, &step) in odds.iter_mut().zip(moves) {
        let entries = setting.entries(step);
        *odds = libm::expf(entries.iter().map(|&place| weights.ratings[place]).sum());
        total += *odds;
    }
    for (odds, &step) in odds.iter().zip(moves) {
        for place in setting.entries(step) {
            gradient.ratings[place] += odds / total - f32::from(step == best);
        }
    }
}
