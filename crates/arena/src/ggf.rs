//! As much of the Generic Game Format as the NBoard protocol needs, in both directions.

use std::time::Duration;

use tetrarch_core::{Clock, Error, Game, History, Result, Side, quoted};

/// A move as NBoard writes it.
pub(crate) fn move_name(name: &str) -> String {
    if name == "pass" { "PA".to_owned() } else { name.to_uppercase() }
}

/// A game from `position`, in which each side starts with `clock`.
pub(crate) fn write(position: &str, moves: &[(Side, String)], clock: Option<Clock>) -> String {
    let time = |time: Duration| {
        let (seconds, millis) = (time.as_secs(), time.subsec_millis());
        let fraction = if millis == 0 { String::new() } else { format!(".{millis:03}") };
        format!("{}:{:02}{fraction}", seconds / 60, seconds % 60)
    };
    let clock = match clock {
        Some(Clock { remaining, increment: Duration::ZERO }) => time(remaining),
        Some(clock) => format!("{}/{}", time(clock.remaining), time(clock.increment)),
        // Engines want a clock, so they get one that will not hurry them.
        None => "999:00".to_owned(),
    };
    let board = position.replace('X', "*");
    let step = |(side, name): &(Side, String)| {
        format!("{}[{}]", ["B", "W"][side.index()], move_name(name))
    };
    let moves: String = moves.iter().map(step).collect();
    format!(
        "(;GM[Othello]PC[Tetrarch]PB[black]PW[white]RE[?]TI[{clock}]TY[8]BO[8 {board}]{moves};)"
    )
}

/// A game, and what is left on each side's clock if it has clocks.
pub(crate) struct TimedGame<G: Game> {
    pub history: History<G>,
    pub clocks: [Option<Clock>; 2],
}

impl<G: Game> Default for TimedGame<G> {
    fn default() -> Self {
        Self { history: History::default(), clocks: [None; 2] }
    }
}

impl<G: Game> TimedGame<G> {
    pub fn parse(text: &str) -> Result<Self> {
        let body = text.split_once("(;").and_then(|(_, rest)| rest.rsplit_once(";)"));
        let (body, _) = body.ok_or_else(|| Error::input("a game stands between (; and ;)"))?;
        let mut game = Self::default();
        for (key, value) in body.split(']').filter_map(|property| property.split_once('[')) {
            match key.trim().to_ascii_uppercase().as_str() {
                "BO" => {
                    let board = value.trim().strip_prefix("8 ");
                    let board =
                        board.ok_or_else(|| Error::input("BO: the board must be 8 by 8"))?;
                    let start = G::parse_position(board).map_err(|error| error.at("BO"))?;
                    game.history = History::new(start, &[]);
                }
                "TI" => game.clocks = [parse_clock(value); 2],
                "TB" => game.clocks[0] = parse_clock(value),
                "TW" => game.clocks[1] = parse_clock(value),
                "B" | "W" => game.play(value)?,
                _ => {}
            }
        }
        Ok(game)
    }

    /// Plays `MOVE`, or `MOVE/EVAL/TIME` with the time taken off the mover's clock.
    pub fn play(&mut self, text: &str) -> Result<()> {
        let mut fields = text.split('/').map(str::trim);
        let name = fields.next().unwrap_or_default();
        if G::parse_move(name) != G::PASS {
            self.history.pass_if_forced();
        }
        let step = G::parse_legal_move(self.history.position(), name)
            .map_err(|error| error.at(format!("move {}", quoted(text))))?;
        if let Some(clock) = &mut self.clocks[self.history.mover().index()] {
            let spent = fields.nth(1).and_then(parse_time).unwrap_or_default();
            clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
        }
        self.history.play(step);
        Ok(())
    }
}

/// Reads seconds, with minutes and hours before them if there are any.
fn parse_time(text: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    let seconds = text.split(',').next()?.split(':').try_fold(0.0, add)?;
    (0.0..1e7).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// Reads `MAIN/INCREMENT/EXTENSION`. A main time of zero is no clock.
fn parse_clock(text: &str) -> Option<Clock> {
    let mut times = text.split('/').map(parse_time);
    let remaining = times.next()?.filter(|time| !time.is_zero())?;
    Some(Clock { remaining, increment: times.next().flatten().unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_read_in_every_form_and_written_to_the_millisecond() {
        for (text, clock) in
            [("15:00//02:00", "15m"), ("1:00:00/5", "1h+5s"), ("0:01.5/0.25", "1.5s+250ms")]
        {
            assert_eq!(parse_clock(text), clock.parse().ok());
        }
        assert_eq!([parse_clock("0"), parse_clock("NaN"), parse_clock("1e300")], [None; 3]);
        let game = write("X- O", &[(Side::Second, "pass".into())], "61.5s+10ms".parse().ok());
        assert!(game.ends_with("TI[1:01.500/0:00.010]TY[8]BO[8 *- O]W[PA];)"), "{game}");
    }
}
