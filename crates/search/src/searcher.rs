//! Principal-variation search on one thread: what both styles share.

use tetrarch_core::Score;

use crate::busy::BusySet;
use crate::ordering::{Candidate, History};
use crate::{Halted, Meter, Style, Table, Tree};

/// Below this depth a subtree is too small for threads to share it out.
const SHARING_DEPTH: u8 = 5;

/// The scores that matter at a node, and how far it is from the leaves and the root.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub alpha: Score,
    pub beta: Score,
    pub depth: u8,
    pub ply: u8,
    /// The node's static value, if that is known already.
    pub estimate: Option<Score>,
}

impl Window {
    #[inline(always)]
    pub fn at_root(alpha: Score, beta: Score, depth: u8) -> Self {
        Self { alpha, beta, depth, ply: 0, estimate: None }
    }

    /// The window for a move whose score will have `bonus` added.
    #[inline(always)]
    pub fn less(self, bonus: Score) -> Self {
        Self { alpha: self.alpha.shifted(-bonus), beta: self.beta.shifted(-bonus), ..self }
    }

    /// Whether it only asks if the score is above `alpha`.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.beta - self.alpha <= Score::STEP
    }

    /// The window that only asks whether the score is above `alpha`.
    #[inline(always)]
    pub fn above(self, alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score::STEP, ..self }
    }

    #[inline(always)]
    fn for_child(self, plies: u8, estimate: Option<Score>) -> Self {
        let (depth, ply) = (self.depth.saturating_sub(plies), self.ply.wrapping_add(1));
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply, estimate }
    }
}

/// One thread's search of a [`Tree`].
pub struct Searcher<'a, T: Tree> {
    pub(crate) tree: T,
    pub(crate) table: &'a Table,
    pub(crate) busy: Option<&'a BusySet>,
    /// Counts the nodes, and tells when to stop.
    pub meter: Meter<'a>,
    pub(crate) history: History,
    pub(crate) scratch: T::Scratch,
}

impl<'a, T: Tree> Searcher<'a, T> {
    /// A searcher that keeps what it learns in `table`.
    pub fn new(tree: T, table: &'a Table, meter: Meter<'a>) -> Self {
        let history = History::new(T::MOVE_INDICES);
        Self { tree, table, busy: None, meter, history, scratch: T::Scratch::default() }
    }

    /// The value of `node` after `depth` plies. Outside `alpha..beta` it is only a bound.
    #[inline(always)]
    pub fn value(
        &mut self,
        node: &T::Node,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halted> {
        let window = Window::at_root(alpha, beta, depth);
        if window.is_null() {
            self.search::<false>(node, window)
        } else {
            self.search::<true>(node, window)
        }
    }

    /// `PV` is whether the window is open, which makes the node part of the expected line.
    #[inline(always)]
    pub(crate) fn search<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        match T::STYLE {
            Style::Probing => self.search_probing::<PV>(node, window),
            Style::Reducing => self.search_reducing::<PV>(node, window),
        }
    }

    /// Whether another thread is searching `child` now.
    #[inline(always)]
    pub(crate) fn is_taken(&self, child: &T::Node, depth: u8) -> bool {
        match self.busy {
            Some(busy) if depth >= SHARING_DEPTH => busy.contains(self.tree.key(child)),
            _ => false,
        }
    }

    /// The value of the move that leads to `child`. All but the first move of a node must pass
    /// a null-window test before they get the open window, and that test first
    /// goes `reduction` plies less deep.
    #[inline(always)]
    pub(crate) fn try_move<const PV: bool>(
        &mut self,
        child: &T::Node,
        Candidate { step, estimate, .. }: Candidate<T::Move>,
        window: Window,
        rank: usize,
        reduction: u8,
    ) -> Result<Score, Halted> {
        let plies = u8::from(!T::is_free(step));
        if PV && rank == 0 {
            return Ok(-self.search::<PV>(child, window.for_child(plies, estimate))?);
        }
        let busy = self.busy.filter(|_| rank > 0 && window.depth >= SHARING_DEPTH);
        if let Some(busy) = busy {
            busy.insert(self.tree.key(child));
        }
        let test = window.above(window.alpha);
        let mut score =
            -self.search::<false>(child, test.for_child(plies + reduction, estimate))?;
        if reduction > 0 && score > window.alpha {
            score = -self.search::<false>(child, test.for_child(plies, estimate))?;
        }
        if let Some(busy) = busy {
            busy.remove(self.tree.key(child));
        }
        if PV && window.alpha < score && score < window.beta {
            score = -self.search::<PV>(child, window.for_child(plies, estimate))?;
        }
        Ok(score)
    }
}
