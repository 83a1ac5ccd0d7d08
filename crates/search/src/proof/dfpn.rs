//! One thread's depth-first proof-number search (df-pn).
//!
//! A position that comes back within a line is no win, since a fastest win never comes back to one.
//! So a proof never depends on its path. A disproof may, and is then not stored as one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::ProofTree;
use super::children::{Child, combine, select, status_of};
use super::entry::{ProofEntry, ProofNumbers, Status, rough_exp};
use super::table::{MAX_PROOF_PLIES, ProofTable};
use crate::abdada::AbdadaTable;
use crate::{Key, MAX_MOVES, MAX_PLY, MoveList, NodeCounter};

/// The nodes between two looks at what other threads have solved.
const POLL_INTERVAL: u64 = 2048;
/// After a child's search of so many nodes, its siblings may have changed by transposition.
const REFRESH_NODES: u64 = 64;
/// Threads keep out of one another's way only where so many nodes are likely to follow.
const SHARED_PROOF_NUMBER: f32 = 100.0;
/// How much harder a defence looks that another thread is refuting. All must be refuted, so there
/// the work divides without loss.
const BUSY_PENALTY: f32 = 1e6;
/// How much harder a node looks after it has failed by a repetition.
const REPETITION_PENALTY: f32 = 4.0;
/// Deeper positions are hardly ever symmetric.
const SYMMETRIC_PLIES: u8 = 4;

/// What a move adds to the logarithms of its mover's numbers: a constant, and a factor of how far
/// its policy logit lies below the best one.
struct Prior {
    proof: [f32; 2],
    disproof: [f32; 2],
}

const ATTACKER_PRIOR: Prior = Prior { proof: [-0.2, 0.75], disproof: [0.0, -0.72] };
const DEFENDER_PRIOR: Prior = Prior { proof: [0.4, 0.58], disproof: [0.63, -0.17] };

pub(super) type Children<T> = ArrayVec<Child<<T as crate::GameTree>::Move>, MAX_MOVES>;

/// What the threads of one search share besides the table.
pub(super) struct SharedState {
    pub busy: AbdadaTable,
    pub is_done: AtomicBool,
}

pub(super) struct Dfpn<'a, T: ProofTree> {
    pub tree: T,
    pub table: ProofTable<'a>,
    pub data: T::ThreadData,
    pub shared: Option<&'a SharedState>,
    counter: NodeCounter<'a>,
    /// By ply, the keys of the line that is being searched, and those for repetitions.
    line: [Key; MAX_PLY as usize + 1],
    repetition_keys: [u64; MAX_PLY as usize + 1],
    /// Earlier plies are no part of the line.
    pub first_ply: u8,
    nodes: u64,
    next_poll: u64,
    last_node: u64,
    /// The budget, or this call's share of it, is spent.
    pub is_halted: bool,
    /// The search is on its way back to the root.
    is_unwinding: bool,
}

impl<'a, T: ProofTree> Dfpn<'a, T> {
    /// One that halts after about `nodes`.
    pub fn new(tree: T, table: ProofTable<'a>, counter: NodeCounter<'a>, nodes: u64) -> Self {
        Self {
            tree,
            table,
            data: T::ThreadData::default(),
            shared: None,
            counter,
            line: [Key::from_words(0, 0, 0); _],
            repetition_keys: [0; _],
            first_ply: 0,
            nodes: 0,
            next_poll: 0,
            last_node: nodes,
            is_halted: false,
            is_unwinding: false,
        }
    }

    /// Makes `node` the last of the line.
    #[inline(always)]
    pub fn enter(&mut self, node: &T::Node, key: Key, ply: u8) {
        self.line[usize::from(ply)] = key;
        self.repetition_keys[usize::from(ply)] = self.tree.repetition_key(node, key);
    }

    /// Searches the `moves` of a node until it is solved or the search is halted.
    pub fn solve(&mut self, node: &T::Node, ply: u8, moves: &[T::Move]) -> (Status, Children<T>) {
        let (tree, mut children) = (self.tree, Children::<T>::new());
        tree.run(
            #[inline(always)]
            || {
                self.enter(node, tree.proof_key(node), ply);
                loop {
                    self.is_unwinding = self.is_halted;
                    children.clear();
                    self.list_children(node, ply, moves, &mut children);
                    let status =
                        self.search_children(node, ply, &mut children, ProofNumbers::INFINITE).0;
                    if self.is_halted || !status.is_open() {
                        return (status, children);
                    }
                }
            },
        )
    }

