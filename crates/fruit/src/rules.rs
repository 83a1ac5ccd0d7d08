//! The two sets of rules.

use tetrarch_core::{Error, Result, quoted};

/// They differ in what becomes of a value that is no action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum FruitRules {
    /// It passes.
    #[default]
    Kit,
    /// It loses.
    Server,
}

impl FruitRules {
    pub fn name(self) -> &'static str {
        if self == Self::Kit { "kit" } else { "server" }
    }

    pub fn named(name: &str) -> Result<Self> {
        let is_named = |rules: &Self| rules.name().eq_ignore_ascii_case(name.trim());
        [Self::Kit, Self::Server].into_iter().find(is_named).ok_or_else(|| {
            Error::input(format!("unknown rules {}; choose kit or server", quoted(name)))
        })
    }
}
