//! Scoring each move of a game against the best one, by retrograde analysis.
//!
//! Each position has one value: the greater of what the move that was played led to, and what the
//! best other move promises. So a move's score is the next position's value, and the rows of a
//! review cannot disagree.

mod many;
mod searches;
mod summary;

pub use many::Reviewer;
use searches::Searches;
use serde::{Deserialize, Serialize};
pub use summary::{
    MoveCount, OpeningResult, PhaseLoss, RepeatedMistake, ReviewSummary, ReviewTally,
};
use tetrarch_core::{
    Advantage, Certainty, Choice, Game, History, Limit, PlayerSpec, Resources, Result, Scale,
    Score, Side, StopSignal,
};

/// Who reviews, and with what.
#[derive(Clone, Copy)]
pub struct ReviewSettings<'a> {
    /// A built-in player.
    pub player: &'a PlayerSpec,
    /// Its threads each search a position at a time.
    pub resources: Resources,
    /// For the search of each position. Without one, the review is the same on every run, machine
    /// and number of threads.
    pub limit: Option<Limit>,
    /// Ends it early.
    pub stop: &'a StopSignal,
    /// Hears how many positions are done, of one more than the game has moves.
    pub on_progress: &'a (dyn Fn(usize) + Sync),
}

/// One move of a [`Review`]. Its scores are for the side that played it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReviewedMove {
    /// Who played it.
    pub side: Side,
    /// The move.
    pub name: String,
    /// Its score, which is the value of the position after it.
    pub score: Score,
    /// What stands behind that score.
    pub certainty: Certainty,
    /// The value of the position before it, which is never lower.
    pub best_score: Score,
    /// What stands behind that value.
    pub best_certainty: Certainty,
    /// The better line, if there is one.
    pub better: Vec<String>,
    /// What it gave away, in the scale's units.
    pub loss: f64,
    /// `?!`, `?` or `??` for a loss of half a mistake, a mistake, or two and a half.
    #[serde(skip)]
    pub mark: &'static str,
    /// How its player stood before and after it, if it is a turning point.
    pub turn: Option<[Advantage; 2]>,
}

/// What each move of a game was worth.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// Every move, passes included.
    pub moves: Vec<ReviewedMove>,
    /// The positions that all its searches visited.
    pub nodes: u64,
}

fn mark_for(scale: Scale, loss: f64) -> &'static str {
    let marks = [(2.5, "??"), (1.0, "?"), (0.5, "?!")];
    marks.into_iter().find(|it| loss >= it.0 * scale.mistake).map_or("", |it| it.1)
}

impl ReviewedMove {
    /// `played` is the move's own score, and `alternative` the best other move, if there is one.
    fn new(
        scale: Scale,
        side: Side,
        name: String,
        played: (Score, Certainty),
        alternative: Option<Choice<String>>,
    ) -> Self {
        let (score, certainty) = played;
        let (best_score, best_certainty, better) = match alternative {
            Some(other) if other.score > score => {
                let certainty = Certainty::of_best((other.score, other.certainty), [played]);
                (other.score, certainty, other.line)
            }
            other => {
                let other = other.map(|other| (other.score, other.certainty));
                (score, Certainty::of_best(played, other), Vec::new())
            }
        };
        let loss = ((scale.measure(best_score) - scale.measure(score)) * 100.0).round() / 100.0;
        let mark = mark_for(scale, loss);
        let before = scale.advantage(best_score, best_certainty);
        let after = scale.advantage(score, certainty);
        let is_certain = certainty.min(best_certainty).settles_outcome();
        let turn = (after < before && (is_certain || !mark.is_empty())).then_some([before, after]);
        Self { side, name, score, certainty, best_score, best_certainty, better, loss, mark, turn }
    }

    /// Whether it is marked `?` or `??`.
    pub fn is_mistake(&self) -> bool {
        matches!(self.mark, "?" | "??")
    }

    /// The certainty of the loss: the lesser of the two scores'.
    pub fn loss_certainty(&self) -> Certainty {
        self.certainty.min(self.best_certainty)
    }
}

impl Review {
    pub(crate) fn of<G: Game>(
        game: &History<G>,
        settings: &ReviewSettings,
    ) -> Result<Option<Self>> {
        let &ReviewSettings { player, resources, limit, stop, on_progress } = settings;
        let mut found = Searches::new(game, limit, stop).run(player, &resources, on_progress)?;
        if stop.is_raised() {
            return Ok(None);
        }
        let nodes = found.iter().flatten().map(|choice| choice.nodes).sum();
        let last = found.pop().flatten().expect("no move is left out of the last search");
        let mut value = (last.score, last.certainty);
        let mut moves = Vec::new();
        for (ply, alternative) in found.into_iter().enumerate().rev() {
            let side = game.mover_at(ply);
            let name = game.moves()[ply].to_string();
            let alternative = alternative.as_ref().map(Choice::named);
            let played = (value.0.before_the_move(), value.1);
            let reviewed = ReviewedMove::new(G::SCALE, side, name, played, alternative);
            value = (reviewed.best_score, reviewed.best_certainty);
            moves.push(reviewed);
        }
        moves.reverse();
        Ok(Some(Self { moves, nodes }))
    }

    /// All that one side gave away.
    pub fn total_loss(&self, side: Side) -> f64 {
        let own = self.moves.iter().filter(|step| step.side == side);
        (own.fold(0.0, |sum, step| sum + step.loss) * 100.0).round() / 100.0
    }
}
