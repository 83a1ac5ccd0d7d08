//! How long a player may think.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::{Error, Result, quoted};

const DEPTHS: RangeInclusive<u64> = 1..=Limit::MAX_DEPTH as u64;
const NODES: RangeInclusive<u64> = 1..=1_000_000_000_000_000;
const TIMES: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_secs(7 * 24 * 3600);

/// What one move may cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Until the position is solved or the search is stopped.
    None,
    /// This much wall time.
    Time(Duration),
    /// This many plies.
    Depth(u8),
    /// About this many positions.
    Nodes(u64),
    /// A share, which the player chooses, of what is on its clock.
    Clock(Clock),
}

impl Limit {
    /// The deepest search that can be asked for.
    pub const MAX_DEPTH: u8 = 100;

    /// Reads a time that is not zero, such as a deadline.
    pub fn parse_positive_time(text: &str) -> Result<Duration> {
        Some(parse_time(text)?)
            .filter(|time| TIMES.contains(time))
            .ok_or_else(|| Error::input("a time runs from 1ms to 7 days"))
    }

    /// Reads a time that may be zero, such as a margin.
    pub fn parse_duration(text: &str) -> Result<Duration> {
        Some(parse_time(text)?)
            .filter(|time| time <= TIMES.end())
            .ok_or_else(|| Error::input("a time is at most 7 days"))
    }

    /// The limit as a player's option, such as `time=100ms`.
    pub fn as_option(self) -> String {
        let time = |time| humantime::format_duration(time).to_string().replace(' ', "");
        match self {
            Self::None => String::new(),
            Self::Time(each) => format!("time={}", time(each)),
            Self::Depth(depth) => format!("depth={depth}"),
            Self::Nodes(nodes) => format!("nodes={nodes}"),
            Self::Clock(clock) => {
                format!("clock={}+{}", time(clock.remaining), time(clock.increment))
            }
        }
    }

    /// Reads a time such as `100ms`, `1.5s` or `2m`.
    pub fn parse_time(text: &str) -> Result<Self> {
        Self::parse_positive_time(text).map(Self::Time)
    }

    /// Reads a depth.
    pub fn parse_depth(text: &str) -> Result<Self> {
        parse_count(text, "a depth", DEPTHS).map(|depth| Self::Depth(depth as u8))
    }

    /// Reads a number of nodes.
    pub fn parse_nodes(text: &str) -> Result<Self> {
        parse_count(text, "a node limit", NODES).map(Self::Nodes)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(f, "no limit"),
            Self::Time(time) => write!(f, "{time:?} a move"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Self::Clock(_) => f.pad(&self.as_option().replace('=', " ")),
        }
    }
}

fn parse_count(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let count = text.trim().replace('_', "").parse().ok();
    count.filter(|count| range.contains(count)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        Error::input(format!("{what} is a whole number from {least} to {most}"))
    })
}

fn parse_time(text: &str) -> Result<Duration> {
    humantime::parse_duration(text.trim().to_ascii_lowercase().as_str()).map_err(|_| {
        Error::input(format!("{} is no time; write a unit, as in 100ms, 2s or 5m", quoted(text)))
    })
}

/// One side's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    /// The time left for the rest of the game.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

impl FromStr for Clock {
    type Err = Error;

    /// Reads `10s+0.1s`, or `10s` for no increment. An increment comes after its move, so
    /// `0s+0.1s` starts with one increment, for the first move.
    fn from_str(text: &str) -> Result<Self> {
        let (remaining, increment) = text.split_once('+').unwrap_or((text, "0s"));
        let increment = Limit::parse_duration(increment)?;
        let base = Limit::parse_duration(remaining)?;
        let remaining = if base.is_zero() { increment } else { base };
        if !TIMES.contains(&remaining) {
            return Err(Error::input("a clock needs a time or an increment from 1ms to 7 days"));
        }
        Ok(Self { remaining, increment })
    }
}

/// Lets one thread, or a signal handler, end the work of others. Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    /// Asks the work to end. Returns whether that had been asked already.
    pub fn raise(&self) -> bool {
        self.0.swap(true, Ordering::Relaxed)
    }

    /// Whether the work should end.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_fractions_spaces_and_either_case() {
        let millis = |n| Ok(Limit::Time(Duration::from_millis(n)));
        assert_eq!(Limit::parse_time("100ms"), millis(100));
        assert_eq!(Limit::parse_time(" 1.5S "), millis(1500));
        assert_eq!(Limit::parse_time("2m"), millis(120_000));
    }

    #[test]
    fn zero_and_absurd_limits_are_refused() {
        for text in ["0s", "0", "5", "-1s", "8days", "1e99s", "", "99999999999999999999999h"] {
            assert!(Limit::parse_time(text).is_err(), "{text}");
        }
        for text in ["0", "101", "-3", "2.5", "deep"] {
            assert!(Limit::parse_depth(text).is_err(), "{text}");
        }
        assert!(Limit::parse_nodes("0").is_err());
    }

    #[test]
    fn a_clock_has_an_optional_increment() {
        let clock: Clock = "10s+0.1s".parse().unwrap();
        assert_eq!((clock.remaining.as_millis(), clock.increment.as_millis()), (10_000, 100));
        assert_eq!("1m".parse::<Clock>().unwrap().increment, Duration::ZERO);
    }

    #[test]
    fn a_clock_with_no_base_time_starts_with_its_increment() {
        assert_eq!("0s+0.05s".parse::<Clock>().unwrap(), "50ms+50ms".parse().unwrap());
        for text in ["0s", "0s+0s", "0s+1us", "+1s"] {
            assert!(text.parse::<Clock>().is_err(), "{text}");
        }
    }
}
