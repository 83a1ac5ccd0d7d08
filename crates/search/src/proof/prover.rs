//! Running df-pn in slices, on any number of threads, for whichever side looks nearer to a win.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tetrarch_core::{Certainty, Choice, ProofProgress, Score};

use super::ProofTree;
use super::children::{Child, defence, principal};
use super::dfpn::{Children, Dfpn, SharedState};
use super::entry::Status;
use super::table::{Goal, ProofTable};
use crate::abdada::AbdadaTable;
use crate::{NodeCounter, SearchBudget, TranspositionTable};

/// A shorter slice ends before a thread could start.
const HELPER_NODES: u64 = 10_000;
/// Each ply keeps a list of its children.
const STACK_BYTES: usize = 16 << 20;

/// The position to solve, and what a search of it may use.
#[derive(Clone, Copy)]
pub(super) struct Prover<'a, T: ProofTree> {
    pub tree: T,
    pub root: &'a T::Node,
    pub moves: &'a [T::Move],
    pub tt: &'a TranspositionTable,
    pub budget: &'a SearchBudget,
    pub threads: usize,
}

impl<'a, T: ProofTree> Prover<'a, T> {
    fn thread(self, goal: Goal, nodes: u64) -> Dfpn<'a, T> {
        let table = ProofTable { tt: self.tt, goal };
        Dfpn::new(self.tree, table, NodeCounter::new(self.budget), nodes)
    }

    /// Searches for about `nodes` on each thread.
    pub fn search(self, goal: Goal, nodes: u64) -> (Status, Children<T>) {
        let shared = &SharedState { busy: AbdadaTable::new(), is_done: AtomicBool::new(false) };
        let helpers = if nodes < HELPER_NODES { 0 } else { self.threads - 1 };
        let work = move || {
            let mut thread = self.thread(goal, nodes);
            thread.shared = (helpers > 0).then_some(shared);
            let found = thread.solve(self.root, 0, self.moves);
            shared.is_done.store(true, Relaxed);
            found
        };
        std::thread::scope(|scope| {
            // If the system has no more threads to give, the search only gets slower.
            let spawn = |_| {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
            };
            let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
            let own = work();
            let others = helpers.into_iter().map(|it| it.join().expect("a search does not panic"));
            others.fold(own, |best, other| if best.0.is_open() { other } else { best })
        })
    }

    /// What the table knows of the moves after `line`.
    fn children_after(self, thread: &mut Dfpn<T>, line: &[T::Move]) -> Children<T> {
        self.tree.run(
            #[inline(always)]
            || {
                let (tree, mut node, mut children) = (self.tree, *self.root, Children::<T>::new());
                thread.enter(&node, tree.proof_key(&node), 0);
                for (ply, &mv) in (1..).zip(line) {
                    node = tree.play(&node, mv);
                    thread.enter(&node, tree.proof_key(&node), ply);
                }
                let ply = line.len() as u8;
                if thread.certain_status(&node, ply).is_none() {
                    let mut moves = crate::MoveList::new();
                    tree.moves(&node, &mut moves);
                    thread.list_children(&node, ply, &moves, &mut children);
                }
                for child in children.iter_mut().filter(|child| child.entry.status.is_open()) {
                    let certain = thread.certain_status(&tree.play(&node, child.mv), ply + 1);
                    child.entry.status = certain.unwrap_or(child.entry.status);
                }
                children
            },
        )
    }

    /// A proof of `plies` as an answer. Its line goes as far as the table has it.
    pub fn proved(self, goal: Goal, plies: u8, children: &[Child<T::Move>]) -> Choice<T::Move> {
        let mut thread = self.thread(goal, 0);
        let mut line = Vec::from_iter(principal(children, goal.mover_attacks).map(|it| it.mv));
        while line.len() < plies.into()
            && let children = self.children_after(&mut thread, &line)
            && let Some(next) = principal(&children, goal.attacks_at(line.len() as u8))
        {
            line.push(next.mv);
        }
        let score = if goal.mover_attacks { Score::win_in(plies) } else { -Score::win_in(plies) };
        let certainty = if plies == 1 { Certainty::Exact } else { Certainty::Proved };
        Choice { line, score, certainty, depth: 0, nodes: 0 }
    }

    fn progress(self, goal: Goal, proof_number: f32, children: &[Child<T::Move>]) -> Attempt<T> {
        let cost = |child: &&Child<_>| match child.entry.status {
            Status::Open(numbers) => numbers.proof.to_bits(),
            _ => u32::MAX,
        };
        let first = children.iter().min_by_key(cost).filter(|_| goal.mover_attacks).map(|it| it.mv);
        let after_first = first.map(|mv| self.children_after(&mut self.thread(goal, 0), &[mv]));
        let replies = after_first.as_deref().unwrap_or(children);
        let proved = replies.iter().filter(|reply| reply.entry.status.plies().is_some()).count();
        Attempt::Open { proof_number, first, replies: [proved, replies.len()] }
    }
}

