//! Which agents make up each team.

use tetrarch_core::Side;

#[inline(always)]
pub(crate) const fn team_of(agent: usize) -> Side {
    Side::BOTH[agent % 2]
}

/// The lower index first.
#[inline(always)]
pub(crate) const fn members(side: Side) -> [usize; 2] {
    [side.index(), side.index() + 2]
}

pub(crate) const fn side_name(side: Side) -> &'static str {
    match side {
        Side::First => "Red",
        Side::Second => "Blue",
    }
}
