//! Scoring each move of a game against the best one.

use std::time::Duration;

use crate::{Choice, Game, History, Limit, Player, Request, Score, Side, StopSignal};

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

    fn advantage(self, score: Score, exact: bool) -> Advantage {
        let least = if exact { 0.0 } else { self.mistake / 2.0 };
        match score.units() {
            lead if lead > least => Advantage::Ahead,
            lead if lead < -least => Advantage::Behind,
            _ => Advantage::Level,
        }
    }
}

/// How a side stands. Where scores are exact, that is a loss, a draw or a win.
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
    /// Its score.
    pub score: Score,
    /// The best move's score, which is never lower.
    pub best_score: Score,
    /// The better line, if there is one.
    pub better: Vec<M>,
    /// Whether both scores are those of perfect play.
    pub exact: bool,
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
}

impl<M: Copy + Eq> ReviewedMove<M> {
    fn new(scale: Scale, side: Side, step: M, score: Score, best: &Choice<M>) -> Self {
        let (best_score, exact) = (best.score.max(score), best.exact);
        let loss = ((scale.measure(best_score) - scale.measure(score)) * 100.0).round() / 100.0;
        let marks = [(2.5, "??"), (1.0, "?"), (0.5, "?!")];
        let mark = marks.into_iter().find(|it| loss >= it.0 * scale.mistake).map_or("", |it| it.1);
        let [before, after] = [best_score, score].map(|it| scale.advantage(it, exact));
        let turn = (after < before && (exact || !mark.is_empty())).then_some([before, after]);
        let better = if best_score > score { best.line.clone() } else { Vec::new() };
        Self { side, step, score, best_score, better, exact, loss, mark, turn }
    }
}

impl<M: Copy + Eq> Review<M> {
    /// A limit under which the searches for a game of `plies` take eight seconds at most.
    pub fn usual_limit(plies: usize) -> Limit {
        Limit::Time(Duration::from_secs(4) / plies.clamp(20, 100_000) as u32)
    }

    /// Reviews a game from its end, so that each search profits from the one before. `limit` is for
    /// each search, and a move takes at most two. Returns nothing if `stop` is raised.
    pub fn of<G: Game<Move = M>>(
        game: &History<G>,
        player: &mut dyn Player<G>,
        limit: Limit,
        stop: &StopSignal,
        mut on_move: impl FnMut(),
    ) -> Option<Self> {
        let mut positions = vec![game.start().clone()];
        for (ply, &step) in game.moves().iter().enumerate() {
            positions.push(G::play(&positions[ply], step));
        }
        let mut search = |position: &G::Position, depth: u8| match G::outcome(position) {
            Some(outcome) => Choice::at_end(outcome.score_for(G::mover(position))),
            None if G::is_easily_solved(position) => {
                player.choose(position, &Request::new(Limit::None, stop))
            }
            None => player.choose(position, &Request::new(limit, stop).within(depth)),
        };
        let mut after = search(game.position(), u8::MAX);
        let mut moves = Vec::new();
        for (ply, &step) in game.moves().iter().enumerate().rev() {
            let (position, known) = (&positions[ply], after.score.before_the_move());
            let is_certain = after.exact || after.score.is_decisive();
            let mut best = if G::legal_moves(position).len() == 1 {
                Choice { line: vec![step], score: known, ..after }
            } else {
                search(position, u8::MAX)
            };
            let is_best = best.best_move() == Some(step);
            let score = if is_best && (best.exact || !is_certain) {
                best.score
            } else if is_certain {
                known
            } else {
                // Scores compare only if their searches end equally far on.
                let reply = search(&positions[ply + 1], best.depth.saturating_sub(1).max(1));
                best.exact &= reply.exact;
                reply.score.before_the_move()
            };
            if is_best || score > best.score {
                best.score = score;
            }
            moves.push(ReviewedMove::new(G::SCALE, G::mover(position), step, score, &best));
            after = best;
            on_move();
            if stop.is_raised() {
                return None;
            }
        }
        moves.reverse();
        Some(Self { moves })
    }

    /// All that one side gave away.
    pub fn total_loss(&self, side: Side) -> f64 {
        let own = self.moves.iter().filter(|step| step.side == side);
        (own.fold(0.0, |sum, step| sum + step.loss) * 100.0).round() / 100.0
    }
}
