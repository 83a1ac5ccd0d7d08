//! Who meets whom in a round of a Swiss tournament.

/// Pairs neighbours in `order`, which has an even length, and avoids those that have met. Where the
/// last few have all met, a pair from above is split for them; failing that, they meet again.
pub(crate) fn swiss(order: &[usize], have_met: impl Fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    // From the bottom, so that the best are taken off its end.
    let mut waiting = Vec::from_iter(order.iter().rev().copied());
    let mut pairs = Vec::<[usize; 2]>::new();
    while let Some(player) = waiting.pop() {
        let fresh = waiting.iter().rposition(|&other| !have_met(player, other));
        let mut pair = [player, waiting.remove(fresh.unwrap_or(waiting.len() - 1))];
        if fresh.is_none() {
            let exchange = |above: &[usize; 2]| {
                let ways = [[0, 1], [1, 0]]
                    .map(|[one, other]| [[above[one], pair[0]], [above[other], pair[1]]]);
                ways.into_iter().find(|way| way.iter().all(|&[one, other]| !have_met(one, other)))
            };
            if let Some((above, way)) =
                pairs.iter_mut().rev().find_map(|it| exchange(it).map(|way| (it, way)))
            {
                [*above, pair] = way;
            }
        }
        pairs.push(pair);
    }
    pairs
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tetrarch_protocol::{identify, number};

    use super::*;

    #[test]
    fn neighbours_meet_and_a_pair_is_split_to_avoid_a_rematch() {
        assert_eq!(swiss(&[3, 1, 0, 2], |_, _| false), [[3, 1], [0, 2]]);
        assert_eq!(swiss(&[0, 1, 2, 3], |one, other| one + other == 5), [[0, 2], [1, 3]]);
        assert_eq!(swiss(&[0, 1], |_, _| true), [[0, 1]]);
    }

    #[test]
    fn everyone_plays_once_a_round_and_in_half_as_many_rounds_nobody_meets_twice() {
        for count in (4..40_usize).step_by(2) {
            let mut met = HashSet::new();
            for round in 0..count / 2 {
                let mut order = Vec::from_iter(0..count);
                order.sort_by_key(|&player| number(identify(&[&[player as u8, round as u8]])));
                let pairs = swiss(&order, |one, other| met.contains(&[one, other]));
                assert_eq!(HashSet::<_>::from_iter(pairs.as_flattened()).len(), count);
                for [one, other] in pairs {
                    assert!(
                        met.insert([one, other]) && met.insert([other, one]),
                        "{count} {round}"
                    );
                }
            }
        }
    }
}
