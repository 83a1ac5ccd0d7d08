//! Getting on with it. While the opponent waits, every step can look as good as any other, and the
//! evaluation's noise would have us dither for ever.

use crate::board::{Square, members};
use crate::position::Position;
use crate::stakes::Stakes;
use crate::step::{Step, Strategy};

/// What a step towards the goal is worth at first. Each step astray doubles it.
const FIRST_URGE: f64 = 0.002;
/// The most that it is worth while the holdings are as good as anything that play promises.
const MILD_URGE: f64 = 0.1;

/// The fruit that we have set out for.
#[derive(Debug, Default)]
pub(super) struct Resolve {
    goal: Option<Square>,
    /// The steps astray since our last take.
    strays: i32,
    is_content: bool,
}

fn leads_to(goal: Square, from: Square, step: Step) -> bool {
    if from == goal {
        step == Step::Take
    } else {
        from.moved(step).distance(goal) < from.distance(goal)
    }
}

impl Resolve {
    fn goal(&self, position: &Position) -> Option<Square> {
        let (board, live) = (&position.board, Stakes::of(position).live);
        self.goal.filter(|&goal| board.contains(goal) && board.fruit_at(goal, live).is_some())
    }

    /// What is added to each step's worth.
    pub fn urges(&self, position: &Position) -> Strategy {
        let urge =
            libm::ldexp(FIRST_URGE, self.strays).min(if self.is_content { MILD_URGE } else { 2.0 });
        let (goal, own) = (self.goal(position), position.squares[0]);
        let is_urged = |step| {
            position.board.contains(own.moved(step))
                && goal.is_some_and(|goal| leads_to(goal, own, step))
        };
        std::array::from_fn(|index| if is_urged(Step::ALL[index]) { urge } else { 0.0 })
    }

    /// `target` is the fruit that the search would go for after `step`.
    pub fn update(
        &mut self,
        position: &Position,
        step: Step,
        target: Option<Square>,
        is_content: bool,
    ) {
        self.is_content = is_content;
        if step == Step::Take {
            (self.goal, self.strays) = (target, 0);
        } else if self.urges(position).get(step as usize).is_none_or(|&urge| urge == 0.0) {
            self.strays += i32::from(self.goal(position).is_some());
            self.goal = target.or_else(|| nearest(position, Stakes::of(position).live));
        }
    }
}

fn nearest(position: &Position, fruit: u64) -> Option<Square> {
    let squares = members(fruit).map(|fruit| position.board.squares[fruit]);
    squares.min_by_key(|&square| position.squares[0].distance(square))
}

/// Whether one more step astray would let a match's game end for want of a take.
pub(super) fn would_stall(position: &Position) -> bool {
    let steps = nearest(position, position.left).map_or(0, |it| position.squares[0].distance(it));
    let spare = position.board.stall_limit().checked_sub(position.idle + u32::from(steps) + 1);
    spare.is_some_and(|spare| spare <= 1)
}
