//! Plain Monte Carlo tree search (UCT) with random playouts: the usual baseline.
//!
//! Each side picks its move by its own statistics, which is decoupled UCT where both move at once.

use std::marker::PhantomData;
use std::time::{Duration, Instant};

use rand::RngExt;

use crate::{
    Certainty, Choice, Game, Limit, Options, Parameter, Player, Random, Request, Result, Score,
    Seed, Side, StopSignal,
};

/// A playout that has not ended by then is judged as it stands.
const MAX_PLAYOUT_TURNS: usize = 400;
/// This bounds the memory. Later simulations still improve the statistics.
const MAX_EDGES: usize = 4_000_000;
/// The search has no depth of its own.
const SIMULATIONS_PER_PLY: u64 = 200;
const MOVES_ON_A_CLOCK: u32 = 30;
const EXPLORATION: f64 = std::f64::consts::SQRT_2;

/// A position in which nothing is hidden.
pub trait UctGame: Clone {
    /// What one side does in a turn.
    type Move: Copy;

    /// Appends a side's moves, which are none unless it is to move.
    fn list_moves(&self, side: Side, moves: &mut Vec<Self::Move>);

    /// Plays a turn, with a move for each side that has any.
    fn play(&mut self, moves: [Option<Self::Move>; 2]);

    /// The first side's share of the point, from 0 to 1, if the game is over.
    fn result(&self) -> Option<f32>;

    /// The same for a playout that is cut short.
    fn result_so_far(&self) -> f32 {
        0.5
    }
}

struct UctEdge<M> {
    step: M,
    visits: u32,
    /// For the side that makes it.
    points: f64,
}

struct UctNode<M> {
    visits: u32,
    /// By side, in a random order.
    edges: [Vec<UctEdge<M>>; 2],
    /// The node that each pair of edges leads to. A side with no move has the edge 0.
    children: Vec<([usize; 2], usize)>,
}

/// The search, with its one parameter and its random numbers.
pub struct Uct {
    exploration: f64,
    random: Random,
}

impl Uct {
    /// Takes out the option `exploration`.
    pub fn from_options(options: &mut Options) -> Result<Self> {
        let parameter = Parameter::new("exploration", EXPLORATION, 0.0..=100.0)
            .meaning("The constant of UCB1, where a win is worth 1.");
        Ok(Self { exploration: options.parameter(parameter)?, random: Seed::default().random() })
    }

    /// Makes its choices depend on `seed` alone.
    pub fn reseed(&mut self, seed: Seed) {
        self.random = seed.random();
    }

    fn node<G: UctGame>(&mut self, position: &G) -> UctNode<G::Move> {
        let edges = Side::BOTH.map(|side| {
            let mut moves = Vec::new();
            if position.result().is_none() {
                position.list_moves(side, &mut moves);
            }
            rand::seq::SliceRandom::shuffle(&mut moves[..], &mut self.random);
            moves.into_iter().map(|step| UctEdge { step, visits: 0, points: 0.0 }).collect()
        });
        UctNode { visits: 0, edges, children: Vec::new() }
    }

