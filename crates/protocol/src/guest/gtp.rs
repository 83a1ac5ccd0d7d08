//! Hosting a GTP engine.

use std::time::Duration;

use tetrarch_core::{Error, Forfeit, Limit, Reason, Result, Rulebook, Seed, Side, Turn, quoted};

use super::exchange::Exchange;
use super::host::{HostProtocol, MoveReply, SentMoves, open_game};

const COLOURS: [&str; 2] = ["black", "white"];
const REMEDY: &str = "give this player its own limit, as in gtp,time=1s:COMMAND";

pub(super) struct GtpHost {
    limit: Limit,
    title: &'static str,
    told: SentMoves,
    /// Each command has a number, which tells its answer from a repeated or late one.
    last_id: u32,
    echoes_ids: bool,
    has_clock: bool,
}

struct Reply {
    succeeded: bool,
    text: String,
    line: String,
}

impl Reply {
    /// Reads the first line of an answer, and its number if it has one.
    fn parse(line: &str) -> Option<(Option<u32>, Self)> {
        // Edax puts a space before the number.
        let rest = line.strip_prefix(['=', '?'])?.trim_start();
        let text = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let id = rest[..rest.len() - text.len()].parse().ok();
        Some((
            id,
            Self { succeeded: line.starts_with('='), text: text.trim().into(), line: line.into() },
        ))
    }
}

impl GtpHost {
    pub fn new(limit: Limit, rulebook: &dyn Rulebook) -> Result<Self> {
        if !matches!(limit, Limit::Time(_) | Limit::Clock(_)) {
            return Err(Error::input(format!("GTP cannot express {limit}; {REMEDY}")));
        }
        let title = rulebook.title();
        let told = SentMoves::default();
        Ok(Self { limit, title, told, last_id: 0, echoes_ids: false, has_clock: false })
    }

    fn run(&mut self, exchange: &mut Exchange, command: &str) -> Result<Reply, Forfeit> {
        self.last_id = self.last_id % 1_000_000_000 + 1;
        exchange.send(&format!("{} {command}\n", self.last_id))?;
        let awaited = format!("answer to {}", quoted(command));
        loop {
            let line = exchange.receive(&awaited)?;
            match Reply::parse(&line) {
                Some((id, reply)) if id.map_or(!self.echoes_ids, |id| id == self.last_id) => {
                    self.echoes_ids |= id.is_some();
                    return Ok(reply);
                }
                _ => exchange.ignore(line),
            }
        }
    }

    /// Runs a command that must succeed.
    fn require(&mut self, exchange: &mut Exchange, command: &str) -> Result<Reply, Forfeit> {
        match self.run(exchange, command)? {
            reply if reply.succeeded => Ok(reply),
            Reply { line, .. } => Err(Reason::Illegal.because(format!(
                "refused {} with {}",
                quoted(command),
                quoted(&line)
            ))),
        }
    }

    fn time_settings(&self) -> String {
        match self.limit {
            Limit::Clock(clock) => format!("time_settings {} 0 0", clock.remaining.as_secs()),
            _ => format!("time_settings 0 {} 1", time_of(&self.limit).as_secs()),
        }
    }
}

fn time_of(limit: &Limit) -> Duration {
    match limit {
        Limit::Time(time) => *time,
        Limit::Clock(clock) => clock.remaining,
        _ => Duration::ZERO,
    }
}

impl HostProtocol for GtpHost {
    fn greet(
        &mut self,
        exchange: &mut Exchange,
        options: &[(String, String)],
    ) -> Result<Vec<String>, Forfeit> {
        self.echoes_ids = false;
        // Only an engine with several games knows `set_game`.
        self.run(exchange, &format!("set_game {}", self.title))?;
        self.require(exchange, "boardsize 8")?;
        for (name, value) in options {
            self.require(exchange, &format!("{name} {value}"))?;
        }
        self.has_clock = self.run(exchange, &self.time_settings())?.succeeded;

        let limit = self.limit;
        let time = time_of(&self.limit);
        let increment =
            if let Limit::Clock(clock) = limit { clock.increment } else { Duration::ZERO };
        let notice = if !self.has_clock {
            format!(
                "it has no clock commands, so it cannot be told {limit}, but is held to that; \
                set its strength in its command, and if it needs longer, {REMEDY}"
            )
        } else if time.as_secs() == 0 {
            let cause = format!("is told whole seconds: GTP cannot express {limit}; {REMEDY}");
            return Err(Reason::Start.because(cause));
        } else if time.subsec_nanos() > 0 || !increment.is_zero() {
            format!(
                "GTP cannot express {limit} exactly, so it is told the whole seconds that it has left"
            )
        } else {
            return Ok(Vec::new());
        };
        Ok(vec![notice])
    }

    fn new_game(&mut self, exchange: &mut Exchange, _: Side, _: Seed) -> Result<(), Forfeit> {
        self.told = SentMoves::default();
        self.told.update(&[]);
        self.require(exchange, "clear_board")?;
        if self.has_clock {
            self.run(exchange, &self.time_settings())?;
        }
        Ok(())
    }

    fn ask(&mut self, exchange: &mut Exchange, turn: &Turn) -> Result<MoveReply, Forfeit> {
        let game = open_game(turn);
        let side = turn.seat.side();
        let news = match self.told.update(&game.moves) {
            Some(news) => news,
            None => self.require(exchange, "clear_board").map(|_| &game.moves)?,
        };
        for (mover, name) in news {
            let play = format!("play {} {name}", COLOURS[mover.index()]);
            // Some engines must be told a pass, and others, having played it already, refuse it.
            if name == "pass" { self.run(exchange, &play) } else { self.require(exchange, &play) }?;
        }
        let colour = COLOURS[side.index()];
        if self.has_clock {
            let moves = u8::from(matches!(turn.limit, Limit::Time(_)));
            self.run(
                exchange,
                &format!("time_left {colour} {} {moves}", time_of(turn.limit).as_secs()),
            )?;
        }
        let Reply { text, line, .. } = self.require(exchange, &format!("genmove {colour}"))?;
        self.told.push(side, text.to_lowercase());
        Ok(MoveReply { name: text, line })
    }
}
