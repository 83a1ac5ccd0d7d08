//! The baseline `mcts`: decoupled UCT with random playouts.

use tetrarch_core::{Action, Agent, Choice, Forfeit, Seed, Side, StopSignal, Turn, Uct, UctGame};

use crate::action::FruitAction::{self, East, North, Pass, South, Take, West};
use crate::position::FruitPosition;
use crate::view::PlayerView;

fn share_of_point(lead: i32) -> f32 {
    (1 + lead.signum()) as f32 / 2.0
}

impl UctGame for FruitPosition {
    type Move = FruitAction;

    /// Those that do nothing are all the same as a pass.
    fn list_moves(&self, side: Side, moves: &mut Vec<FruitAction>) {
        let here = self.squares[side.index()];
        let steps = [North, South, East, West].into_iter();
        moves.extend(steps.filter(|&step| self.board.after(here, step) != here));
        moves.push(if self.board.fruit_at(here, self.left).is_some() { Take } else { Pass });
    }

    fn play(&mut self, moves: [Option<FruitAction>; 2]) {
        Self::play(self, moves.map(|step| step.unwrap_or(Pass)));
    }

    fn result(&self) -> Option<f32> {
        self.verdict().map(share_of_point)
    }

    fn result_so_far(&self) -> f32 {
        share_of_point(self.standing())
    }
}

pub(crate) struct Mcts(pub Uct);

impl Agent for Mcts {
    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        self.0.reseed(seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        // A view shows its player as the first.
        let root = (&PlayerView::of(turn.observation).position, Side::First);
        let choice = self.0.search(root, |_| true, *turn.limit, turn.stop);
        let action = PlayerView::action(choice.best_move().unwrap_or(Pass));
        if let Some(on_notes) = turn.on_notes {
            let line = vec![turn.observation.action_name(action)];
            let Choice { score, certainty, depth, nodes, .. } = choice;
            on_notes(Choice { line, score, certainty, depth, nodes }.notes());
        }
        Ok(action)
    }
}
