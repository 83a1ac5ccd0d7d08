//! `eval`: a player's view of a position without search.

use serde_json::{Map, json};
use tetrarch_core::{
    Certainty, Error, Evaluation, Feature, PlayerSpec, Resources, Result, Seat, Side, Simultaneous,
    number_json,
};
use tetrarch_records::Recorded;

use crate::console::Console;
use crate::flags::GameName;
use crate::flags::position::PositionFlags;
use crate::{board, picture};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    place: PositionFlags,

    /// The player whose evaluation to show
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    player: PlayerSpec,
}

impl Arguments {
    fn no_evaluation(&self) -> Error {
        Error::input(format!("the player {} has no evaluation", self.player.name()))
    }
}

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let game = arguments.place.history::<G>()?;
    let position = game.position().clone();
    let resources = Resources { kernel: console.kernel, ..Resources::default() };
    let evaluation = G::player(&arguments.player, &resources)?.evaluate(&position);
    let evaluation = evaluation.ok_or_else(|| arguments.no_evaluation())?;

    let mover = G::mover(&position);
    let is_over = G::outcome(&position).is_some();
    let mut captions = ["", ""];
    captions[mover.index()] = if is_over { "" } else { "to move" };
    let board = board::draw::<G>(&position, game.last_move(), captions, console.has_colour());
    let sides = [mover, mover.other()].map(|side| G::SIDES[side.index()].name);
    report(&evaluation, Layout { board, sides, is_over, decimals: 2 }, console)
}

pub(crate) fn run_simultaneous<G: Simultaneous>(
    arguments: &Arguments,
    console: &Console,
) -> Result<()> {
    let (rulebook, mut game) = arguments.place.on_map::<G>()?;
    let resources = Resources { kernel: console.kernel, ..Resources::default() };
    let evaluation = rulebook.agent(&arguments.player, &resources)?.evaluate(game.observe(Seat(0)));
    let evaluation = evaluation.ok_or_else(|| arguments.no_evaluation())?;
    let board = picture::draw(&game.picture(None, None), console);
    let sides = Side::BOTH.map(|side| rulebook.side_name(side));
    report(
        &evaluation,
        Layout { board, sides, is_over: game.outcome().is_some(), decimals: 4 },
        console,
    )
}

struct Layout {
    board: String,
    /// The one whose score it is, and the other.
    sides: [&'static str; 2],
    is_over: bool,
    decimals: i32,
}

fn report(evaluation: &Evaluation, layout: Layout, console: &Console) -> Result<()> {
    let Layout { board, sides: [own, other], is_over, decimals } = layout;
    let scale = 10f64.powi(decimals);
    let rounded = |value: f64| (value * scale).round() / scale + 0.0;
    let row = |name: &str, cells: [String; 4]| {
        format!("{name:<14}{}\n", cells.map(|cell| format!(" {cell:>9}")).concat())
    };
    let mut text =
        board + "\n\n" + &row("feature", [own, other, "weight", "share"].map(String::from));
    let mut features = Map::new();
    for &Feature { name, mover, opponent, weight, share } in &evaluation.features {
        let [own, other] = [mover, opponent].map(|value| rounded(value).to_string());
        text += &row(name, [own, other, weight.to_string(), format!("{:+}", rounded(share))]);
        let share = number_json(share);
        let json =
            json!({ "mover": mover, "opponent": opponent, "weight": weight, "share": share });
        features.insert(name.into(), json);
    }
    let score = evaluation.score();
    text += &format!("\nscore {:+} for {own}, {}", rounded(score), Certainty::Heuristic);
    if is_over {
        text += "; the game is over";
    }
    // A whole score is a JSON integer, as a search's is.
    let score =
        if score == f64::from(score as i32) { json!(score as i32) } else { number_json(score) };
    let certainty = Certainty::Heuristic.name();
    console.report(&json!({ "score": score, "certainty": certainty, "features": features }), text)
}
