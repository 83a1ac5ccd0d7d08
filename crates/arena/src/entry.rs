//! A player as the user names it: one of ours, or another program.

use std::fmt;
use std::str::FromStr;

use tetrarch_core::{
    Agent, Error, Limit, PlayerSpec, Protocol, Result, Rulebook, Setup, StopSignal,
};

use crate::Conditions;
use crate::guest::{Guest, GuestSpec};

/// `NAME[:OPTIONS]` for a built-in player, or `PROTOCOL[,OPTIONS]:COMMAND` for a guest.
#[derive(Debug, Clone)]
pub struct Entry(Kind);

#[derive(Debug, Clone)]
enum Kind {
    BuiltIn(PlayerSpec),
    Guest(GuestSpec),
}

/// A player that has started.
#[non_exhaustive]
pub struct Contestant {
    /// What chooses its actions.
    pub agent: Box<dyn Agent>,
    /// What each may cost.
    pub limit: Limit,
    /// What its user should know before play begins.
    pub notices: Vec<String>,
}

impl Entry {
    /// The name and options, if this is a built-in player.
    pub fn built_in(&self) -> Option<&PlayerSpec> {
        if let Kind::BuiltIn(spec) = &self.0 { Some(spec) } else { None }
    }

    /// The player's own limit, which overrides any other.
    pub fn limit(&self) -> Option<Limit> {
        match &self.0 {
            Kind::BuiltIn(spec) => spec.limit(),
            Kind::Guest(spec) => spec.limit,
        }
    }

    /// Fails if the player's protocol cannot express where a game starts.
    pub fn check_setup(&self, setup: &dyn Setup) -> Result<()> {
        if matches!(&self.0, Kind::Guest(spec) if spec.protocol == Protocol::Gtp)
            && !setup.is_played_from_start()
        {
            let cause = "GTP cannot express a set position; give moves from the standard start";
            return Err(Error::input(cause).at(self));
        }
        Ok(())
    }

    /// Starts the player, under its own limit or else `limit`.
    pub fn start(
        &self,
        rulebook: &dyn Rulebook,
        limit: Limit,
        conditions: &Conditions,
        stop: &StopSignal,
    ) -> Result<Contestant> {
        let limit = self.limit().unwrap_or(limit);
        let (agent, notices): (Box<dyn Agent>, _) = match &self.0 {
            Kind::BuiltIn(spec) => (rulebook.agent(spec, &conditions.resources)?, Vec::new()),
            Kind::Guest(spec) => {
                let (guest, notices) = Guest::start(spec, rulebook, limit, conditions, stop)
                    .map_err(|error| error.at(self))?;
                (Box::new(guest), notices.iter().map(|text| format!("{self}: {text}")).collect())
            }
        };
        Ok(Contestant { agent, limit, notices })
    }

    /// All that the user has set which can change the player's games, however it was written.
    pub(crate) fn settings(&self, conditions: &Conditions) -> String {
        let Conditions { margin, timeout, memory_megabytes, restart, suspend, .. } = conditions;
        let own = match &self.0 {
            Kind::BuiltIn(spec) => {
                format!(
                    "{}:{} {}",
                    spec.name(),
                    spec.options(),
                    conditions.resources.hash_megabytes
                )
            }
            Kind::Guest(spec) => {
                let timeout = timeout.as_micros();
                format!("{} {timeout} {memory_megabytes} {restart} {suspend}", spec.canonical)
            }
        };
        format!("{own} {}", margin.as_micros())
    }
}

fn looks_like_a_command(text: &str) -> bool {
    let before_any_value = text.split('=').next().unwrap_or_default();
    before_any_value.contains(['/', '.'])
}

impl FromStr for Entry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(match GuestSpec::parse(text)? {
            Some(guest) => Kind::Guest(guest),
            None if looks_like_a_command(text) => {
                let cause = "a program needs its protocol (ugi, nboard, gtp or json), as in \
                    'ugi:./engine' or 'json:python3 bot.py'";
                return Err(Error::input(cause));
            }
            None => Kind::BuiltIn(text.parse()?),
        }))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::BuiltIn(spec) => spec.fmt(f),
            Kind::Guest(spec) => f.pad(&spec.text),
        }
    }
}
