//! Principal variation search (PVS) on one thread: what both styles share.

use tetrarch_core::Score;

use crate::abdada::AbdadaTable;
use crate::history::HistoryTable;
use crate::move_picker::ScoredMove;
use crate::window::Window;
use crate::{GameTree, Halted, NodeCounter, TranspositionTable};

/// Below this depth a subtree is too small for threads to share it out.
const ABDADA_DEPTH: u8 = 5;

/// The parts of the search that differ between styles. It is sealed: no other crate can name it.
pub trait SearchStyle<T: GameTree> {
    /// Searches a node below the root.
    fn search<const PV: bool>(
        thread: &mut SearchThread<T>,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted>;

    /// The plies that a move takes from the remaining depth.
    fn depth_cost(mv: T::Move) -> u8;

    /// The late move reduction of a move at the root.
    fn root_reduction(tree: &T, depth: u8, move_count: usize) -> u8;

    /// The score of a child of the root without a search, for the side to move there.
    fn first_ply_score(tree: T, data: &mut T::ThreadData, child: &T::Node) -> Score;
}

/// One thread's search of a [`GameTree`].
pub struct SearchThread<'a, T: GameTree> {
    pub(crate) tree: T,
    pub(crate) tt: &'a TranspositionTable,
    pub(crate) abdada: Option<&'a AbdadaTable>,
    /// Counts the nodes, and tells when to stop.
    pub counter: NodeCounter<'a>,
    /// The depth of the iteration, which bounds the extensions.
    pub(crate) root_depth: u8,
    pub(crate) history: HistoryTable,
    pub(crate) data: T::ThreadData,
}

impl<'a, T: GameTree> SearchThread<'a, T> {
    /// A thread that keeps what it learns in `tt`.
    pub fn new(tree: T, tt: &'a TranspositionTable, counter: NodeCounter<'a>) -> Self {
        let history = HistoryTable::new(T::MOVE_INDICES);
        Self {
            tree,
            tt,
            abdada: None,
            counter,
            root_depth: 0,
            history,
            data: T::ThreadData::default(),
        }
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

    /// `PV` is whether this is a PV node, whose window is not null.
    #[inline(always)]
    pub(crate) fn search<const PV: bool>(
        &mut self,
        node: &T::Node,
        window: Window,
    ) -> Result<Score, Halted> {
        T::Style::search::<PV>(self, node, window)
    }

    /// ABDADA: whether another thread is searching `child` now, so that this one should defer it.
    #[inline(always)]
    pub(crate) fn should_defer(&self, child: &T::Node, depth: u8) -> bool {
        match self.abdada {
            Some(abdada) if depth >= ABDADA_DEPTH => abdada.contains(self.tree.key(child)),
            _ => false,
        }
    }

    /// PVS: the score of the move that leads to `child`. Only the first move of a node gets the
    /// full window at once. The others get a null window, `reduction` plies less deep, and a
    /// re-search if they beat alpha.
    #[inline(always)]
    pub(crate) fn pvs<const PV: bool>(
        &mut self,
        child: &T::Node,
        ScoredMove { mv, static_eval, .. }: ScoredMove<T::Move>,
        window: Window,
        move_count: usize,
        reduction: u8,
    ) -> Result<Score, Halted> {
        let plies = T::Style::depth_cost(mv);
        if PV && move_count == 0 {
            return Ok(-self.search::<PV>(child, window.for_child(plies, static_eval))?);
        }
        let abdada = self.abdada.filter(|_| move_count > 0 && window.depth >= ABDADA_DEPTH);
        if let Some(abdada) = abdada {
            abdada.insert(self.tree.key(child));
        }
        let null_window = window.null_above(window.alpha);
        let mut score =
            -self.search::<false>(child, null_window.for_child(plies + reduction, static_eval))?;
        if reduction > 0 && score > window.alpha {
            score = -self.search::<false>(child, null_window.for_child(plies, static_eval))?;
        }
        if let Some(abdada) = abdada {
            abdada.remove(self.tree.key(child));
        }
        if PV && window.alpha < score && score < window.beta {
            score = -self.search::<PV>(child, window.for_child(plies, static_eval))?;
        }
        Ok(score)
    }
}
