//! Scoring each move of a game against the best one, by retrograde analysis.
//!
//! Each position has one value: the greater of what the move that was played led to, and what the
//! best other move promises. So a move's score is the next position's value, and the rows of a
//! review cannot disagree.

mod searches;

use searches::Searches;

use crate::{
    Certainty, Choice, Game, History, Limit, PlayerSpec, Resources, Result, Score, Side, StopSignal,
};

/// What a game's scores mean to a player.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The name of their unit, in the plural.
    pub unit: &'static str,
    /// The loss of a move that is called a mistake. Half as much is an advantage.
    pub mistake: f64,
    /// No lead counts for more than this, not even a forced win.
    pub greatest: f64,
}

impl Scale {
    /// For scores that are the logarithm of the odds of winning.
    pub const LOG_ODDS: Self = Self { unit: "log-odds", mistake: 1.0, greatest: 6.0 };

    /// A score in units, within the greatest.
    pub fn measure(self, score: Score) -> f64 {
        score.units().clamp(-self.greatest, self.greatest)
    }

    /// How a side with this score stands.
    pub fn advantage(self, score: Score, certainty: Certainty) -> Advantage {
        let least = if certainty.settles_outcome() { 0.0 } else { self.mistake / 2.0 };
        match score.units() {
            lead if lead > least => Advantage::Ahead,
            lead if lead < -least => Advantage::Behind,
            _ => Advantage::Level,
        }
    }
}

/// How a side stands. Where the outcome is certain, that is a loss, a draw or a win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advantage {
    /// Clearly worse.
    Behind,
    /// Neither.
    Level,
    /// Clearly better.
    Ahead,
}

/// One move of a [`Review`]. Its scores are for the side that played it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove<M> {
    /// Who played it.
    pub side: Side,
    /// The move.
    pub step: M,
    /// Its score, which is the value of the position after it.
    pub score: Score,
    /// What stands behind that score.
    pub certainty: Certainty,
    /// The value of the position before it, which is never lower.
    pub best_score: Score,
    /// What stands behind that value.
    pub best_certainty: Certainty,
    /// The better line, if there is one.
    pub better: Vec<M>,
    /// What it gave away, in the [`Scale`]'s units.
    pub loss: f64,
    /// `?!`, `?` or `??` for a loss of half a mistake, a mistake, or two and a half.
    pub mark: &'static str,
    /// How its player stood before and after it, if it is a turning point.
    pub turn: Option<[Advantage; 2]>,
}

/// What each move of a game was worth.
#[derive(Debug, Clone, PartialEq)]
pub struct Review<M> {
    /// Every move, passes included.
    pub moves: Vec<ReviewedMove<M>>,
    /// The positions that all its searches visited.
    pub nodes: u64,
}

impl<M> ReviewedMove<M> {
    /// `played` is the move's own score, and `alternative` the best other move, if there is one.
    fn new(
        scale: Scale,
        side: Side,
        step: M,
        played: (Score, Certainty),
        alternative: Option<Choice<M>>,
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
        let marks = [(2.5, "??"), (1.0, "?"), (0.5, "?!")];
        let mark = marks.into_iter().find(|it| loss >= it.0 * scale.mistake).map_or("", |it| it.1);
        let before = scale.advantage(best_score, best_certainty);
        let after = scale.advantage(score, certainty);
        let is_certain = certainty.min(best_certainty).settles_outcome();
        let turn = (after < before && (is_certain || !mark.is_empty())).then_some([before, after]);
        Self { side, step, score, certainty, best_score, best_certainty, better, loss, mark, turn }
    }

    /// The certainty of the loss: the lesser of the two scores'.
    pub fn loss_certainty(&self) -> Certainty {
        self.certainty.min(self.best_certainty)
    }
}

impl<M: Copy + Eq> Review<M> {
    /// Reviews a game with a built-in player. `limit` is for the search of each position; without
    /// one, the review is the same on every run, machine and number of threads.
    ///
    /// `on_progress` hears how many positions are done, of one more than the game has moves.
    /// There is no review if `stop` is raised.
    pub fn of<G: Game<Move = M>>(
        game: &History<G>,
        player: &PlayerSpec,
        resources: &Resources,
        limit: Option<Limit>,
        stop: &StopSignal,
        on_progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Option<Self>> {
        let mut found = Searches::new(game, limit, stop).run(player, resources, on_progress)?;
        if stop.is_raised() {
            return Ok(None);
        }
        let nodes = found.iter().flatten().map(|choice| choice.nodes).sum();
        let last = found.pop().flatten().expect("no move is left out of the last search");
        let mut value = (last.score, last.certainty);
        let mut moves = Vec::new();
        for (ply, alternative) in found.into_iter().enumerate().rev() {
            let side = game.mover_at(ply);
            let step = game.moves()[ply];
            let played = (value.0.before_the_move(), value.1);
            let reviewed = ReviewedMove::new(G::SCALE, side, step, played, alternative);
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
