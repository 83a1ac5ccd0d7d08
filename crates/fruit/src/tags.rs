//! The cases of the rules that a game contains, as its trace names them.

use crate::action::FruitAction;
use crate::position::FruitPosition;

const OF_TURNS: [&str; 9] = [
    "split",
    "off_board",
    "take_empty",
    "both_take_empty",
    "take_apart",
    "take_while_shared",
    "swap",
    "pass",
    "invalid",
];

#[derive(Clone, Default)]
pub(crate) struct RuleTags([bool; OF_TURNS.len()]);

impl RuleTags {
    pub fn add_turn(&mut self, before: &FruitPosition, steps: [FruitAction; 2]) {
        let [a, b] = before.squares;
        let takes = before.takes(steps).map(|fruit| fruit.is_some());
        let next = [a.moved(steps[0]), b.moved(steps[1])];
        let in_vain = [0, 1].map(|side| steps[side] == FruitAction::Take && !takes[side]);
        let cases = [
            a == b && takes == [true; 2],
            !next.iter().all(|&square| before.board.contains(square)),
            in_vain.contains(&true),
            a == b && in_vain == [true; 2],
            a != b && takes == [true; 2],
            a == b && takes[0] != takes[1],
            a != b && next == [b, a],
            steps.contains(&FruitAction::Pass),
            steps.contains(&FruitAction::Invalid),
        ];
        for (seen, case) in self.0.iter_mut().zip(cases) {
            *seen |= case;
        }
    }

    pub fn names(&self, last: &FruitPosition, has_stalled: bool) -> Vec<&'static str> {
        let verdict = last.verdict();
        let is_early = last.left != 0;
        let board = &last.board;
        let winner = verdict.filter(|&margin| margin != 0).map(|margin| usize::from(margin < 0));
        let types_won = |side: usize| last.counts().filter(|it| it[side] > it[2]).count();
        let is_narrow = winner.is_some_and(|side| 2 * types_won(side) <= board.totals.len());
        let holds_half = |[a, b, total]: [i32; 3]| a.max(b) == total && a + b < 2 * total;
        let of_the_end = [
            ("early_win", winner.is_some() && is_early),
            ("early_tie", verdict == Some(0) && is_early),
            ("win_without_majority", is_narrow),
            ("early_win_without_majority", is_narrow && is_early),
            ("half_held", winner.is_some() && last.counts().any(holds_half)),
            ("5x5", [board.width, board.height] == [5; 2]),
            ("15x15", [board.width, board.height] == [15; 2]),
            ("stalled", has_stalled),
        ];
        let all = OF_TURNS.into_iter().zip(self.0).chain(of_the_end);
        all.filter_map(|(name, applies)| applies.then_some(name)).collect()
    }
}
