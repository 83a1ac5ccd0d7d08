//! One move: deepening the races, trying the exact solver, and choosing among equal steps.

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::floats::FloatKernel;
use tetrarch_search::{Budget, Meter};

use super::Decision;
use super::entries::values_after;
use super::race::Race;
use super::search::{History, Knowledge, Searcher};
use crate::board::{MAX_FRUIT, Square};
use crate::position::Position;
use crate::solver::{self, Effort};
use crate::stakes::Scene;
use crate::step::{Step, Strategy};
use crate::turn_game::{Tilt, TurnGame};

/// Up to this depth every entry of the matrix is searched.
const WHOLE_DEPTH: u8 = 2;
/// The depths for which it looks on for a quicker win.
const WINNING_DEPTHS: u8 = 4;
const SOLVER_MEGABYTES: usize = 128;
/// The weight of what a shallow search thinks of a step. Where a deep one sees no difference, the
/// opponent may yet see less.
const HUNCH: f64 = 0.002;

pub(super) struct Planner<'a> {
    pub knowledge: Knowledge<'a>,
    pub position: &'a Position,
    pub scene: Scene,
    /// What is added to each step's worth, for reasons that no search sees.
    pub urges: Strategy,
    pub budget: &'a Budget,
    /// Roughly the nodes that the move may take.
    pub capacity: u64,
    pub max_depth: u8,
}

impl Planner<'_> {
    pub fn decide<K: FloatKernel>(
        &self,
        cpu: K,
        kernel: InstructionSet,
        histories: &mut [History],
    ) -> Decision {
        let (Self { knowledge, scene, budget, .. }, board) = (self, &*self.position.board);
        let tuning = knowledge.tuning;
        let searcher = |history| Searcher::new(cpu, *knowledge, history, Meter::new(budget));
        let mut searchers: Vec<_> = histories.iter_mut().map(searcher).collect();
        let (mut game, mut hunch) = (TurnGame::unknown(board, scene, 0.0), Tilt::default());
        let tilt = |game: &TurnGame, hunch: &Tilt| {
            let means = game.means();
            let urge =
                |row| game.steps[0].get(row).map_or(0.0, |&step: &Step| self.urges[step as usize]);
            std::array::from_fn(|row| {
                f64::from(tuning.optimism) * means[row] + HUNCH * hunch[row] + urge(row)
            })
        };
        let (mut reached, mut wins, mut exact) = (0, 0, None);
        // Depth 0 is the evaluation alone, which no budget cuts short.
        for depth in 0..=self.max_depth {
            let matrices = if depth > WHOLE_DEPTH { tuning.turns as u8 } else { 0 };
            searchers.iter_mut().for_each(|searcher| searcher.guesses = 0);
            let mut values =
                |turns: &[[Step; 2]]| values_after(&mut searchers, scene, turns, depth, matrices);
            let mut next = game.clone();
            let renewed = match depth {
                ..=WHOLE_DEPTH => next.renew_all(values),
                _ => next.renew(|game| tilt(game, &hunch), &mut values),
            };
            if renewed.is_err() {
                break;
            }
            (game, reached) = (next, depth);
            hunch = if depth <= WHOLE_DEPTH { game.means() } else { hunch };
            wins = if game.matrix.solve().value > 1.0 { wins + 1 } else { 0 };
            let has_seen_enough =
                wins == WINNING_DEPTHS || searchers.iter().all(|it| it.guesses == 0);
            if has_seen_enough || depth == self.max_depth {
                exact = self.solve(kernel);
                break;
            } else if !budget.allows_iteration() {
                break;
            }
        }
        drop(searchers);
        let (value, [strategy, reply]) = match &exact {
            Some(exact) => self.among_equals(exact, &game, &tilt(&game, &hunch)),
            None => (game.solve().0, game.tilted(&tilt(&game, &hunch)).solve().1),
        };
        let (value, route) = (value.clamp(-1.0, 1.0), self.route([strategy, reply]));
        Decision {
            strategy,
            value,
            is_exact: exact.is_some(),
            depth: reached,
            nodes: budget.nodes(),
            route,
        }
    }

    /// Spends what the races have left of the budget, if that may be enough.
    fn solve(&self, kernel: InstructionSet) -> Option<TurnGame> {
        let (board, share) = (&self.position.board, f64::from(self.knowledge.tuning.solving));
        let is_hopeful =
            solver::expected_nodes(board, &self.scene) < (share * self.capacity as f64) as u64;
        let effort =
            is_hopeful.then(|| Effort::new(self.budget, self.capacity, SOLVER_MEGABYTES))?;
        solver::solve(board, &self.scene, kernel, effort).ok()
    }

    /// Of the optimal strategies, the one that leaves the opponent most room for mistakes, and
    /// that the races like best.
    fn among_equals(
        &self,
        exact: &TurnGame,
        races: &TurnGame,
        tilt: &Tilt,
    ) -> (f64, [Strategy; 2]) {
        let (value, plain) = exact.solve();
        // The solver's own preference, for the quicker way to a take that it needs, is far fainter than a tilt.
        let needs_take = value > f64::from(self.scene.stakes.standing()) + 1e-3;
        let is_overdue = 4 * self.position.idle >= self.position.board.stall_limit();
        if needs_take && (value > 0.999 || is_overdue) {
            return (value, plain);
        }
        let (means, [liked, _]) = (exact.means(), races.tilted(tilt).matrix.solve().chances);
        (
            value,
            exact
                .tilted(&std::array::from_fn(|row| 1e-3 * means[row] + 1e-4 * liked[row]))
                .solve()
                .1,
        )
    }

    /// Our targets along the line that the table holds, after the likeliest turn.
    fn route(&self, strategies: [Strategy; 2]) -> Vec<Square> {
        let likeliest = |chances: Strategy| {
            let by_chance =
                |a: &&Step, b: &&Step| chances[**a as usize].total_cmp(&chances[**b as usize]);
            *Step::LEGAL.iter().max_by(by_chance).expect("there are steps")
        };
        let board = &self.position.board;
        let mut race = Race::of(&self.scene.after(board, strategies.map(likeliest)));
        let (mut route, mut is_ours) = (Vec::new(), true);
        for _ in 0..2 * MAX_FRUIT {
            let Some(fruit) = self.knowledge.target(&race) else { break };
            let leg = self.knowledge.leg(&race, fruit);
            route.extend(is_ours.then_some(board.squares[fruit]));
            (race, is_ours) = (leg.race, is_ours != leg.is_swapped);
        }
        route
    }
}
