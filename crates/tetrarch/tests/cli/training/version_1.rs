//! Weights files and checkpoints of version 1. The expected values are those of 5401d38.

use tetrarch_core::BinaryFormat;

use super::bytes;
use crate::harness::*;

/// Numbers from -1 to 1 that are the same everywhere.
struct Numbers(u32);

impl Numbers {
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 16) as f32 / 32768.0 - 1.0
    }

    fn floats(&mut self, count: usize) -> Vec<u8> {
        (0..count).flat_map(|_| (self.next() / 4.0).to_le_bytes()).collect()
    }

    fn integers(&mut self, count: usize, width: usize, size: f32) -> Vec<u8> {
        (0..count)
            .flat_map(|_| ((self.next() * size) as i32).to_le_bytes().into_iter().take(width))
            .collect()
    }
}

const OTHELLO_ROWS: usize = 242_384;
const LOA_NUMBERS: usize = 215_072;
const FRUIT_NUMBERS: usize = 37_088;
const CAPTURE_NUMBERS: usize = 30_752;

fn weights(game: &str) -> Vec<u8> {
    let mut numbers = Numbers(1);
    let payload = match game {
        "othello" => {
            let mut payload = numbers.integers(OTHELLO_ROWS * 32, 1, 16.0);
            for _ in 0..22 {
                payload.extend(numbers.integers(1024, 2, 256.0));
                payload.extend(numbers.integers(32, 4, 65536.0));
                payload.extend(numbers.integers(32, 4, 256.0));
            }
            payload
        }
        "loa" => numbers.integers(2 * LOA_NUMBERS, 2, 256.0),
        _ => numbers.floats(FRUIT_NUMBERS),
    };
    BinaryFormat { kind: &format!("{game} weights"), version: 1 }.encode(&payload)
}

fn checkpoint(game: &str, state: &[u8]) -> Vec<u8> {
    let run = format!("{game}, 2 rounds of 2 games at depth 1, rate 0, seed 1, from nothing\n");
    let payload = [run.as_bytes(), &1u32.to_le_bytes(), state].concat();
    BinaryFormat { kind: "training checkpoint", version: 1 }.encode(&payload)
}

const OTHELLO: [&str; 2] = ["--moves f5d6c3", "--moves f5d6c3d3c4f4f6f3e6e7d7g6"];
const LOA: [&str; 2] = ["--moves b1-b3", "--variant 6x6"];
const FRUIT: [&str; 2] = ["--position 123 --moves NE,NE", "--position 45 --moves NS,WE,NS"];

fn values(desk: &Desk, game: &str, positions: [&str; 2], file: &str) -> [f64; 2] {
    let line = |flags| format!("eval {game} {flags} --player best:weights={file}");
    positions.map(|flags| desk.json(&line(flags), &[])["score"].as_f64().unwrap())
}

#[test]
fn weights_evaluate_as_they_did() {
    for (game, positions, expected) in [
        ("othello", OTHELLO, [1.54, 25.93]),
        ("loa", LOA, [0.16, 0.0]),
        ("fruit", FRUIT, [0.45753752905875444, 0.44805763103067875]),
    ] {
        let desk = Desk::new();
        desk.write("old", weights(game));
        assert_eq!(values(&desk, game, positions, "old"), expected, "{game}");
        desk.text(
            &format!(
                "train {game} --from old --rate 0 --rounds 1 --games 2 --depth 1 --output new"
            ),
            &[],
        );
        assert_eq!(values(&desk, game, positions, "new"), expected, "{game}");
    }
}

#[test]
fn checkpoints_give_up_their_weights_and_resume() {
    for (game, floats, positions, expected) in [
        ("othello", OTHELLO_ROWS * 33 + 3 * 22 * 1088, OTHELLO, [-3.09, 21.59]),
        ("loa", 6 * LOA_NUMBERS, LOA, [0.16, 0.4]),
        ("fruit", 3 * FRUIT_NUMBERS, FRUIT, [0.45753752905875444, 0.44805763103067875]),
    ] {
        let desk = Desk::new();
        desk.write("out.checkpoint", checkpoint(game, &Numbers(1).floats(floats)));
        assert_eq!(values(&desk, game, positions, "out.checkpoint"), expected, "{game}");
        let line = format!("train {game} --rounds 2 --games 2 --depth 1 --rate 0 --output out");
        desk.refused(&line, &["--seed=2"], &["out.checkpoint", "another run"]);
        assert_eq!(desk.json_lines(&line)[0]["round"], 2);
        assert_eq!(values(&desk, game, positions, "out"), expected, "{game}");
    }
}

#[test]
fn the_networks_of_capture_the_flag_carry_over_whole() {
    let (desk, mut numbers) = (Desk::new(), Numbers(1));
    let [last, value, policy, moment] = [(); 4].map(|()| numbers.floats(CAPTURE_NUMBERS));
    let format = BinaryFormat { kind: "capture weights", version: 1 };
    desk.write("weights", format.encode(&[&value[..], &policy].concat()));
    let state = [&last, &value, &moment, &moment, &last, &policy, &moment, &moment];
    desk.write("checkpoint", checkpoint("capture", &state.map(Vec::as_slice).concat()));
    for name in ["weights", "checkpoint"] {
        desk.text(
            "train capture --rate 0 --rounds 1 --games 2 --force --output new --from",
            &[name],
        );
        // Tensors lie in the order of their names: bias, first, output, second.
        let sorted = |network: &[u8]| {
            let (first, rest) = network.split_at(4 * 224 * 128);
            let (second, rest) = rest.split_at(4 * 128 * 16);
            [&rest[..64], first, &rest[64..], second].concat()
        };
        assert!(
            bytes(&desk, "new").ends_with(&[sorted(&policy), sorted(&value)].concat()),
            "{name}"
        );
    }
    desk.refused("train fruit --from checkpoint", &[], &["checkpoint", "another game"]);
}
