//! A game in progress with its clocks, as the NBoard protocol sends it in GGF.

use std::time::Duration;

use tetrarch_core::{Clock, Error, Game, History, OpenGame, Result, Side, quoted};

use crate::source::TextSource;
use crate::tree;

/// The overtime of a clock that names none, as NBoard has it.
const USUAL_OVERTIME: Duration = Duration::from_secs(120);
const SECOND: Duration = Duration::from_secs(1);

/// A move as NBoard writes it.
pub fn move_name(name: &str) -> String {
    if name == "pass" { "PA".to_owned() } else { name.to_uppercase() }
}

/// A game from `start`, with a clock that will not hurry an engine.
pub fn write(start: &str, moves: &[(Side, String)]) -> String {
    write_game(start, "999:00", moves.iter().map(|step| write_move(step, "")).collect())
}

/// A game in which the side to move has at most `clock` left. `start` is the game's first position.
///
/// A clock holds only whole seconds: NTest and NBoard take a point for the mark after the days. So
/// times are rounded down, and the game starts now, however the engine adds up the times of moves.
pub fn write_on_clock(start: &str, game: &OpenGame, clock: Clock) -> String {
    let write_time = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    if clock.remaining >= SECOND {
        let mut times = write_time(clock.remaining);
        if clock.increment >= SECOND {
            times += &format!("/{}", write_time(clock.increment));
        }
        return write_game(&game.position, &times, String::new());
    }
    // Zero would mean no clock. A move's time may have a fraction, so the mover's last move is
    // charged with what is missing of one second.
    let missing = SECOND - clock.remaining.max(Duration::from_millis(1));
    let charge = format!("//{:.3}", missing.as_secs_f64());
    let moves = game.moves.iter().enumerate().map(|(ply, step)| {
        write_move(step, if ply + 2 == game.moves.len() { &charge } else { "" })
    });
    write_game(start, &write_time(SECOND), moves.collect())
}

fn write_move((side, name): &(Side, String), details: &str) -> String {
    format!("{}[{}{details}]", ["B", "W"][side.index()], move_name(name))
}

fn write_game(start: &str, clock: &str, moves: String) -> String {
    let board = start.replace('X', "*");
    format!(
        "(;GM[Othello]PC[Tetrarch]PB[black]PW[white]RE[?]TI[{clock}]TY[8]BO[8 {board}]{moves};)"
    )
}

/// One side's clock. When its main time runs out, the overtime is added, once.
#[derive(Debug, Clone, Copy)]
pub struct GgfClock {
    clock: Clock,
    overtime: Duration,
}

impl GgfClock {
    /// Reads `MAIN/INCREMENT/OVERTIME`. A main time of zero is no clock.
    fn parse(text: &str) -> Option<Self> {
        let mut times = text.split('/').map(parse_time);
        let remaining = times.next()?.filter(|time| !time.is_zero())?;
        let increment = times.next().flatten().unwrap_or_default();
        let overtime = times.next().flatten().unwrap_or(USUAL_OVERTIME);
        Some(Self { clock: Clock { remaining, increment }, overtime })
    }

    fn charge(&mut self, spent: Duration) {
        let Clock { remaining, increment } = &mut self.clock;
        if spent >= *remaining {
            *remaining += std::mem::take(&mut self.overtime);
        }
        *remaining = remaining.saturating_sub(spent);
        if !remaining.is_zero() {
            *remaining += *increment;
        }
    }

    /// What the next move can draw on, unless the overtime has run out too. Going into overtime
    /// loses a game on a server, so it is no part of this while the main time lasts.
    pub fn left(&self) -> Option<Clock> {
        Some(self.clock).filter(|clock| !clock.remaining.is_zero())
    }
}

/// A game, and what is left on each side's clock if it has clocks.
pub struct TimedGame<G: Game> {
    /// The moves.
    pub history: History<G>,
    /// By side.
    pub clocks: [Option<GgfClock>; 2],
}