    /// The moves that need a search.
    #[inline(always)]
    pub fn moves(&mut self, node: &T::Node, ply: u8) -> MoveList<T::Move> {
        let mut moves = MoveList::new();
        self.tree.moves(node, &mut moves);
        self.tree.drop_losing_moves(&mut self.data, node, ply, &mut moves);
        moves
    }

    /// Fills an empty list with what is known of the `moves` of the line's last node.
    #[inline(always)]
    pub fn list_children(
        &mut self,
        node: &T::Node,
        ply: u8,
        moves: &[T::Move],
        children: &mut Children<T>,
    ) {
        let (tree, table) = (self.tree, self.table);
        let line = &self.repetition_keys[usize::from(self.first_ply)..=usize::from(ply)];
        for &mv in moves {
            let child = tree.play(node, mv);
            let key = tree.proof_key(&child);
            if ply < SYMMETRIC_PLIES && children.iter().any(|earlier| earlier.key == key) {
                continue;
            }
            table.prefetch(key, ply + 1);
            let repeated = tree.repetition_key(&child, key);
            let status = if line.contains(&repeated) {
                let place = line.iter().rposition(|&earlier| earlier == repeated).unwrap_or(0);
                Status::Disproved { relies_on: self.first_ply + place as u8 + 1 }
            } else {
                Status::Open(ProofNumbers { proof: 1.0, disproof: 1.0 })
            };
            children.push(Child { mv, key, entry: ProofEntry { status, work: 0.0 } });
        }
        self.guess_numbers(node, ply, children);
        self.refresh(ply, children);
    }

    /// Shares a node's own estimate among its children, by the policy.
    #[inline(always)]
    fn guess_numbers(&mut self, node: &T::Node, ply: u8, children: &mut [Child<T::Move>]) {
        if children.len() < 2 || self.is_near_horizon(ply) {
            return;
        }
        let moves: MoveList<_> = children.iter().map(|child| child.mv).collect();
        let logits = &mut [0; MAX_MOVES][..moves.len()];
        self.tree.policy_logits(&mut self.data, node, &moves, logits);
        let top = logits.iter().copied().max().unwrap_or(0);
        let mover_attacks = self.table.goal.attacks_at(ply);
        let own = self.tree.proof_numbers(&mut self.data, node);
        let Prior { proof, disproof } = if mover_attacks { ATTACKER_PRIOR } else { DEFENDER_PRIOR };
        for (child, &logit) in children.iter_mut().zip(&*logits) {
            if let Status::Open(numbers) = &mut child.entry.status {
                let gap = (top - logit) as f32 / 100.0;
                let guess = ProofNumbers {
                    proof: own.proof * rough_exp(proof[0] + proof[1] * gap),
                    disproof: own.disproof * rough_exp(disproof[0] + disproof[1] * gap),
                };
                *numbers = guess.clamped().oriented(mover_attacks);
            }
        }
    }

    /// So near the horizon, a search costs less than an estimate.
    #[inline(always)]
    fn is_near_horizon(&self, ply: u8) -> bool {
        self.table.goal.plies_left(ply).is_some_and(|plies| plies <= 2)
    }

    #[inline(always)]
    fn refresh(&self, ply: u8, children: &mut [Child<T::Move>]) {
        for child in children {
            if child.entry.status.is_open()
                && let Some(entry) = self.table.load(child.key, ply + 1)
            {
                child.entry = entry;
            }
        }
    }

    /// Searches until the node is solved or its numbers reach the `thresholds`. Its last proof
    /// number comes with its status.
    #[inline(always)]
    fn search_children(
        &mut self,
        node: &T::Node,
        ply: u8,
        children: &mut [Child<T::Move>],
        thresholds: ProofNumbers,
    ) -> (Status, Option<ProofNumbers>) {
        let mover_attacks = self.table.goal.attacks_at(ply);
        let mut last_numbers = None;
        loop {
            let status = combine(children, mover_attacks);
            let Status::Open(numbers) = status else { return (status, last_numbers) };
            last_numbers = Some(numbers);
            if numbers.reach(thresholds) || self.is_unwinding {
                return (status, last_numbers);
            }
            let shared =
                self.shared.filter(|_| !mover_attacks && numbers.proof > SHARED_PROOF_NUMBER);
            let penalty = |child: &Child<_>| match shared {
                Some(shared) if shared.busy.contains(child.key) => BUSY_PENALTY,
                _ => 1.0,
            };
            let (index, thresholds) = select(children, mover_attacks, numbers, thresholds, penalty);
            let (child, before) = (&mut children[index], self.nodes);
            if let Some(shared) = shared {
                shared.busy.insert(child.key);
            }
            child.entry = self.visit(&self.tree.play(node, child.mv), child, ply + 1, thresholds);
            if let Some(shared) = shared {
                shared.busy.remove(child.key);
            }
            if self.nodes - before >= REFRESH_NODES {
                self.refresh(ply, children);
            }
        }
    }

