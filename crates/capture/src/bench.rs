//! Fixed work: the referee alone, and then `best`'s search.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use tetrarch_core::{BenchPart, Error, Limit, PlayerSpec, Resources, Result, Seed, StopSignal};

use crate::attacker::{Attacker, AttackerSettings};
use crate::best::PuctTeam;
use crate::maze::random::Flavour;
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, STANDARD_MOVE_LIMIT};

const RANDOM_GAMES: u32 = 10_000;
const SEARCHED_GAMES: u32 = 2;
const DEPTH: u8 = 2;

fn referee(number: u32) -> CaptureReferee {
    let maze = Arc::new(Flavour::Rmit.maze(&[number]));
    CaptureReferee::new(maze, CaptureRules::default(), STANDARD_MOVE_LIMIT, Seed(number.into()))
}

/// Returns the moves played. Each comes with its observation, and each game with a new maze.
fn play_at_random(stop: &StopSignal) -> u64 {
    let mut random = Seed::default().random();
    let mut moves = 0;
    for mut referee in (1..=RANDOM_GAMES).take_while(|_| !stop.is_raised()).map(referee) {
        while let Some(&action) =
            std::hint::black_box(referee.observe_mover()).legal().choose(&mut random)
        {
            referee.play(action);
            moves += 1;
        }
    }
    moves
}

/// Returns the nodes that `best` searched, as Red against `attacker`.
fn search(best: &mut PuctTeam, settings: AttackerSettings, stop: &StopSignal) -> u64 {
    let mut nodes = 0;
    for mut referee in (1..=SEARCHED_GAMES).map(referee) {
        let mut attacker = Attacker::new(settings, Seed::default());
        best.observe(referee.reveal(0));
        while !referee.true_state.is_over && !stop.is_raised() {
            let view = referee.observe_mover();
            let action = if view.agent.is_multiple_of(2) {
                let decision = best.decide(view, Limit::Depth(DEPTH), stop);
                nodes += decision.nodes;
                decision.action
            } else {
                attacker.plan(view).action(view)
            };
            referee.play(action);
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
    let (mut best, _) = player.read(|options| PuctTeam::from_options(options, resources.kernel))?;
    let settings = AttackerSettings::from_options(&mut Default::default())?;
    Ok(vec![
        ("referee", Box::new(|| play_at_random(stop))),
        ("search", Box::new(move || search(&mut best, settings, stop))),
    ])
}
