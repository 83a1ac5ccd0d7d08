//! Traces of both games on maps, and the pickles of Capture the Flag's contest.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_app::{GameEntry, ReadOptions};
use tetrarch_capture::Capture;
use tetrarch_fruit::Fruitbots;
use tetrarch_records::ReadItem;

fn check(bytes: &[u8]) {
    for game in [GameEntry::on_maps::<Capture>(), GameEntry::on_maps::<Fruitbots>()] {
        for item in game.read(Box::new(bytes), ReadOptions::default()).into_iter().flatten() {
            if let ReadItem::Game(record) = item {
                game.check(&record).ok();
            }
        }
    }
}

tetrarch_fuzz::target!(check);