    /// By UCB1, after each edge has been tried once.
    fn select<M>(&self, edges: &[UctEdge<M>], visits: u32) -> usize {
        let log_visits = libm::log(visits.max(1).into());
        let bound = |edge: &UctEdge<M>| match f64::from(edge.visits) {
            0.0 => f64::INFINITY,
            visits => edge.points / visits + self.exploration * (log_visits / visits).sqrt(),
        };
        let bounds = edges.iter().map(bound).enumerate();
        bounds.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(place, _)| place)
    }

    fn playout<G: UctGame>(&mut self, mut position: G, moves: &mut Vec<G::Move>) -> f32 {
        for _ in 0..MAX_PLAYOUT_TURNS {
            if let Some(result) = position.result() {
                return result;
            }
            let turn = Side::BOTH.map(|side| {
                moves.clear();
                position.list_moves(side, moves);
                (!moves.is_empty()).then(|| moves[self.random.random_range(0..moves.len())])
            });
            position.play(turn);
        }
        position.result().unwrap_or_else(|| position.result_so_far())
    }

    /// The move of `side` with the most visits, among those that `is_allowed`. Its score is the mean
    /// result, from -1 to 1, and its nodes are the simulations.
    pub fn search<G: UctGame>(
        &mut self,
        (root, side): (&G, Side),
        is_allowed: impl Fn(G::Move) -> bool,
        limit: Limit,
        stop: &StopSignal,
    ) -> Choice<G::Move> {
        let (time, most) = match limit {
            Limit::Time(time) => (time, u32::MAX.into()),
            Limit::Clock(clock) => {
                let share = clock.remaining / MOVES_ON_A_CLOCK + clock.increment / 2;
                (share.min(clock.remaining / 2), u32::MAX.into())
            }
            Limit::Depth(depth) => (Duration::MAX, SIMULATIONS_PER_PLY * u64::from(depth)),
            Limit::Nodes(nodes) => (Duration::MAX, nodes.min(u32::MAX.into())),
            Limit::None => (Duration::MAX, u32::MAX.into()),
        };
        let started = Instant::now();
        let mut nodes = vec![self.node(root)];
        nodes[0].edges[side.index()].retain(|edge| is_allowed(edge.step));
        let (mut path, mut moves) = (Vec::new(), Vec::new());
        let (mut edge_count, mut depth) = (0, 0);
        while u64::from(nodes[0].visits) < most
            && (nodes[0].visits == 0 || started.elapsed() < time && !stop.is_raised())
        {
            let mut position = root.clone();
            let mut next = Some(0);
            while let Some(at) = next.filter(|&at| nodes[at].edges.iter().any(|it| !it.is_empty()))
            {
                let node = &nodes[at];
                let picks = node.edges.each_ref().map(|edges| self.select(edges, node.visits));
                position.play([0, 1].map(|side| Some(node.edges[side].get(picks[side])?.step)));
                path.push((at, picks));
                next = node.children.iter().find(|(by, _)| *by == picks).map(|(_, child)| *child);
            }
            let Some(&(parent, picks)) = path.last() else { break };
            if next.is_none() && edge_count < MAX_EDGES {
                let (leaf, number) = (self.node(&position), nodes.len());
                edge_count += 1 + leaf.edges[0].len() + leaf.edges[1].len();
                nodes[parent].children.push((picks, number));
                nodes.push(leaf);
            }
            let result = f64::from(self.playout(position, &mut moves));
            depth = depth.max(path.len());
            for (at, picks) in path.drain(..) {
                nodes[at].visits += 1;
                for (side, points) in [(0, result), (1, 1.0 - result)] {
                    if let Some(edge) = nodes[at].edges[side].get_mut(picks[side]) {
                        edge.visits += 1;
                        edge.points += points;
                    }
                }
            }
        }
        let edges = nodes[0].edges[side.index()].iter();
        let best = edges.max_by(|a, b| a.visits.cmp(&b.visits).then(a.points.total_cmp(&b.points)));
        let mean = best.map_or(0.5, |edge| edge.points / f64::from(edge.visits.max(1)));
        Choice {
            line: best.map(|edge| edge.step).into_iter().collect(),
            score: Score::rounded(2.0 * mean - 1.0),
            certainty: Certainty::Heuristic,
            depth: depth.min(u8::MAX.into()) as u8,
            nodes: nodes[0].visits.into(),
        }
    }
}

/// A position of a game with alternating turns.
struct InTurn<G: Game>(G::Position, PhantomData<fn() -> G>);

impl<G: Game> Clone for InTurn<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<G: Game> UctGame for InTurn<G> {
    type Move = G::Move;

    fn list_moves(&self, side: Side, moves: &mut Vec<G::Move>) {
        if side == G::mover(&self.0) {
            G::list_moves(&self.0, moves);
        }
    }

    fn play(&mut self, moves: [Option<G::Move>; 2]) {
        moves.into_iter().flatten().for_each(|step| self.0 = G::play(&self.0, step));
    }

    fn result(&self) -> Option<f32> {
        let winner = G::outcome(&self.0)?.winner;
        Some(winner.map_or(0.5, |winner| f32::from(winner == Side::First)))
    }
}

impl<G: Game> Player<G> for Uct {
    fn new_game(&mut self, seed: Seed) {
        self.reseed(seed);
    }

    fn choose(&mut self, position: &G::Position, request: &Request<G::Move>) -> Choice<G::Move> {
        let mover = G::mover(position);
        if let Some(outcome) = G::outcome(position) {
            return Choice::at_end(outcome.score_for(mover));
        }
        let root = InTurn::<G>(position.clone(), PhantomData);
        let is_allowed = |step| !request.excluded.contains(&step);
        self.search((&root, mover), is_allowed, request.limit, request.stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side in turn takes one to three, and whoever takes the last wins.
    #[derive(Clone)]
    struct Nim(u8, Side);

    impl UctGame for Nim {
        type Move = u8;

        fn list_moves(&self, side: Side, moves: &mut Vec<u8>) {
            moves.extend((1..=self.0.min(3)).filter(|_| side == self.1));
        }

        fn play(&mut self, [first, second]: [Option<u8>; 2]) {
            *self = Self(self.0 - first.or(second).unwrap(), self.1.other());
        }

        fn result(&self) -> Option<f32> {
            (self.0 == 0).then(|| f32::from(self.1 == Side::Second))
        }
    }

    #[test]
    fn it_finds_the_winning_move_for_either_side_and_spends_its_simulations() {
        let mut uct = Uct::from_options(&mut Options::default()).unwrap();
        for (left, side) in [5, 6, 7, 9, 10, 11].into_iter().zip(Side::BOTH.into_iter().cycle()) {
            let root = (&Nim(left, side), side);
            let choice = uct.search(root, |_| true, Limit::Nodes(5000), &StopSignal::default());
            assert_eq!((choice.line, choice.nodes), (vec![left % 4], 5000));
            assert!(choice.score.units() > 0.5);
        }
    }
}
