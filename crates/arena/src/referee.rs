//! Playing one game, with clocks, to its end.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tetrarch_core::{Game, Limit, Player, Request, Side, StopSignal};

/// A player and what its moves may cost.
pub(crate) struct Contestant<G: Game> {
    pub player: Box<dyn Player<G>>,
    pub limit: Limit,
}

/// How a game went. Arrays hold player A, then player B.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GameResult {
    /// `Greater` if A won.
    pub for_a: Ordering,
    /// Who lost by an illegal move or on time.
    pub faults: [bool; 2],
    pub cpu: [Duration; 2],
}

/// Plays from `position`, with A on `side_of_a`. Returns `None` if `stop` was raised.
pub(crate) fn play_game<G: Game>(
    contestants: &mut [Contestant<G>; 2],
    mut position: G::Position,
    side_of_a: Side,
    stop: &StopSignal,
) -> Option<GameResult> {
    let mut limits = [contestants[0].limit, contestants[1].limit];
    let mut result =
        GameResult { for_a: Ordering::Equal, faults: [false; 2], cpu: Default::default() };
    loop {
        if let Some(outcome) = G::outcome(&position) {
            result.for_a =
                outcome.winner.map_or(Ordering::Equal, |winner| verdict(winner == side_of_a));
            return Some(result);
        }
        let legal = G::legal_moves(&position);
        if legal == [G::PASS] {
            position = G::play(&position, G::PASS);
            continue;
        }
        let seat = usize::from(G::mover(&position) != side_of_a);
        let (started, cpu_started) = (Instant::now(), ThreadTime::now());
        let choice = contestants[seat].player.choose(&position, &Request::new(limits[seat], stop));
        result.cpu[seat] += cpu_started.elapsed();
        let in_time = charge(&mut limits[seat], started.elapsed());
        if stop.is_raised() {
            return None;
        }
        match choice.best_move().filter(|step| in_time && legal.contains(step)) {
            Some(step) => position = G::play(&position, step),
            None => {
                result.faults[seat] = true;
                result.for_a = verdict(seat != 0);
                return Some(result);
            }
        }
    }
}

fn verdict(a_won: bool) -> Ordering {
    if a_won { Ordering::Greater } else { Ordering::Less }
}

/// Takes a move's time off the clock, if there is one. Returns whether the clock covered it.
fn charge(limit: &mut Limit, spent: Duration) -> bool {
    let Limit::Clock(clock) = limit else { return true };
    let left = clock.remaining.checked_sub(spent);
    clock.remaining = left.unwrap_or_default() + clock.increment;
    left.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_increment_comes_only_after_the_move() {
        let mut limit = Limit::Clock("1s+2s".parse().unwrap());
        assert!(charge(&mut limit, Duration::from_millis(400)));
        assert_eq!(limit, Limit::Clock("2.6s+2s".parse().unwrap()));
        assert!(!charge(&mut limit, Duration::from_secs(3)));
    }
}
