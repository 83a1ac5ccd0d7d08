//! Hosting a UGI engine.

use serde_json::Value;
use tetrarch_core::{Forfeit, Limit, Notes, Seed, Side, Turn, quoted, suggestion};

use super::GuestSpec;
use super::exchange::Exchange;
use super::host::{HostProtocol, MoveReply, open_game};

const MAX_ANNOUNCED: usize = 10_000;

pub(super) struct UgiHost {
    pass: String,
    announced: Vec<String>,
}

impl UgiHost {
    pub fn new(spec: &GuestSpec) -> Self {
        Self { pass: spec.pass.clone(), announced: Vec::new() }
    }

    fn position(&self, turn: &Turn) -> String {
        let game = open_game(turn);
        let mut line =
            game.start.map_or("position startpos".into(), |at| format!("position fen {at}"));
        if !game.moves.is_empty() {
            line += " moves";
        }
        for (_, name) in &game.moves {
            line.extend([" ", if name == "pass" { &self.pass } else { name }]);
        }
        line
    }
}

fn go(turn: &Turn) -> String {
    if let Some([first, second]) = turn.clocks() {
        // An engine may take a time of zero for no limit.
        let [first_time, second_time] =
            [first, second].map(|clock| clock.remaining.as_millis().max(1));
        let [first_gain, second_gain] = [first, second].map(|clock| clock.increment.as_millis());
        return format!(
            "go p1time {first_time} p2time {second_time} p1inc {first_gain} p2inc {second_gain}"
        );
    }
    match turn.limit {
        Limit::Time(time) => format!("go movetime {}", time.as_millis()),
        Limit::Depth(depth) => format!("go depth {depth}"),
        Limit::Nodes(nodes) => format!("go nodes {nodes}"),
        _ => "go infinite".to_owned(),
    }
}

/// Adds what an `info` line says to `notes`.
fn read_info<'a>(mut words: impl Iterator<Item = &'a str>, notes: &mut Notes) {
    while let Some(word) = words.next() {
        let mut number = || words.next().and_then(|word| word.parse::<i64>().ok());
        let (key, value) = match word {
            "depth" | "nodes" | "mate" | "confidence" => (word, number().map(Value::from)),
            "certainty" => (word, words.next().map(Value::from)),
            "score" => {
                // A new score replaces all that was said of the last.
                for key in ["score", "mate", "certainty", "confidence"] {
                    notes.shift_remove(key);
                }
                continue;
            }
            "cp" => ("score", number().map(|hundredths| (hundredths as f64 / 100.0).into())),
            "pv" => ("line", Some(words.by_ref().map(str::to_lowercase).collect())),
            "string" => ("comment", Some(words.by_ref().collect::<Vec<_>>().join(" ").into())),
            _ => continue,
        };
        notes.extend(value.map(|value| (key.to_owned(), value)));
    }
}

impl HostProtocol for UgiHost {
    fn greet(
        &mut self,
        exchange: &mut Exchange,
        options: &[(String, String)],
    ) -> Result<Vec<String>, Forfeit> {
        exchange.send("ugi\n")?;
        self.announced.clear();
        loop {
            let line = exchange.receive("ugiok")?;
            if line.eq_ignore_ascii_case("ugiok") {
                break;
            } else if let Some(option) = line.strip_prefix("option name ") {
                let name = option.split(" type ").next().unwrap_or_default().trim();
                self.announced.push(name.chars().take(200).collect());
                self.announced.truncate(MAX_ANNOUNCED);
            } else if !line.starts_with("id ") {
                exchange.ignore(line);
            }
        }
        for (name, value) in options {
            exchange.send(&format!("setoption name {name} value {value}\n"))?;
        }
        exchange.send("isready\n")?;
        exchange.skip_to("readyok")?;
        let is_unknown =
            |name: &&String| !self.announced.iter().any(|it| it.eq_ignore_ascii_case(name));
        let notice = |name: &String| {
            let guess =
                suggestion(name, &self.announced).map(|it| format!("; {it}")).unwrap_or_default();
            format!("it announces no option {}, and may ignore it{guess}", quoted(name))
        };
        Ok(options.iter().map(|(name, _)| name).filter(is_unknown).map(notice).collect())
    }

    fn announced(&self) -> &[String] {
        &self.announced
    }

    fn new_game(&mut self, exchange: &mut Exchange, _: Side, _: Seed) -> Result<(), Forfeit> {
        exchange.send("uginewgame\nisready\n")?;
        exchange.skip_to("readyok")
    }

    fn ask(&mut self, exchange: &mut Exchange, turn: &Turn) -> Result<MoveReply, Forfeit> {
        exchange.send("isready\n")?;
        exchange.skip_to("readyok")?;
        exchange.send(&format!("{}\n{}\n", self.position(turn), go(turn)))?;
        let mut notes = Notes::new();
        loop {
            let line = exchange.receive("bestmove")?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some(word) if word.eq_ignore_ascii_case("bestmove") => {
                    return Ok(MoveReply {
                        name: words.next().unwrap_or_default().to_owned(),
                        line,
                    });
                }
                Some("info") => {
                    if let Some(hear) = turn.on_notes {
                        read_info(words, &mut notes);
                        hear(notes.clone());
                    }
                }
                _ => exchange.ignore(line),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_score_keeps_its_own_certainty_and_no_earlier_one() {
        let mut notes = Notes::new();
        read_info("score cp 200 certainty selective confidence 73".split(' '), &mut notes);
        assert_eq!(
            json!(notes),
            json!({ "score": 2.0, "certainty": "selective", "confidence": 73 })
        );
        read_info("score mate 3".split(' '), &mut notes);
        assert_eq!(json!(notes), json!({ "mate": 3 }));
    }
}
