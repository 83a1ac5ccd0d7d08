//! Fixed work: the referee, each searching player, and the solver.

use tetrarch_core::{BenchPart, Error, Limit, PlayerSpec, Resources, Result, StopSignal};

use crate::best::RacePlayer;
use crate::material::Material;
use crate::paranoid::Paranoid;
use crate::position::FruitPosition;
use crate::{generator, nearest, solver};

const REFEREED_GAMES: u64 = 50_000;
const SEARCHED_GAMES: u64 = 12;
const PARANOID_DEPTH: u8 = 8;
const BEST_DEPTH: u8 = 7;
const SOLVED_FRUIT: u32 = 5;

/// The positions of a game between two `nearest`, whose ways may part since B first steps east.
fn game(number: u64) -> impl Iterator<Item = FruitPosition> {
    let mut first = generator::numbered(number);
    first.play([nearest::step(&first), crate::action::FruitAction::East]);
    let next = |position: &FruitPosition| {
        let mut next = position.clone();
        next.play([nearest::step(position), nearest::step(&position.swapped())]);
        next.verdict().is_none().then_some(next)
    };
    std::iter::successors(Some(first), next)
}

pub(crate) fn parts<'a>(
    player: &PlayerSpec,
    resources: &Resources,
    stop: &'a StopSignal,
) -> Result<Vec<BenchPart<'a>>> {
    if player.name() != "best" {
        return Err(Error::input("--player: only best takes options here"));
    }
    let (mut best, _) = player.read(|options| RacePlayer::from_options(options, resources))?;
    let resources = *resources;
    let mut paranoid = Paranoid::from_options(&mut Default::default())?;
    let games = |count| (1..=count).take_while(|_| !stop.is_raised()).map(game);
    let positions = move || games(SEARCHED_GAMES).flat_map(|game| game.step_by(8));
    let is_endgame =
        |position: &FruitPosition| Material::of(position).live.count_ones() <= SOLVED_FRUIT;
    let endgames =
        move || games(4 * SEARCHED_GAMES).filter_map(move |mut game| game.find(is_endgame));
    let solve = move |position: FruitPosition| {
        solver::report(&position, Limit::None, &resources, stop).nodes
    };
    Ok(vec![
        ("referee", Box::new(move || games(REFEREED_GAMES).flatten().count() as u64)),
        (
            "paranoid",
            Box::new(move || {
                positions()
                    .map(|it| paranoid.decide(&it, Limit::Depth(PARANOID_DEPTH), stop).nodes)
                    .sum()
            }),
        ),
        (
            "search",
            Box::new(move || {
                positions().map(|it| best.decide(&it, Limit::Depth(BEST_DEPTH), stop).nodes).sum()
            }),
        ),
        ("solver", Box::new(move || endgames().map(solve).sum())),
    ])
}
