//! A player with its parameters, whether it is built in or a guest.

use std::path::Path;

use tetrarch_arena::Match;
use tetrarch_core::{
    Error, Limit, Parameter, Result, Rulebook, StopSignal, quoted, suggestion, weights_file,
};
use tetrarch_files as files;
use tetrarch_protocol::Entry;

use crate::ranges::{self, Range};

const MAX_RANGES_MEGABYTES: u64 = 1;

/// The player that an experiment is about.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TunedPlayer {
    /// The player, at the start that its ranges give.
    pub player: Entry,
    /// All its parameters.
    pub parameters: Vec<Parameter>,
    /// Whether it runs in this process, so that its evaluation can be read.
    pub is_built_in: bool,
}

impl TunedPlayer {
    /// A guest has the parameters of the file `ranges`. A built-in player has its own, and those that
    /// the file leaves out become fixed.
    pub fn new(rulebook: &dyn Rulebook, player: Entry, ranges: Option<&Path>) -> Result<Self> {
        let own = match player.built_in() {
            Some(spec) if rulebook.host(spec.name(), spec.options())?.is_none() => {
                Some(rulebook.parameters(spec)?)
            }
            _ => None,
        };
        let mut subject =
            Self { player, is_built_in: own.is_some(), parameters: own.unwrap_or_default() };
        let Some(path) = ranges else { return Ok(subject) };
        let text = files::read_text(path, MAX_RANGES_MEGABYTES)?;
        subject.parameters.iter_mut().for_each(|parameter| parameter.is_fixed = true);
        for range in ranges::parse(&text).map_err(|error| error.at(path.display()))? {
            let place = format!("{}: line {}: {}", path.display(), range.line, quoted(&range.name));
            subject.apply(&range).map_err(|error| error.at(place))?;
        }
        Ok(subject)
    }

    fn apply(&mut self, range: &Range) -> Result<()> {
        let parameter = if self.is_built_in {
            let index = self.matching(&range.name, false)?[0];
            self.parameters[index] = range.narrow(self.parameters[index].clone())?;
            &self.parameters[index]
        } else {
            let given = self.player.options().into_iter().find(|(key, _)| names(key, &range.name));
            self.parameters.push(range.invent(given.as_ref().map(|(_, value)| value.as_str()))?);
            &self.parameters[self.parameters.len() - 1]
        };
        self.player.set_option(&parameter.name, &parameter.text(parameter.value));
        Ok(())
    }

    /// The error for a player with no parameter of the kind that is needed in order to do `what`.
    pub(crate) fn nothing_to(&self, what: &str) -> Error {
        let help = if !self.is_built_in {
            "; list its options in a file for --ranges, as in: NAME = { min = 0, max = 10, start = 3, off = 0 }".to_owned()
        } else if self.parameters.is_empty() {
            String::new()
        } else {
            format!(" by default; name some of {} with --parameters", self.names().join(", "))
        };
        Error::input(format!("the player {} has nothing to {what}{help}", self.player))
    }

    fn names(&self) -> Vec<&str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
    }

    fn matching(&self, name: &str, may_be_pattern: bool) -> Result<Vec<usize>> {
        let wanted = name.trim().to_lowercase();
        let known = self.names();
        let stem = wanted.strip_suffix('*').filter(|_| may_be_pattern);
        let is_meant =
            |name: String| stem.map_or(names(&wanted, &name), |stem| name.starts_with(stem));
        let found: Vec<_> =
            (0..known.len()).filter(|&at| is_meant(known[at].to_lowercase())).collect();
        if known.is_empty() {
            return Err(self.nothing_to("vary"));
        } else if found.is_empty() {
            let help = suggestion(&wanted, &known)
                .unwrap_or_else(|| format!("the parameters are {}", known.join(", ")));
            return Err(Error::input(format!("unknown parameter {}; {help}", quoted(name))));
        }
        Ok(found)
    }

    /// The parameters of these names, in the player's order. A name may end in `*`.
    pub(crate) fn select(&self, names: &[String]) -> Result<Vec<Parameter>> {
        let found: Result<Vec<_>> = names.iter().map(|name| self.matching(name, true)).collect();
        let mut found = found?.concat();
        found.sort_unstable();
        found.dedup();
        Ok(found.into_iter().map(|index| self.parameters[index].clone()).collect())
    }

    /// The player with other values.
    pub(crate) fn with<'a>(&self, values: impl IntoIterator<Item = (&'a Parameter, f64)>) -> Entry {
        let mut player = self.player.clone();
        for (parameter, value) in values {
            player.set_option(&parameter.name, &parameter.text(value));
        }
        player
    }

    /// A weights file that makes the player what it is, but with the values of `changed`.
    pub fn weights_file(&self, comment: &str, changed: &[Parameter]) -> String {
        let mut lines = Vec::new();
        for own in &self.parameters {
            let changed = changed.iter().find(|other| other.name == own.name);
            // A square stands for its mirror images, which a whole table may set apart.
            if let Some(parameter) = changed.or(own.squares.is_none().then_some(own)) {
                lines.push((own.name.clone(), own.text(parameter.value), own.meaning.clone()));
            }
        }
        let mut others = self.player.options();
        others.retain(|(key, _)| !lines.iter().any(|(name, ..)| names(key, name)));
        lines.extend(others.into_iter().map(|(key, value)| (key, value, String::new())));
        weights_file::write(comment, &lines)
    }
}

/// Whether an option's key, with or without the prefix of a guest's, is that name.
fn names(key: &str, name: &str) -> bool {
    let key = key.to_lowercase();
    [Some(key.as_str()), key.strip_prefix("option.")].contains(&Some(&name.to_lowercase()))
}

/// What starting a match's players has shown.
pub(crate) struct PlayerCheck {
    pub notices: Vec<String>,
    pub limit: Limit,
    /// All that decides A's play.
    pub identity: String,
}

/// Starts the players without playing. Fails if A has been given a misspelt option.
pub(crate) fn check_players(matchup: &Match, stop: &StopSignal) -> Result<PlayerCheck> {
    let mut matchup = matchup.clone();
    matchup.jobs = 1;
    matchup.watches_files = false;
    let seated = matchup.seat(stop)?;
    let player = &matchup.players[0];
    let running = &seated.running_players()[0];
    let known = &running.announced;
    // An engine may take options that it does not announce, so only a near miss is refused.
    for (name, _) in player.options() {
        let likeness = |it: &String| {
            strsim::normalized_damerau_levenshtein(&it.to_lowercase(), &name.to_lowercase())
        };
        if (0.7..1.0).contains(&known.iter().map(likeness).fold(0.0, f64::max)) {
            let help = suggestion(&name, known).unwrap_or_default();
            return Err(
                Error::input(format!("unknown parameter {}; {help}", quoted(&name))).at(player)
            );
        }
    }
    let mut notices: Vec<_> = seated.notices().map(String::from).collect();
    let mut seen = std::collections::HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    let identity = player.settings(&matchup.conditions) + &running.agent.fingerprint();
    Ok(PlayerCheck { notices, limit: running.limit, identity })
}
