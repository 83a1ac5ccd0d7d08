//! Fixed work: the referee alone, and then `best`'s search.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use tetrarch_core::{BenchPart, Error, Limit, PlayerSpec, Resources, Result, Seed, StopSignal};

use crate::attacker::{Attacker, Settings};
use crate::best::Best;
use crate::game::STANDARD_MOVE_LIMIT;
use crate::maze::random::Flavour;
use crate::referee::Contest;
use crate::rules::Rules;

const RANDOM_GAMES: u32 = 10_000;
const SEARCHED_GAMES: u32 = 2;
const DEPTH: u8 = 8;

fn contest(number: u32) -> Contest {
    let maze = Arc::new(Flavour::Rmit.maze(&[number]));
    Contest::new(maze, Rules::default(), STANDARD_MOVE_LIMIT, Seed(number.into()))
}

/// Returns the moves played. Each comes with its observation, and each game with a new maze.
fn play_at_random(stop: &StopSignal) -> u64 {
    let (mut random, mut moves) = (Seed::default().random(), 0);
    for mut contest in (1..=RANDOM_GAMES).take_while(|_| !stop.is_raised()).map(contest) {
        while let Some(&action) = std::hint::black_box(contest.look()).legal().choose(&mut random) {
            contest.play(action);
            moves += 1;
        }
    }
    moves
}

/// Returns the nodes that `best` searched, as Red against `attacker`.
fn search(best: &mut Best, settings: Settings, stop: &StopSignal) -> u64 {
    let mut nodes = 0;
    for mut contest in (1..=SEARCHED_GAMES).map(contest) {
        let mut attacker = Attacker::new(settings, Seed::default());
        best.take_in(contest.reveal(0));
        while !contest.truth.is_over && !stop.is_raised() {
            let view = contest.look();
            let action = if view.agent.is_multiple_of(2) {
                let decision = best.decide(view, Limit::Depth(DEPTH), stop);
                nodes += decision.nodes;
                decision.action
            } else {
                attacker.plan(view).action(view)
            };
            contest.play(action);
        }
    }
    nodes
}

pub(crate) fn parts<'a>(
    player: &PlayerSpec,
    resources: &Resources,
    stop: &'a StopSignal,
) -> Result<Vec<BenchPart<'a>>> {
    if player.name() != "best" {
        return Err(Error::input("--player: only best searches"));
    }
    let (mut best, _) = player.read(|options| Best::from_options(options, resources.kernel))?;
    let settings = Settings::from_options(&mut Default::default())?;
    Ok(vec![
        ("referee", Box::new(|| play_at_random(stop))),
        ("search", Box::new(move || search(&mut best, settings, stop))),
    ])
}
