//! Moves and lines that are rotations or mirror images of one another.

use crate::{Choice, Game};

/// The legal moves in groups that lead to symmetric positions, in the order of their first moves.
pub fn symmetric_moves<G: Game>(position: &G::Position) -> Vec<Vec<G::Move>> {
    let mut groups: Vec<(u64, G::Position, Vec<G::Move>)> = Vec::new();
    for step in G::legal_moves(position) {
        let child = G::play(position, step);
        let key = G::canonical_key(&child);
        match groups.iter_mut().find(|it| it.0 == key && G::have_same_past(&it.1, &child)) {
            Some((_, _, moves)) => moves.push(step),
            None => groups.push((key, child, vec![step])),
        }
    }
    groups.into_iter().map(|(_, _, moves)| moves).collect()
}

/// An answer for each of a group of [`symmetric_moves`], from the `reply` to the first.
pub fn with_mirror_images<G: Game>(
    position: &G::Position,
    group: &[G::Move],
    reply: Choice<G::Move>,
) -> Vec<Choice<G::Move>> {
    let searched = G::play(position, group[0]);
    let image = |&step: &G::Move| {
        let line = reorient::<G>(&reply.line, &searched, &G::play(position, step));
        Choice { line, nodes: 0, ..reply }.after(step)
    };
    let images: Vec<_> = group[1..].iter().map(image).collect();
    [reply.after(group[0])].into_iter().chain(images).collect()
}

/// The moves that lead to `target`, in any orientation.
pub fn moves_towards<G: Game>(position: &G::Position, target: &G::Position) -> Vec<G::Move> {
    let target = G::canonical_key(target);
    let mut moves = G::legal_moves(position);
    moves.retain(|&step| G::canonical_key(&G::play(position, step)) == target);
    moves
}

/// A line from one position, as it goes from another orientation of that position.
pub fn reorient<G: Game>(line: &[G::Move], from: &G::Position, to: &G::Position) -> Vec<G::Move> {
    let mut source = from.clone();
    let mut image = to.clone();
    let mut reoriented = Vec::new();
    for &step in line {
        source = G::play(&source, step);
        let Some(&step) = moves_towards::<G>(&image, &source).first() else { break };
        image = G::play(&image, step);
        reoriented.push(step);
    }
    reoriented
}
