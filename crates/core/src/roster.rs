//! A game's built-in players, by name.

use crate::{Error, Options, Parameter, PlayerSpec, Resources, Result, quoted, suggestion};

/// Makes a player, and takes out the options that it knows.
pub type Maker<P> = fn(&mut Options, &Resources) -> Result<Box<P>>;

/// The players of a game, which are all `P`.
pub struct Roster<'a, P: ?Sized> {
    /// The game's name in prose.
    pub title: &'a str,
    /// Each player's name, and what makes it.
    pub makers: &'a [(&'static str, Maker<P>)],
    /// What else can play, for the message about an unknown name.
    pub others: &'a [&'a str],
}

impl<P: ?Sized> Roster<'_, P> {
    /// Makes a player, and lists the parameters that it has read.
    pub fn make(
        &self,
        spec: &PlayerSpec,
        resources: &Resources,
    ) -> Result<(Box<P>, Vec<Parameter>)> {
        let make = self.maker(spec)?;
        spec.read(|options| make(options, resources))
    }

    pub(crate) fn maker(&self, spec: &PlayerSpec) -> Result<Maker<P>> {
        let Some((_, make)) = self.makers.iter().find(|(name, _)| *name == spec.name()) else {
            let names = self.makers.iter().map(|(name, _)| *name);
            let names: Vec<_> = names.chain(self.others.iter().copied()).collect();
            let guess = suggestion(spec.name(), &names).map(|it| format!("; {it}"));
            return Err(Error::input(format!(
                "unknown player {}; {} has {}{}",
                quoted(spec.name()),
                self.title,
                names.join(", "),
                guess.unwrap_or_default()
            )));
        };
        Ok(*make)
    }
}
