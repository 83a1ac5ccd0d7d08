//! The textbook team's options.

use tetrarch_core::{Error, Options, Parameters, Result, parameters, quoted};

parameters! {
    pub(crate) struct Numbers {
        /// The dots with which it turns for home.
        load = 5.0, 1.0..=100.0;
        /// The same in alert mode.
        alert_load = 2.0, 1.0..=100.0;
        /// The moves that it keeps in hand for getting home before the game ends.
        reserve = 4.0, 0.0..=100.0;
    }
}

/// Each switch is on by default. `docs/attacker.md` says what it does.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub dead_ends: bool,
    pub a_star: bool,
    pub safe_food: bool,
    pub bank: bool,
    pub alert: bool,
    pub avoid: bool,
    pub detour: bool,
    pub capsules: bool,
    pub flee: bool,
    pub patrol: bool,
    pub chase: bool,
    pub is_farthest_first: bool,
    /// How many of the two agents attack.
    pub attackers: usize,
    pub numbers: Numbers,
}

impl Settings {
    pub fn from_options(mut options: Options) -> Result<Self> {
        let order = options.parsed("order", |text| match text.to_ascii_lowercase().as_str() {
            "nearest" => Ok(false),
            "farthest" => Ok(true),
            _ => Err(Error::input(format!("expected nearest or farthest, not {}", quoted(text)))),
        })?;
        let mut switch = |name| options.switch(name).map(|given| given.unwrap_or(true));
        let settings = Self {
            dead_ends: switch("dead_ends")?,
            a_star: switch("a_star")?,
            safe_food: switch("safe_food")?,
            bank: switch("bank")?,
            alert: switch("alert")?,
            avoid: switch("avoid")?,
            detour: switch("detour")?,
            capsules: switch("capsules")?,
            flee: switch("flee")?,
            patrol: switch("patrol")?,
            chase: switch("chase")?,
            is_farthest_first: order.unwrap_or(false),
            attackers: options.number("attackers", 0..=2)?.unwrap_or(1),
            numbers: Numbers::from_options(&mut options)?,
        };
        options.finish().map(|()| settings)
    }
}
