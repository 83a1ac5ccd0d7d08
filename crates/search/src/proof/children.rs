//! The moves of one node of proof-number search: what they add up to, and which to search next.

use tetrarch_core::Score;

use super::entry::{ProofEntry, ProofNumbers, Status};
use crate::Key;

/// The 1+ε trick: a child is searched until it looks so many times harder than the next. An
/// attacker needs only one move, and soon looks at another. All of a defender's must be refuted.
const ATTACKER_SLACK: f32 = 1.1;
const DEFENDER_SLACK: f32 = 24.0;
/// The least by which a child's numbers must grow before its search ends.
const LEAST_GROWTH: f32 = 1.05;

#[derive(Clone, Copy)]
pub(super) struct Child<M> {
    pub mv: M,
    pub key: Key,
    /// Until it has been visited, its work is 0 and its numbers are the policy's guess.
    pub entry: ProofEntry,
}

/// What a certain `result` for a node's mover means to the attacker.
#[inline(always)]
pub(super) fn status_of(result: Score, mover_attacks: bool, plies_left: Option<u8>) -> Status {
    let is_won = if mover_attacks { result.is_win() } else { result.is_loss() };
    match result.plies_to_end() {
        Some(plies) if is_won && plies <= plies_left.unwrap_or(u8::MAX).into() => {
            Status::proved(plies as u8)
        }
        _ => Status::DISPROVED,
    }
}

/// A node's status, from its children's.
#[inline(always)]
pub(super) fn combine<M>(children: &[Child<M>], mover_attacks: bool) -> Status {
    let (mut least, mut sum) = (f32::INFINITY, 0.0);
    let (mut soonest, mut latest) = (None::<u8>, 0);
    let (mut most_general, mut least_general) = (None::<u8>, u8::MAX);
    for child in children {
        match child.entry.status {
            Status::Open(numbers) => {
                let numbers = numbers.oriented(mover_attacks);
                least = if numbers.proof < least { numbers.proof } else { least };
                sum += numbers.disproof;
            }
            Status::Proved { plies, .. } => {
                soonest = Some(soonest.map_or(plies, |soonest| soonest.min(plies)));
                latest = latest.max(plies);
            }
            Status::Disproved { relies_on } => {
                most_general = most_general.max(Some(relies_on));
                least_general = least_general.min(relies_on);
            }
        }
    }
    match (mover_attacks, soonest, most_general) {
        (true, Some(plies), _) => Status::proved(plies + 1),
        (false, _, Some(relies_on)) => Status::Disproved { relies_on },
        _ if least < f32::INFINITY => Status::Open(
            ProofNumbers { proof: least, disproof: sum }.clamped().oriented(mover_attacks),
        ),
        (true, ..) => Status::Disproved { relies_on: least_general },
        (false, ..) => Status::proved(latest + 1),
    }
}

/// The child to search in a node that has these `numbers` and `thresholds`, and its thresholds.
/// `penalty` makes a child look so many times harder.
#[inline(always)]
pub(super) fn select<M>(
    children: &[Child<M>],
    mover_attacks: bool,
    numbers: ProofNumbers,
    thresholds: ProofNumbers,
    penalty: impl Fn(&Child<M>) -> f32,
) -> (usize, ProofNumbers) {
    let (mut index, mut chosen) = (0, ProofNumbers::INFINITE);
    let (mut least, mut second) = (f32::INFINITY, f32::INFINITY);
    for (at, child) in children.iter().enumerate() {
        let Status::Open(numbers) = child.entry.status else { continue };
        let numbers = numbers.oriented(mover_attacks);
        let cost = numbers.proof * penalty(child);
        if cost < least {
            (index, chosen, second, least) = (at, numbers, least, cost);
        } else if cost < second {
            second = cost;
        }
    }
    let [numbers, thresholds] = [numbers, thresholds].map(|it| it.oriented(mover_attacks));
    let slack = if mover_attacks { ATTACKER_SLACK } else { DEFENDER_SLACK };
    let proof = thresholds.proof.min(second * slack);
    let disproof = thresholds.disproof - numbers.disproof + chosen.disproof;
    // Rounding, or a cycle, could otherwise leave the child nothing to do.
    let thresholds = ProofNumbers {
        proof: proof.max(chosen.proof * LEAST_GROWTH),
        disproof: disproof.max(chosen.disproof * LEAST_GROWTH),
    };
    (index, thresholds.oriented(mover_attacks))
}

/// The child with the soonest proved win for an attacker, and the latest for a defender.
pub(super) fn principal<M>(children: &[Child<M>], mover_attacks: bool) -> Option<&Child<M>> {
    let proved = children.iter().filter_map(|child| Some((child.entry.status.plies()?, child)));
    let sign = if mover_attacks { 1 } else { -1 };
    proved.min_by_key(|&(plies, _)| sign * i32::from(plies)).map(|(_, child)| child)
}

/// One of the root's moves after which the attacker does not win.
pub(super) fn defence<M: Copy>(children: &[Child<M>]) -> Option<M> {
    children.iter().find(|child| child.entry.status.is_disproof()).map(|child| child.mv)
}
