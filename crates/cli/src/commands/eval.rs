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
    let row = |name: &str, cells: [String; 4]| {
        format!("{name:<14}{}\n", cells.map(|cell| format!(" {cell:>9}")).concat())
    };
    text += "\n\n";
    text += &row("feature", [own, other, "weight", "share"].map(String::from));
    let mut features = Map::new();
    for &Feature { name, mover, opponent, weight, share } in &evaluation.features {
        text += &row(name, [rounded(mover), rounded(opponent), weight.to_string(), signed(share)]);
        let json =
            json!({ "mover": mover, "opponent": opponent, "weight": weight, "share": share });
        features.insert(name.into(), json);
    }
    let score = evaluation.score();
    text += &format!("\nscore {} for {own}", signed(score));
    if G::outcome(&position).is_some() {
        text += "; the game is over";
    }
    // A whole score is a JSON integer, as a search's is.
    let score = if score == f64::from(score as i32) { json!(score as i32) } else { json!(score) };
    console.report(&json!({ "score": score, "features": features }), text)
}

/// With at most two decimals.
fn rounded(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

fn signed(value: f64) -> String {
    let text = rounded(value);
    if text.starts_with('-') { text } else { format!("+{text}") }
}
