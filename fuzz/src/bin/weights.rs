//! Players' names, weights, ranges, networks, books and certificates.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_capture::Capture;
use tetrarch_core::{Alternating, BinaryFormat, Booked, Resources, Rulebook, Solvable, StopSignal};
use tetrarch_fruit::Fruitbots;
use tetrarch_fuzz::scratch_file;
use tetrarch_lab::TunedPlayer;
use tetrarch_loa::LinesOfAction;
use tetrarch_nn::Trainable;
use tetrarch_othello::Othello;
use tetrarch_protocol::Entry;

const RESOURCES: fn() -> Resources = || Resources { hash_megabytes: 1, ..Resources::default() };

fn load(rulebook: &dyn Rulebook, player: &str, file: &[u8]) {
    let name = format!("{player}={}", scratch_file("toml", file).display());
    name.parse().and_then(|spec| rulebook.agent(&spec, &RESOURCES())).ok();
}

/// Chance would never find a network's length. So `bytes` go over the start or the end of a real
/// file, or are sealed as one of version 1.
fn load_network(rulebook: &dyn Rulebook, kind: &str, built_in: &[u8], bytes: &[u8]) {
    let kept = built_in.len().saturating_sub(bytes.len());
    let file = match bytes.len() % 3 {
        0 => [bytes, &built_in[built_in.len() - kept..]].concat(),
        1 => [&built_in[..kept], bytes].concat(),
        _ => BinaryFormat { kind, version: 1 }.encode(bytes),
    };
    load(rulebook, "best:weights", &file);
}

fn check(bytes: &[u8]) {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let (othello, loa) =
        (&Alternating::<Othello>::default(), &Alternating::<LinesOfAction>::default());
    let (capture, fruit) = (&Capture::default(), &Fruitbots::default());
    match choice {
        b'A' => load_network(othello, "othello weights", Othello::BUILT_IN, bytes),
        b'B' => load_network(loa, "loa weights", LinesOfAction::BUILT_IN, bytes),
        b'C' => load_network(capture, "capture weights", Capture::BUILT_IN, bytes),
        b'D' => load_network(fruit, "fruit weights", Fruitbots::BUILT_IN, bytes),
        b'b' => {
            let book = BinaryFormat { kind: "othello book", version: 1 }.encode(bytes);
            Othello::book_maker(Some(&book), None, &RESOURCES())
                .map(|mut maker| maker.extend(4))
                .ok();
        }
        b'v' => {
            let proof = BinaryFormat { kind: "loa proof", version: 1 }.encode(bytes);
            LinesOfAction::VERIFIER.map(|verify| verify(&proof, &StopSignal::default(), &|_| {}));
        }
        b'a' => load(capture, "attacker:weights", bytes),
        b'p' => load(fruit, "paranoid:weights", bytes),
        b'r' => {
            let (guest, ranges) =
                ("json:bot".parse().expect("the name is valid"), scratch_file("toml", bytes));
            TunedPlayer::new(othello, guest, Some(&ranges)).ok();
        }
        // With that option, a name would open any file.
        b'n' if !String::from_utf8_lossy(bytes).to_lowercase().contains("weights") => {
            String::from_utf8_lossy(bytes).parse::<Entry>().ok();
        }
        _ => load(loa, "classic:weights", bytes),
    }
}

tetrarch_fuzz::target!(check);
