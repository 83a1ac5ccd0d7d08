//! The terms that a user's own features add to an evaluation.

use std::sync::Arc;

use tetrarch_core::{
    Error, Feature, FeatureBoard, Options, Parameter, Resources, Result, UserFeatureList,
    UserFeatures, quoted, suggestion,
};
use tetrarch_search::SearchState;

use crate::{Quantiser, number};

/// In `only=`, this stands for all of them.
const ALL: &str = "features";
/// A tuner's step, as a share of the default weight.
const STEP: f64 = 0.3;

/// The features that `features=FILE` names, with their weights. By default there are none.
#[derive(Debug, Clone, Default)]
pub struct UserTerms {
    /// With the path of their file.
    functions: Option<(String, Arc<dyn UserFeatures>)>,
    list: UserFeatureList,
    /// In the order of their file.
    pub weights: Vec<f64>,
}

impl PartialEq for UserTerms {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list && self.weights == other.weights
    }
}

impl UserTerms {
    /// Loads the features, with their default weights.
    pub fn load(options: &mut Options) -> Result<Self> {
        let Some(functions) = options.features() else { return Ok(Self::default()) };
        let list = functions.1.list()?.clone();
        let weights = list.features.iter().map(|feature| feature.weight).collect();
        Ok(Self { functions: Some(functions), list, weights })
    }

    /// Whether one of them takes the place of the built-in feature of that name.
    pub fn replaces(&self, name: &str) -> bool {
        self.list.features.iter().any(|feature| feature.name.eq_ignore_ascii_case(name))
    }

    /// Takes out a built-in parameter. A feature that is replaced has no weight, and no variations.
    pub fn built_in(&self, options: &mut Options, parameter: Parameter) -> Result<f64> {
        let name = parameter.name.clone();
        if parameter.is_weight && parameter.on.is_none() && self.replaces(&name) {
            return Ok(0.0);
        }
        let varies = |(feature, _)| parameter.on.is_some() && self.replaces(feature);
        let is_idle = name.split_once('_').is_some_and(varies);
        let value = options.parameter(parameter)?;
        if is_idle {
            options.withdraw(&name);
        }
        Ok(value)
    }

    /// Takes out their weights, after all other options, and then `only`. That also applies to the
    /// built-in features' `weights`.
    pub fn read_weights(
        &mut self,
        options: &mut Options,
        built_in: &[&'static str],
        weights: &mut [f64],
    ) -> Result<()> {
        let own = Vec::from_iter(self.list.features.iter().map(|feature| feature.name));
        let kept = options.parsed("only", |text| parse_only(text, built_in, &own))?;
        for (index, parameter) in self.parameters().into_iter().enumerate() {
            // Every weights file has a key `version`.
            if options.is_known(&parameter.name) || parameter.name.eq_ignore_ascii_case("version") {
                let cause = format!("{} is the name of an option; rename it", parameter.name);
                return Err(Error::input(cause).at(self.file().unwrap_or_default()));
            }
            self.weights[index] = options.parameter(parameter)?;
        }
        let named = built_in.iter().zip(weights).chain(own.iter().zip(&mut self.weights));
        for (name, weight) in named {
            if kept
                .as_ref()
                .is_some_and(|kept| !kept.iter().any(|it| it.eq_ignore_ascii_case(name)))
            {
                *weight = 0.0;
                options.withdraw(name);
            }
        }
        Ok(())
    }

    pub(crate) fn parameters(&self) -> Vec<Parameter> {
        let features = self.list.features.iter().zip(&self.weights);
        Vec::from_iter(features.map(|(feature, &weight)| {
            let size = if feature.weight == 0.0 { 1.0 } else { feature.weight.abs() };
            number(feature.name, weight, STEP * size).feature().meaning(&feature.meaning)
        }))
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.functions.as_ref().map(|(file, _)| file.as_str())
    }

    /// The features, unless none has any weight.
    fn active(&self) -> Option<&dyn UserFeatures> {
        let (_, functions) = self.functions.as_ref()?;
        self.weights.iter().any(|&weight| weight != 0.0).then_some(&**functions)
    }

    /// What they add to a player's fingerprint, which is nothing if there are none.
    pub fn fingerprint(&self) -> String {
        match &self.functions {
            Some(_) => format!(" features {} {:?}", self.list.fingerprint, self.weights),
            None => String::new(),
        }
    }

    /// For these and built-in terms whose sum is at most `largest`.
    pub fn quantiser(&self, largest: f64) -> Quantiser {
        self.active().map_or_else(|| Quantiser::for_sums_up_to(largest), |_| Quantiser::UNBOUNDED)
    }

    /// The state of a search that calls them.
    pub fn search_state(&self, resources: &Resources) -> Result<SearchState> {
        let state = SearchState::new(resources)?;
        Ok(if self.active().is_some() { state.interpreted() } else { state })
    }

    /// Runs a search that calls them.
    pub fn attend<R>(&self, search: impl FnOnce() -> R) -> R {
        let Some(functions) = self.active() else { return search() };
        let (mut search, mut result) = (Some(search), None);
        functions.attend(&mut || result = search.take().map(|search| search()));
        result.expect("the search is called once")
    }

    /// Their sum for the side to move.
    #[inline(always)]
    pub fn sum(&self, board: impl FnOnce() -> FeatureBoard) -> f64 {
        self.active().map_or(0.0, |functions| functions.weighted_sum(&board(), &self.weights))
    }

    /// The built-in terms that are not replaced, and then theirs, whose shares are over `divisor`.
    pub fn after(
        &self,
        built_in: impl IntoIterator<Item = Feature>,
        board: &FeatureBoard,
        divisor: f64,
    ) -> Vec<Feature> {
        let mut terms = Vec::from_iter(built_in.into_iter().filter(|it| !self.replaces(it.name)));
        let values = self.functions.iter().flat_map(|(_, functions)| functions.values(board));
        let weighted = self.list.features.iter().zip(&self.weights);
        for ((feature, &weight), [own, other]) in weighted.zip(values) {
            terms.push(Feature {
                weight,
                ..Feature::new(feature.name, own, other, weight / divisor)
            });
        }
        terms
    }
}

/// Reads names joined by `+`.
fn parse_only(
    text: &str,
    built_in: &[&'static str],
    own: &[&'static str],
) -> Result<Vec<&'static str>> {
    let mut names = built_in.to_vec();
    names.extend(own.iter().filter(|name| !built_in.contains(name)));
    let mut kept = Vec::new();
    for name in text.split('+').map(str::trim) {
        match names.iter().find(|known| known.eq_ignore_ascii_case(name)) {
            Some(known) => kept.push(*known),
            None if name.eq_ignore_ascii_case(ALL) && !own.is_empty() => kept.extend(own),
            None => {
                let help = suggestion(name, &names)
                    .unwrap_or_else(|| format!("join some of {} with +", names.join(", ")));
                return Err(Error::input(format!("unknown feature {}; {help}", quoted(name))));
            }
        }
    }
    Ok(kept)
}
