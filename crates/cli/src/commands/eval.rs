//! `eval`: a player's view of a position without search.

use serde::Serialize;
use serde_json::Value;
use tetrarch_app::GameEntry;
use tetrarch_core::{
    BySide, Certainty, Error, Feature, PlayerSpec, Resources, Result, Seat, number_json,
};
use tetrarch_report::OrderedMap;

use crate::board;
use crate::console::Console;
use crate::flags::GameName;
use crate::flags::position::PositionFlags;

#[derive(Debug, clap::Args)]
pub(crate) struct EvalArguments {
    #[command(flatten)]
    game: GameName,

    #[command(flatten)]
    place: PositionFlags,

    /// The player whose evaluation to show
    #[arg(long, value_name = "SPEC", default_value = "best", value_parser = tetrarch_files::parse_player)]
    player: PlayerSpec,
}

#[derive(Serialize)]
struct FeatureJson {
    mover: f64,
    opponent: f64,
    weight: f64,
    share: Value,
}

#[derive(Serialize)]
struct EvaluationJson {
    score: Value,
    certainty: &'static str,
    features: OrderedMap<FeatureJson>,
}

pub(crate) fn run(game: &GameEntry, arguments: &EvalArguments, console: &Console) -> Result<()> {
    let game = arguments.place.rules.apply(game)?;
    let mut state = arguments.place.state(&game)?;
    let mover = state.mover();
    let resources = Resources { kernel: console.kernel, ..Resources::default() };
    let mut agent = game.rulebook().agent(&arguments.player, &resources)?;
    let evaluation = agent.evaluate(state.observe(Seat::of(mover))).ok_or_else(|| {
        Error::input(format!("the player {} has no evaluation", arguments.player.name()))
    })?;
    let is_over = state.outcome().is_some();
    let captions = BySide::seen_from(mover, if is_over { "" } else { "to move" }, "");
    let board = board::draw(game.profile(), &state.drawing(None, None), captions, console);
    let own = game.profile().sides[mover];
    let other = game.profile().sides[mover.other()];
    // A search's scores are in hundredths, and chances need more.
    let scale = if game.analysis().is_some() { 1e2 } else { 1e4 };
    let rounded = |value: f64| (value * scale).round() / scale + 0.0;
    let width = evaluation.features.iter().map(|it| it.name.chars().count()).fold(14, usize::max);
    let row = |name: &str, cells: [String; 4]| {
        format!("{name:<width$}{}\n", cells.map(|cell| format!(" {cell:>9}")).concat())
    };
    let mut text =
        board + "\n\n" + &row("feature", [own, other, "weight", "share"].map(String::from));
    let mut features = Vec::new();
    for &Feature { name, mover, opponent, weight, share } in &evaluation.features {
        let [own, other] = [mover, opponent].map(|value| rounded(value).to_string());
        text += &row(name, [own, other, weight.to_string(), format!("{:+}", rounded(share))]);
        let share = number_json(share);
        features.push((name, FeatureJson { mover, opponent, weight, share }));
    }
    let score = evaluation.score();
    text += &format!("\nscore {:+} for {own}, {}", rounded(score), Certainty::Heuristic);
    if is_over {
        text += "; the game is over";
    }
    // A whole score is a JSON integer, as a search's is.
    let score = if score == f64::from(score as i32) {
        Value::from(score as i32)
    } else {
        number_json(score)
    };
    let certainty = Certainty::Heuristic.name();
    console.report(
        &EvaluationJson { score, certainty, features: features.into_iter().collect() },
        text,
    )
}