    /// The status of a node that needs no search.
    #[inline(always)]
    pub fn certain_status(&mut self, node: &T::Node, ply: u8) -> Option<Status> {
        let goal = self.table.goal;
        let (mover_attacks, plies_left) = (goal.attacks_at(ply), goal.plies_left(ply));
        if plies_left.is_none() && ply >= MAX_PROOF_PLIES {
            return Some(Status::TOO_DEEP);
        }
        if let Some(result) = self.tree.terminal_score(&mut self.data, node, ply) {
            return Some(status_of(result, mover_attacks, plies_left));
        }
        let seen_plies = u8::from(mover_attacks && self.tree.sees_wins_in_one());
        plies_left.is_some_and(|plies| plies <= seen_plies).then_some(Status::DISPROVED)
    }

    /// Everything that can end a node before its moves are generated.
    #[inline(always)]
    fn visit(
        &mut self,
        node: &T::Node,
        known: &Child<T::Move>,
        ply: u8,
        thresholds: ProofNumbers,
    ) -> ProofEntry {
        self.count_node(ply);
        let Child { key, entry, .. } = *known;
        let is_new = entry.work == 0.0;
        if (is_new || ply >= MAX_PROOF_PLIES)
            && let Some(status) = self.certain_status(node, ply)
        {
            return ProofEntry { status, work: 1.0 };
        }
        if is_new && !self.is_near_horizon(ply) {
            let numbers = self.tree.proof_numbers(&mut self.data, node).clamped();
            let numbers = numbers.oriented(self.table.goal.attacks_at(ply));
            if numbers.reach(thresholds) {
                let entry = ProofEntry { status: Status::Open(numbers), work: 1.0 };
                self.store(key, ply, entry);
                return entry;
            }
        }
        self.expand(node, key, entry, ply, thresholds)
    }

    fn expand(
        &mut self,
        node: &T::Node,
        key: Key,
        known: ProofEntry,
        ply: u8,
        thresholds: ProofNumbers,
    ) -> ProofEntry {
        self.tree.run(
            #[inline(always)]
            move || {
                let before = self.nodes;
                self.enter(node, key, ply);
                let (moves, mut children) = (self.moves(node, ply), Children::<T>::new());
                self.list_children(node, ply, &moves, &mut children);
                let (status, numbers) = self.search_children(node, ply, &mut children, thresholds);
                let work = known.work + (1 + self.nodes - before) as f32;
                let (status, stored) = match (status, known.status) {
                    (Status::Disproved { relies_on }, Status::Open(old)) if relies_on <= ply => {
                        let last = numbers.unwrap_or(old);
                        let proof = last.proof.max(old.proof) * REPETITION_PENALTY;
                        (status, Status::Open(ProofNumbers { proof, ..last }.clamped()))
                    }
                    (Status::Disproved { .. }, _) => (Status::DISPROVED, Status::DISPROVED),
                    _ => (status, status),
                };
                self.store(key, ply, ProofEntry { status: stored, work });
                ProofEntry { status, work }
            },
        )
    }

    /// Stores an entry, unless that would replace an answer with a guess.
    #[inline(always)]
    fn store(&self, key: Key, ply: u8, entry: ProofEntry) {
        if !entry.status.is_open() || !self.table.is_solved(key, ply) {
            self.table.store(key, ply, entry);
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self, ply: u8) {
        self.nodes += 1;
        self.counter.count(1);
        if self.counter.poll().is_err() || self.nodes >= self.last_node {
            (self.is_halted, self.is_unwinding) = (true, true);
        }
        if self.nodes >= self.next_poll {
            self.poll_other_threads(ply);
        }
    }

    #[cold]
    fn poll_other_threads(&mut self, ply: u8) {
        self.next_poll = self.nodes + POLL_INTERVAL;
        let Some(shared) = self.shared else { return };
        self.is_halted |= shared.is_done.load(Relaxed);
        let is_solved = |ply: u8| self.table.is_solved(self.line[usize::from(ply)], ply);
        self.is_unwinding |= self.is_halted || (1..ply).any(is_solved);
    }
}
