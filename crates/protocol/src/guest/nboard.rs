//! Hosting an NBoard engine.

use tetrarch_core::{Certainty, Error, Forfeit, Limit, Notes, Result, Rulebook, Seed, Side, Turn};
use tetrarch_records::nboard as ggf;

use super::exchange::Exchange;
use super::host::{HostProtocol, MoveReply, SentMoves, open_game};

/// Deep enough that only the clock ends a search.
const FULL_DEPTH: u8 = 60;

pub(super) struct NBoardHost {
    /// `None` on a clock.
    depth: Option<u8>,
    standard_start: String,
    told: SentMoves,
    pings: u32,
}

/// What a `search` line says of one move.
struct Search {
    name: String,
    score: f64,
    certainty: Certainty,
}

impl Search {
    /// Reads `LINE SCORE 0 DEPTH`, where the depth is `100%`, `100%W`, `22@73%` or a number of plies.
    fn parse<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let name = words.next()?.get(..2)?.to_owned();
        let score = words.next()?.parse().ok()?;
        let certainty = match words.nth(1)? {
            "100%" => Certainty::Exact,
            "100%W" => Certainty::Proved,
            depth => {
                let percent = depth.split_once('@').and_then(|(_, rest)| rest.strip_suffix('%'));
                match percent.and_then(|percent| percent.parse().ok()) {
                    Some(confidence @ 0..100) => Certainty::Selective { confidence },
                    _ => Certainty::Heuristic,
                }
            }
        };
        Some(Self { name, score, certainty })
    }

    fn is_about(&self, name: &str, score: Option<f64>) -> bool {
        self.name.eq_ignore_ascii_case(name) && Some(self.score) == score
    }
}

impl NBoardHost {
    pub fn new(limit: Limit, rulebook: &dyn Rulebook) -> Result<Self> {
        let depth = match limit {
            Limit::Depth(depth) => Some(depth),
            Limit::Clock(_) => None,
            _ => {
                return Err(Error::input(format!(
                    "the NBoard protocol cannot express {limit}; give this player a depth, as in \
                    nboard,depth=12:COMMAND, or play with --depth or --clock"
                )));
            }
        };
        let standard_start = rulebook.parse_setup("")?.start(Seed::default()).position();
        Ok(Self { depth, standard_start, told: SentMoves::default(), pings: 0 })
    }

    /// Sends some lines and a ping, and waits for the pong.
    fn ping(&mut self, exchange: &mut Exchange, lines: &str) -> Result<(), Forfeit> {
        self.pings = self.pings % 1_000_000_000 + 1;
        exchange.send(&format!("{lines}ping {}\n", self.pings))?;
        exchange.skip_to(&format!("pong {}", self.pings))
    }

    /// The lines that bring the engine's board up to date.
    fn news(&mut self, turn: &Turn) -> String {
        let game = open_game(turn);
        let start = game.start.as_ref().unwrap_or(&self.standard_start);
        if let Limit::Clock(clock) = turn.limit {
            return format!("set game {}\n", ggf::write_on_clock(start, &game, *clock));
        }
        match self.told.update(&game.moves) {
            Some(news) => {
                news.iter().map(|(_, name)| format!("move {}\n", ggf::move_name(name))).collect()
            }
            None => format!("set game {}\n", ggf::write(start, &game.moves)),
        }
    }
}

impl HostProtocol for NBoardHost {
    fn greet(
        &mut self,
        exchange: &mut Exchange,
        options: &[(String, String)],
    ) -> Result<Vec<String>, Forfeit> {
        let options: String =
            options.iter().map(|(name, value)| format!("set {name} {value}\n")).collect();
        self.ping(
            exchange,
            &format!("nboard 2\nset depth {}\n{options}", self.depth.unwrap_or(FULL_DEPTH)),
        )?;
        let on_a_clock = "it is told its clock and no depth; if it ignores clocks, as NTest does, \
            give it a depth, as in nboard,depth=12:COMMAND";
        Ok(self.depth.is_none().then(|| on_a_clock.to_owned()).into_iter().collect())
    }

    fn new_game(&mut self, exchange: &mut Exchange, _: Side, _: Seed) -> Result<(), Forfeit> {
        self.told = SentMoves::default();
        self.ping(exchange, "")
    }

    fn ask(&mut self, exchange: &mut Exchange, turn: &Turn) -> Result<MoveReply, Forfeit> {
        let news = self.news(turn);
        self.ping(exchange, &news)?;
        // Nothing may follow `go` until it is answered: any input cuts NTest's search short.
        exchange.send("go\n")?;
        let mut notes = Notes::new();
        let mut last_search = None;
        loop {
            let line = exchange.receive("move (===)")?;
            let mut words = line.split_whitespace();
            if let Some(answer) = line.strip_prefix("===") {
                // Edax writes spaces where the protocol has slashes.
                let mut fields = answer.trim().split(['/', ' ']);
                let name = fields.next().unwrap_or_default().to_owned();
                let score = fields.next().and_then(|score| score.parse::<f64>().ok());
                notes.extend(score.map(|score| ("score".to_owned(), score.into())));
                if let Some(search) = last_search.filter(|it: &Search| it.is_about(&name, score)) {
                    notes.extend(search.certainty.notes());
                }
                if let Some(hear) = turn.on_notes.filter(|_| !notes.is_empty()) {
                    hear(notes);
                }
                return Ok(MoveReply { name, line });
            }
            match words.next() {
                Some("nodestats") => {
                    let nodes = words.next().and_then(|nodes| nodes.parse::<f64>().ok());
                    notes.extend(nodes.map(|nodes| ("nodes".to_owned(), (nodes as u64).into())));
                }
                Some("search") => last_search = Search::parse(words),
                Some("status" | "book" | "set") => {}
                _ => exchange.ignore(line),
            }
        }
    }
}
