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

/// Other ways to play, for practice opponents. Each is off by default.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AttackerStyle {
    pub capsule_run: bool,
    pub split: bool,
    pub camp: bool,
    pub track: bool,
    /// The load that an invader must carry before the defender leaves its hiding place.
    pub ambush: Option<u16>,
    /// The lead with which attackers turn to defence.
    pub hold: Option<u16>,
}

impl AttackerStyle {
    fn from_options(options: &mut Options) -> Result<Self> {
        let mut read = |parameter: Parameter| options.parameter(parameter.fixed());
        let switch = |name| Parameter::switch(name, false, ["off", "on"]);
        let dots = |name| Parameter::new(name, 0.0, 0.0..=100.0).whole();
        let unless_zero = |dots: f64| (dots > 0.0).then_some(dots as u16);
        Ok(Self {
            capsule_run: read(switch("capsule_run"))? > 0.0,
            split: read(switch("split"))? > 0.0,
            camp: read(switch("camp"))? > 0.0,
            track: read(switch("track"))? > 0.0,
            ambush: unless_zero(read(dots("ambush"))?),
            hold: unless_zero(read(dots("hold"))?),
        })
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
    pub style: AttackerStyle,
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
            style: AttackerStyle::from_options(options)?,
        })
    }
}
