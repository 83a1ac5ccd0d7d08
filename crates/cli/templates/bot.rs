//! A bot for Tetrarch's JSON protocol. It plays at random until you improve `choose`.

use std::error::Error;

use serde_json::{Value, json};

/// Returns one of the legal moves.
///
/// `turn["legal"]` lists them, `turn["observation"]` is what this seat can see, and
/// `turn["limit"]` is what the move may cost, such as `{"time_ms": 100}`.
/// Whatever you print with `eprintln!` goes to the game's log.
fn choose<'a>(turn: &'a Value, random: &mut Random) -> Option<&'a str> {
    let legal = turn["legal"].as_array()?;
    legal[random.below(legal.len())].as_str()
}

/// Random numbers from the referee's seed, so that a match can be repeated exactly.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut random = Random(0);
    for line in std::io::stdin().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        match message["type"].as_str() {
            Some("hello") => println!("{}", json!({ "type": "ready", "version": 1 })),
            Some("new_game") => random = Random(message["seed"].as_u64().unwrap_or_default()),
            Some("turn") => {
                let chosen = choose(&message, &mut random);
                println!("{}", json!({ "type": "move", "id": message["id"], "move": chosen }));
            }
            Some("quit") => break,
            _ => {}
        }
    }
    Ok(())
}
