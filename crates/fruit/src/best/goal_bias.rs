//! A bias towards one fruit, against oscillation. While the opponent waits, every step can look as
//! good as any other, and the evaluation's noise would keep us from ever arriving.

use crate::action::{FruitAction, Strategy};
use crate::board::{Coord, set_bits};
use crate::material::Material;
use crate::position::FruitPosition;

/// What a step towards the goal is worth at first. Each detour doubles it.
const INITIAL_BIAS: f64 = 0.002;
/// The most that it is worth while the holdings are as good as anything that play promises.
const MAX_CONTENT_BIAS: f64 = 0.1;

/// The fruit that we have set out for.
#[derive(Debug, Default)]
pub(super) struct GoalBias {
    goal: Option<Coord>,
    /// The steps that did not lead to the goal, since our last take.
    detours: i32,
    is_content: bool,
}

fn leads_to(goal: Coord, from: Coord, step: FruitAction) -> bool {
    if from == goal {
        step == FruitAction::Take
    } else {
        from.moved(step).distance(goal) < from.distance(goal)
    }
}

impl GoalBias {
    fn goal(&self, position: &FruitPosition) -> Option<Coord> {
        let board = &position.board;
        let live = Material::of(position).live;
        self.goal.filter(|&goal| board.contains(goal) && board.fruit_at(goal, live).is_some())
    }

    /// What is added to each step's payoff.
    pub fn action_bias(&self, position: &FruitPosition) -> Strategy {
        let bias = libm::ldexp(INITIAL_BIAS, self.detours).min(if self.is_content {
            MAX_CONTENT_BIAS
        } else {
            2.0
        });
        let goal = self.goal(position);
        let own = position.squares[0];
        let is_favoured = |step| {
            position.board.contains(own.moved(step))
                && goal.is_some_and(|goal| leads_to(goal, own, step))
        };
        std::array::from_fn(|index| if is_favoured(FruitAction::ALL[index]) { bias } else { 0.0 })
    }

    /// `target` is the fruit that the search would go for after `step`.
    pub fn update(
        &mut self,
        position: &FruitPosition,
        step: FruitAction,
        target: Option<Coord>,
        is_content: bool,
    ) {
        self.is_content = is_content;
        if step == FruitAction::Take {
            self.goal = target;
            self.detours = 0;
        } else if self.action_bias(position).get(step as usize).is_none_or(|&bias| bias == 0.0) {
            self.detours += i32::from(self.goal(position).is_some());
            self.goal = target.or_else(|| nearest(position, Material::of(position).live));
        }
    }
}

fn nearest(position: &FruitPosition, fruit: u64) -> Option<Coord> {
    let squares = set_bits(fruit).map(|fruit| position.board.squares[fruit]);
    squares.min_by_key(|&square| position.squares[0].distance(square))
}

/// Whether one more detour would let a match's game end for want of a take.
pub(super) fn would_stall(position: &FruitPosition) -> bool {
    let steps = nearest(position, position.left).map_or(0, |it| position.squares[0].distance(it));
    let spare = position.board.stall_limit().checked_sub(position.idle + u32::from(steps) + 1);
    spare.is_some_and(|spare| spare <= 1)
}
