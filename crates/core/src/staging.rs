//! Games as the page draws them.

use serde_json::{Value, json};

use crate::{Cell, Game, History, Referee, Side};

/// A game in progress that the page can draw. Its JSON is for that game's board alone.
pub trait Staged: Referee {
    /// What stays the same for the whole game.
    fn scenery(&self) -> Value;

    /// The rest, as far as `viewer` may see it. With no viewer, nothing is hidden.
    fn scene(&self, viewer: Option<Side>) -> Value;

    /// How a finished game ended, as words that can follow "wins" or "draw".
    fn manner_of_ending(&self) -> String {
        let lead = self.outcome().map_or(0.0, |outcome| outcome.score.units().abs());
        if lead == 0.0 { String::new() } else { format!("by {lead}") }
    }
}

impl<G: Game> Staged for History<G> {
    fn scenery(&self) -> Value {
        let rows = G::diagram(self.position(), None).rows;
        json!({ "ranks": rows.iter().map(|(number, _)| *number).collect::<Value>() })
    }

    fn scene(&self, _: Option<Side>) -> Value {
        let mark = |cell: &Cell| cell.piece.map_or('.', |side| ['0', '1'][side.index()]);
        let rows = G::diagram(self.position(), None).rows;
        let rows = rows.iter().map(|(_, cells)| cells.iter().map(mark).collect::<String>());
        json!({
            "rows": rows.collect::<Value>(),
            "mover": self.mover().index(),
            "legal": self.legal_moves().iter().map(ToString::to_string).collect::<Value>(),
            "last": self.last_move().map(|step| step.to_string()),
            "counts": G::standing(self.position()),
            "position": self.position().to_string(),
        })
    }

    fn manner_of_ending(&self) -> String {
        match G::outcome(self.position()) {
            Some(_) => G::manner_of_ending(self.position()),
            None => "at the move limit".to_owned(),
        }
    }
}
