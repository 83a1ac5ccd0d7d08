//! What the engine makes of a position, and of a game.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tetrarch_core::{
    Alternating, Choice, Error, Feature, Game, Limit, Parameter, Player, PlayerSpec, Resources,
    Result, Review, ReviewedMove, Rulebook, quoted,
};
use tetrarch_search::rank_moves;

use super::{Line, names};
use crate::AppState;
use crate::call::Call;

const LONGEST_ANALYSIS: Duration = Duration::from_secs(120);
/// More than a review's searches use, so that it equals the command line's.
const HASH_MEGABYTES: usize = 32;

#[derive(Deserialize)]
pub(super) struct SearchQuery {
    #[serde(flatten)]
    line: Line,
    /// Asks the textbook player, with these weights, and not `best`.
    weights: Option<BTreeMap<String, f64>>,
}

impl SearchQuery {
    /// The textbook player, and its parameters before any change.
    fn textbook<G: Game>(&self) -> Result<(PlayerSpec, Vec<Parameter>)> {
        let mut spec: PlayerSpec = G::ADJUSTABLE_PLAYER.parse()?;
        let parameters = Alternating::<G>::default().parameters(&spec)?;
        for (name, weight) in self.weights.iter().flatten() {
            // Other options can name files.
            if !parameters.iter().any(|known| known.name == *name) {
                return Err(Error::input(format!("there is no weight {}", quoted(name))));
            }
            spec.set_parameter(name, &weight.to_string());
        }
        Ok((spec, parameters))
    }

    /// Call it with a place among the searches. One thread is left to the browser.
    fn engine<G: Game>(&self, app: &AppState) -> Result<Box<dyn Player<G>>> {
        let spec = if self.weights.is_some() { self.textbook::<G>()?.0 } else { "best".parse()? };
        let given = app.conditions.resources;
        let threads = ((given.threads - 1) / app.searches.taken()).max(1);
        G::player(
            &spec,
            &Resources { threads, hash_megabytes: HASH_MEGABYTES, book: false, ..given },
        )
    }
}

/// Sends the legal moves, best first, after each round of search.
pub(super) fn analyse<G: Game>(
    app: &AppState,
    question: &SearchQuery,
    call: &Call,
) -> Result<Value> {
    let game = question.line.history::<G>()?;
    let _place = app.searches.take()?;
    let mut engine = question.engine::<G>(app)?;
    let ranked = |choice: &Choice<G::Move>| Value::from(choice.notes());
    rank_moves(
        &mut *engine,
        game.position(),
        Limit::Time(LONGEST_ANALYSIS),
        &call.stop,
        |ranking| {
            call.update(&ranking.iter().map(ranked).collect());
            call.step_back();
        },
    );
    Ok(Value::Null)
}

pub(super) fn review<G: Game>(
    app: &AppState,
    question: &SearchQuery,
    call: &Call,
) -> Result<Value> {
    let game = question.line.rest::<G>()?;
    let _place = app.searches.take()?;
    let positions = game.moves().len() + 1;
    let report = |done| call.update(&(done as f64 / positions as f64).into());
    let resources = Resources { hash_megabytes: HASH_MEGABYTES, ..app.conditions.resources };
    let review = Review::of(&game, &"best".parse()?, &resources, None, &call.stop, &report)?;
    let reviewed = |step: &ReviewedMove<G::Move>| {
        json!({
            "score": Value::from(step.score),
            "certainty": step.certainty.name(),
            "confidence": step.certainty.confidence(),
            "best_score": Value::from(step.best_score),
            "best_certainty": step.best_certainty.name(),
            "best_confidence": step.best_certainty.confidence(),
            "better": names(&step.better),
            "loss": step.loss,
            "mark": step.mark,
            "is_turning_point": step.turn.is_some(),
        })
    };
    Ok(review.iter().flat_map(|review| &review.moves).map(reviewed).collect())
}

/// The textbook player's terms, for the side to move, and what they measure.
pub(super) fn features<G: Game>(question: &SearchQuery) -> Result<Value> {
    let (game, (spec, parameters)) = (question.line.history::<G>()?, question.textbook::<G>()?);
    let evaluation = G::player(&spec, &Resources::default())?.evaluate(game.position());
    let describe = |feature: &Feature| {
        let parameter = parameters.iter().find(|known| known.name == feature.name)?;
        Some(json!({
            "name": feature.name,
            "meaning": parameter.meaning,
            "usual": parameter.value,
            "step": parameter.step,
            "values": [feature.mover, feature.opponent],
            "share": feature.share,
        }))
    };
    let features = evaluation.iter().flat_map(|it| &it.features).filter_map(describe);
    Ok(json!({ "features": features.collect::<Value>(), "sketch": G::sketch(game.position()) }))
}
