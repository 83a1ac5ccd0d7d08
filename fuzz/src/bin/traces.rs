//! Traces of both games on maps, and the pickles of Capture the Flag's contest.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_capture::Capture;
use tetrarch_core::{MapGame, Record};
use tetrarch_fruit::Fruitbots;

fn replay(Record { mut game, moves, .. }: Record) -> Option<()> {
    let mut names = moves.iter().map(|step| &step.name);
    while !game.seats_to_act().is_empty() {
        let seats = game.seats_to_act().iter();
        let actions = seats.map(|&seat| game.observe(seat).parse_action(names.next()?).ok());
        let actions: Vec<_> = actions.collect::<Option<_>>()?;
        game.apply(&actions);
    }
    Some(())
}

fn check(bytes: &[u8]) {
    let files = [Capture::read_records(bytes, None), Fruitbots::read_records(bytes, None)];
    for record in files.into_iter().flatten().flatten().flatten() {
        replay(record);
    }
}

tetrarch_fuzz::target!(check);
