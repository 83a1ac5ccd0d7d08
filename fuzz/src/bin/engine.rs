//! What a host may say to our engine. The first byte picks the game and the protocol.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_capture::Capture;
use tetrarch_core::{Alternating, Limit, Protocol, Resources, Seed};
use tetrarch_fruit::Fruitbots;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;
use tetrarch_protocol::engine::{EngineSettings, serve, serve_json};

fn check(bytes: &[u8]) {
    let Some((choice, input)) = bytes.split_first() else { return };
    let player = "random:nodes=1".parse().expect("the name is valid");
    let settings = EngineSettings {
        player,
        limit: Limit::Nodes(1),
        resources: Resources::default(),
        seed: Seed(0),
    };
    let (othello, loa) =
        (Alternating::<Othello>::default(), Alternating::<LinesOfAction>::default());
    let served = match usize::from(choice % 8) {
        index @ 0..4 => serve(othello, Protocol::ALL[index], settings, input, &|_| {}),
        index @ 4..6 => {
            serve(loa, [Protocol::Ugi, Protocol::Json][index - 4], settings, input, &|_| {})
        }
        6 => serve_json(Box::new(Capture::default()), settings, input, &|_| {}),
        _ => serve_json(Box::new(Fruitbots::default()), settings, input, &|_| {}),
    };
    served.ok();
}

tetrarch_fuzz::target!(check);