impl<G: Game> Default for TimedGame<G> {
    fn default() -> Self {
        Self { history: History::default(), clocks: [None; 2] }
    }
}

impl<G: Game> TimedGame<G> {
    /// Reads the first game of a text.
    pub fn parse(text: &str) -> Result<Self> {
        let start = text.find("(;").filter(|_| text.contains(";)"));
        let start = start.ok_or_else(|| Error::input("a game stands between (; and ;)"))?;
        let game_tree = tree::read(&mut TextSource::new(&text.as_bytes()[start..]))?;
        let mut game = Self::default();
        for (key, value) in game_tree.main_line() {
            match key {
                "BO" => {
                    let board = value.trim().strip_prefix("8 ");
                    let board =
                        board.ok_or_else(|| Error::input("BO: the board must be 8 by 8"))?;
                    let start = G::parse_position(board).map_err(|error| error.at("BO"))?;
                    game.history = History::new(start, &[]);
                }
                "TI" => game.clocks = [GgfClock::parse(value); 2],
                "TB" => game.clocks[0] = GgfClock::parse(value),
                "TW" => game.clocks[1] = GgfClock::parse(value),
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
            clock.charge(fields.nth(1).and_then(parse_time).unwrap_or_default());
        }
        self.history.play(step);
        Ok(())
    }
}

/// Reads `DAYS.HOURS:MINUTES:SECONDS`, of which the leading parts may be left out.
fn parse_time(text: &str) -> Option<Duration> {
    let text = text.split(',').next()?;
    let (days, rest) = match text.split_once('.') {
        Some((days, rest)) if rest.contains(':') => (days.trim().parse::<f64>().ok()?, rest),
        _ => (0.0, text),
    };
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    let seconds = 86_400.0 * days + rest.split(':').try_fold(0.0, add)?;
    (0.0..1e7).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_after(clock: &str, spent: &[u64]) -> Option<Clock> {
        let mut clock = GgfClock::parse(clock)?;
        for &seconds in spent {
            clock.charge(Duration::from_secs(seconds));
        }
        clock.left()
    }

    #[test]
    fn clocks_are_read_in_every_form() {
        for (text, clock) in [
            ("15:00//02:00", "15m"),
            ("1:00:00/5", "1h+5s"),
            ("0:01.5/0.25", "1.5s+250ms"),
            ("1.02:00:00", "26h"),
        ] {
            assert_eq!(left_after(text, &[]), Some(clock.parse().unwrap()));
        }
        assert_eq!(["0", "NaN", "1e300"].map(|text| left_after(text, &[])), [None; 3]);
    }

    #[test]
    fn overtime_is_added_once_when_the_main_time_runs_out() {
        for (clock, spent, left) in [
            ("1:00", &[59][..], Some("1s")),
            ("1:00", &[59, 11], Some("110s")),
            ("1:00", &[60], Some("120s")),
            ("1:00/5/30", &[70], Some("25s+5s")),
            ("1:00//0", &[61], None),
            ("1:00/5", &[61, 200, 0], None),
        ] {
            assert_eq!(left_after(clock, spent), left.map(|it| it.parse().unwrap()), "{spent:?}");
        }
    }

    #[test]
    fn a_clock_is_written_in_whole_seconds_and_its_last_fraction_as_a_moves_time() {
        let moves = vec![(Side::First, "f5".into()), (Side::Second, "pass".into())];
        let game = OpenGame { start: None, moves, position: "XX X".into() };
        for (clock, ending) in [
            ("59.873s+100ms", "TI[0:59]TY[8]BO[8 ** *];)"),
            ("61.5s+2.5s", "TI[1:01/0:02]TY[8]BO[8 ** *];)"),
            ("250ms+10ms", "TI[0:01]TY[8]BO[8 *- *]B[F5//0.750]W[PA];)"),
        ] {
            let text = write_on_clock("X- X", &game, clock.parse().unwrap());
            assert!(text.ends_with(ending), "{text}");
        }
    }
}
