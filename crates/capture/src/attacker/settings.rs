//! The textbook team's options.

use tetrarch_core::{Options, Parameter, Parameters, Result, parameters};

parameters! {
    pub(crate) struct AttackerThresholds {
        /// The dots with which it turns for home.
        load = 5.0, 1.0..=100.0, whole();
        /// The same in alert mode.
        alert_load = 2.0, 1.0..=100.0, whole();
        /// The moves that it keeps in hand for getting home before the game ends.
        reserve = 4.0, 0.0..=100.0, whole();
    }
}

/// Each switch is on by default. `docs/attacker.md` says what it does.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AttackerSettings {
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
    pub thresholds: AttackerThresholds,
}

impl AttackerSettings {
    pub fn from_options(options: &mut Options) -> Result<Self> {
        let mut switch = |name| {
            options
                .parameter(Parameter::switch(name, true, ["off", "on"]).fixed())
                .map(|value| value > 0.0)
        };
        Ok(Self {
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
            is_farthest_first: options
                .parameter(Parameter::switch("order", false, ["nearest", "farthest"]).fixed())?
                > 0.0,
            attackers: options
                .parameter(Parameter::new("attackers", 1.0, 0.0..=2.0).whole().fixed())?
                as usize,
            thresholds: AttackerThresholds::from_options(options)?,
        })
    }
}