/// How the search for one side's win stands.
#[derive(Clone, Copy)]
enum Attempt<T: ProofTree> {
    Open {
        proof_number: f32,
        first: Option<T::Move>,
        replies: [usize; 2],
    },
    /// With a move that avoids the loss, if the attacker is not to move.
    Disproved(Option<T::Move>),
}

/// The searches for the mover's win and for its loss.
pub(super) struct Attempts<T: ProofTree> {
    attempts: [Attempt<T>; 2],
    spent: [u64; 2],
}

impl<T: ProofTree> Attempts<T> {
    /// `estimate` is the mover's score by some other search.
    pub fn new(estimate: Score) -> Self {
        let open = |proof_number| Attempt::Open { proof_number, first: None, replies: [0; 2] };
        let numbers = if estimate < Score::ZERO { [1.0, 0.0] } else { [0.0, 1.0] };
        Self { attempts: numbers.map(open), spent: [0; 2] }
    }

    /// Which to go on with. Each gets a share of the nodes in inverse proportion to its proof
    /// number, so a misjudged one is not starved.
    fn next(&self, by_share: bool) -> Option<usize> {
        let cost = |side: usize| match self.attempts[side] {
            Attempt::Open { proof_number, .. } => {
                let spent = if by_share { self.spent[side] + 1 } else { 1 };
                Some((side, f64::from(proof_number) * spent as f64))
            }
            Attempt::Disproved(_) => None,
        };
        (0..2).filter_map(cost).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
    }

    /// Searches for about `nodes` on each thread. Returns a win, a loss or a draw if it is proved.
    pub fn advance(&mut self, prover: Prover<T>, nodes: u64) -> Option<Choice<T::Move>> {
        if let Some(side) = self.next(true) {
            let goal = Goal { mover_attacks: side == 0, horizon: None };
            // A first look tells how hard it is.
            let nodes = nodes.min(4 * self.spent[side] + 256);
            let (status, children) = prover.search(goal, nodes);
            self.spent[side] += nodes;
            self.attempts[side] = match status {
                Status::Proved { plies, .. } => return Some(prover.proved(goal, plies, &children)),
                Status::Open(numbers) => prover.progress(goal, numbers.proof, &children),
                Status::TOO_DEEP => prover.progress(goal, f32::MAX, &children),
                Status::Disproved { .. } => Attempt::Disproved(defence(&children)),
            };
        }
        let [Attempt::Disproved(_), Attempt::Disproved(safe)] = self.attempts else { return None };
        let line = safe.into_iter().collect();
        Some(Choice { line, score: Score::ZERO, certainty: Certainty::Exact, depth: 0, nodes: 0 })
    }

    pub fn progress(&self, nodes: u64) -> Option<ProofProgress>
    where
        T::Move: ToString,
    {
        let side = self.next(false)?;
        let Attempt::Open { proof_number, first, replies } = self.attempts[side] else {
            return None;
        };
        Some(ProofProgress {
            nodes,
            first_move: first.map(|mv| mv.to_string()),
            replies_proved: replies[0],
            replies: replies[1],
            proof_number,
        })
    }
}
