//! The rules, and the openings or maps, that a tournament's file names.

use std::path::Path;

use tetrarch_arena::parse_setups;
use tetrarch_core::{Alternating, Error, MapGame, Result, Rulebook, Setups};
use tetrarch_records::Recorded;
use tetrarch_tournament::Plan;

use crate::commands::parse_file;
use crate::games;

pub(crate) struct Ground {
    pub rulebook: Box<dyn Rulebook>,
    pub setups: Setups,
}

fn refuse(plan: &Plan, keys: &[(&str, bool)]) -> Result<()> {
    let given = keys.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(key, _)| {
        Err(plan.blame(key, Error::input(format!("does not apply to {}", plan.game))))
    })
}

/// The set-ups of `openings`, where `read` reads a file.
fn openings(
    plan: &Plan,
    rulebook: &dyn Rulebook,
    read: impl FnOnce(&Path) -> Result<Setups>,
) -> Result<Setups> {
    match &plan.openings {
        None => rulebook.default_setups(),
        Some(path) if path == "none" => Ok(Setups::Listed(vec![rulebook.parse_setup("")?])),
        Some(path) => {
            read(&Path::new(".").join(path)).map_err(|error| plan.blame("openings", error))
        }
    }
}

impl Ground {
    pub fn alternating<G: Recorded>(plan: &Plan) -> Result<Self> {
        refuse(
            plan,
            &[("maps", !plan.maps.is_empty()), ("move_limit", plan.move_limit.is_some())],
        )?;
        let mut rulebook = Alternating::<G>::default();
        if let Some(name) = &plan.rules {
            rulebook = rulebook.under_rules(name).map_err(|error| plan.blame("rules", error))?;
        }
        if let Some(name) = &plan.variant {
            rulebook = rulebook.in_variant(name).map_err(|error| plan.blame("variant", error))?;
        }
        let setups =
            openings(plan, &rulebook, |path| games::openings(path, rulebook, plan.opening_plies))?;
        Ok(Self { rulebook: Box::new(rulebook), setups })
    }

    pub fn on_maps<G: MapGame + 'static>(plan: &Plan) -> Result<Self> {
        refuse(
            plan,
            &[("variant", plan.variant.is_some()), ("opening_plies", plan.opening_plies.is_some())],
        )?;
        G::configured(plan.rules.as_deref(), None).map_err(|error| plan.blame("rules", error))?;
        let game = G::configured(plan.rules.as_deref(), plan.move_limit)
            .map_err(|it| plan.blame("move_limit", it))?;
        let setups = if plan.maps.is_empty() {
            openings(plan, &game, |path| parse_file(path, |text| parse_setups(&game, text)))?
        } else {
            let maps = plan.maps.iter().map(|name| game.map(name)).collect::<Result<_>>();
            Setups::Listed(maps.map_err(|error| plan.blame("maps", error))?)
        };
        Ok(Self { rulebook: Box::new(game), setups })
    }
}
