//! `eval`: a player's view of a position without search.

use serde_json::{Map, json};
use tetrarch_core::{Error, Feature, Game, PlayerSpec, Resources, Result};

use crate::arguments::{GameName, Where};
use crate::board;
use crate::console::Console;

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    place: Where,

    /// The player whose evaluation to show
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: PlayerSpec,
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let game = arguments.place.history::<G>()?;
    let position = game.position().clone();
    let resources = Resources { kernel: console.kernel, ..Resources::default() };
    let evaluation =
        G::player(&arguments.player, &resources)?.evaluate(&position).ok_or_else(|| {
            Error::input(format!("the player {} has no evaluation", arguments.player.name()))
        })?;

    let mover = G::mover(&position);
    let [own, other] = [mover, mover.other()].map(|side| G::SIDES[side.index()].name);
    let mut captions = ["", ""];
    captions[mover.index()] = if G::outcome(&position).is_some() { "" } else { "to move" };
    let mut text = board::draw::<G>(&position, game.last_move(), captions, console.has_colour());
    text += &format!("\n\n{:<12}{own:>9}{other:>9}{:>9}\n", "feature", "weight");
    let mut features = Map::new();
    for Feature { name, mover, opponent, weight } in evaluation.features {
        text += &format!("{name:<12}{mover:>9}{opponent:>9}{weight:>9}\n");
        features
            .insert(name.into(), json!({ "mover": mover, "opponent": opponent, "weight": weight }));
    }
    text += &format!("\nscore {} for {own}", evaluation.score);
    console.report(
        &json!({ "score": serde_json::Value::from(evaluation.score), "features": features }),
        text,
    )
}
