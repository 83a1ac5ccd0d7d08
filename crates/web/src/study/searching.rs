//! What the engine makes of a position, and of a game.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_app::{Analysis, GameEntry, ReviewSettings, ReviewedMove};
use tetrarch_core::{
    Choice, Error, Feature, Limit, Parameter, PlayerSpec, Resources, Result, Score, Seat, Seed,
    quoted,
};

use super::line::StudyLine;
use crate::app::AppState;
use crate::call::Call;
use crate::profile::TEXTBOOK;

const LONGEST_ANALYSIS: Duration = Duration::from_secs(120);
/// More than a review's searches use, so that it equals the command line's.
pub(crate) const HASH_MEGABYTES: usize = 32;

#[derive(Deserialize)]
pub(super) struct SearchQuery {
    #[serde(flatten)]
    line: StudyLine,
    /// Asks the textbook player, with these weights, and not `best`.
    weights: Option<BTreeMap<String, f64>>,
}

#[derive(Serialize)]
pub(super) struct StudyReviewJson {
    score: Score,
    certainty: &'static str,
    confidence: Option<u8>,
    best_score: Score,
    best_certainty: &'static str,
    best_confidence: Option<u8>,
    better: Vec<String>,
    loss: f64,
    mark: &'static str,
    is_turning_point: bool,
}

#[derive(Serialize)]
struct StudyFeatureJson {
    name: &'static str,
    meaning: String,
    usual: f64,
    step: f64,
    values: [f64; 2],
    share: f64,
    is_users: bool,
}

#[derive(Serialize)]
pub(super) struct StudyEvaluationJson {
    features: Vec<StudyFeatureJson>,
    sketch: Option<Value>,
}

impl SearchQuery {
    /// The textbook player, with the options of the first such bot that the server offers, and its
    /// parameters before any change.
    fn textbook(&self, app: &AppState, game: &GameEntry) -> Result<(PlayerSpec, Vec<Parameter>)> {
        let mut offered = app.bots_of(game).filter_map(|bot| bot.built_in());
        let offered = offered.find(|spec| spec.name() == TEXTBOOK).cloned();
        let mut spec = offered.map_or_else(|| TEXTBOOK.parse(), Ok)?;
        let parameters = game.rulebook().parameters(&spec)?;
        for (name, weight) in self.weights.iter().flatten() {
            // Other options can name files.
            if !parameters.iter().any(|known| known.name == *name) {
                return Err(Error::input(format!("there is no weight {}", quoted(name))));
            }
            spec.set_parameter(name, &weight.to_string());
        }
        Ok((spec, parameters))
    }
}

/// Sends the legal moves, best first, after each round of search.
pub(super) fn analyse(
    app: &AppState,
    game: &GameEntry,
    analysis: &dyn Analysis,
    query: &SearchQuery,
    call: &Call,
) -> Result<()> {
    let state = query.line.end(game)?;
    let _place = app.searches.take()?;
    let spec =
        if query.weights.is_some() { query.textbook(app, game)?.0 } else { "best".parse()? };
    let given = app.conditions.resources;
    // One thread is left to the browser.
    let threads = ((given.threads - 1) / app.searches.taken()).max(1);
    let resources = Resources { threads, hash_megabytes: HASH_MEGABYTES, book: false, ..given };
    let mut searcher = analysis.searcher(&spec, &resources, Seed::default())?;
    searcher.rank(&*state, Limit::Time(LONGEST_ANALYSIS), &call.stop, &mut |ranking| {
        let notes = |(place, choice): (usize, &Choice<String>)| {
            let mut notes = choice.notes();
            notes.insert("is_mirror_image".into(), (place > 0).into());
            notes
        };
        call.update(&Vec::from_iter(
            ranking.iter().flat_map(|it| it.iter().enumerate().map(notes)),
        ));
        call.step_back();
    });
    Ok(())
}

pub(super) fn review(
    app: &AppState,
    game: &GameEntry,
    analysis: &dyn Analysis,
    query: &SearchQuery,
    call: &Call,
) -> Result<Vec<StudyReviewJson>> {
    let replay = game.check(&query.line.record(game)?)?;
    let _place = app.searches.take()?;
    let positions = replay.turns.saturating_sub(query.line.from) + 1;
    let settings = ReviewSettings {
        player: &"best".parse()?,
        resources: Resources { hash_megabytes: HASH_MEGABYTES, ..app.conditions.resources },
        limit: None,
        stop: &call.stop,
        on_progress: &|done| call.update(&(done as f64 / positions as f64)),
    };
    let review = analysis.review(&*replay.state, query.line.from, &settings)?;
    let reviewed = |step: ReviewedMove| StudyReviewJson {
        score: step.score,
        certainty: step.certainty.name(),
        confidence: step.certainty.confidence(),
        best_score: step.best_score,
        best_certainty: step.best_certainty.name(),
        best_confidence: step.best_certainty.confidence(),
        better: step.better,
        loss: step.loss,
        mark: step.mark,
        is_turning_point: step.turn.is_some(),
    };
    Ok(review.into_iter().flat_map(|review| review.moves).map(reviewed).collect())
}

/// The textbook player's terms, for the side to move, and what they measure.
pub(super) fn features(
    app: &AppState,
    game: &GameEntry,
    analysis: &dyn Analysis,
    query: &SearchQuery,
) -> Result<StudyEvaluationJson> {
    let mut state = query.line.end(game)?;
    let (spec, parameters) = query.textbook(app, game)?;
    let mut agent = game.rulebook().agent(&spec, &Resources::default())?;
    let evaluation = agent.evaluate(state.observe(Seat(0)));
    let users = spec.options().features().map(|(_, features)| features.list().cloned());
    let users = users.transpose()?.unwrap_or_default().features;
    let describe = |feature: &Feature| {
        let parameter = parameters.iter().find(|known| known.name == feature.name)?;
        Some(StudyFeatureJson {
            name: feature.name,
            meaning: parameter.meaning.to_string(),
            usual: parameter.value,
            step: parameter.step,
            values: [feature.mover, feature.opponent],
            share: feature.share,
            is_users: users.iter().any(|own| own.name == feature.name),
        })
    };
    let features = evaluation.iter().flat_map(|it| &it.features).filter_map(describe).collect();
    Ok(StudyEvaluationJson { features, sketch: analysis.sketch(&*state) })
}
