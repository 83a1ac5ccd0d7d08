//! The arguments that alpha-beta passes from node to node.

use tetrarch_core::Score;

/// A node's alpha-beta window, and its distance from the leaves and the root.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
    pub depth: u8,
    pub ply: u8,
    /// The node's static evaluation, if that is known already.
    pub static_eval: Option<Score>,
}

impl Window {
    #[inline(always)]
    pub fn at_root(alpha: Score, beta: Score, depth: u8) -> Self {
        Self { alpha, beta, depth, ply: 0, static_eval: None }
    }

    /// The window for a move whose score will have `bonus` added.
    #[inline(always)]
    pub fn without_bonus(self, bonus: Score) -> Self {
        Self { alpha: self.alpha.shifted(-bonus), beta: self.beta.shifted(-bonus), ..self }
    }

    /// Whether it only asks if the score is above `alpha`.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.beta - self.alpha <= Score::STEP
    }

    /// The null window that asks whether the score is above `alpha`.
    #[inline(always)]
    pub fn null_above(self, alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score::STEP, ..self }
    }

    /// The negated window, `plies` nearer the leaves.
    #[inline(always)]
    pub fn for_child(self, plies: u8, static_eval: Option<Score>) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
            depth: self.depth.saturating_sub(plies),
            ply: self.ply.wrapping_add(1),
            static_eval,
        }
    }
}
