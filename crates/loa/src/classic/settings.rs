//! `classic`'s weights and variations, each with one name for options and files alike.

use tetrarch_classic::{UserTerms, number, read_tables};
use tetrarch_core::{Error, Options, Parameter, Result};

use super::features::{DIRECTIONS, NAMES};
use super::tables::{PieceSquareTables, SHAPES};

const TRUTH: [&str; 2] = ["false", "true"];
const PRESETS: [(&str, &str); 1] = [("tuned", include_str!("../../weights/classic-tuned.toml"))];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct ClassicSettings {
    /// In the order of [`NAMES`].
    pub weights: [f64; 6],
    pub is_average: bool,
    pub mobility_capture: f64,
    pub mobility_to_edge: f64,
    pub mobility_along_edge: f64,
    pub connectedness_average: bool,
    pub quads_near_centre: bool,
    pub quads_three: f64,
    pub quads_four: f64,
    pub density_average: bool,
    pub tables: PieceSquareTables,
    pub user: UserTerms,
}

impl Default for ClassicSettings {
    fn default() -> Self {
        Self {
            weights: [0.07, 0.7, 2.0, 1.8, 0.5, 2.4],
            is_average: false,
            mobility_capture: 1.0,
            mobility_to_edge: 1.0,
            mobility_along_edge: 1.0,
            connectedness_average: false,
            quads_near_centre: false,
            quads_three: 1.0,
            quads_four: 1.0,
            density_average: false,
            tables: PieceSquareTables::default(),
            user: UserTerms::default(),
        }
    }
}

pub(super) enum SettingRef<'a> {
    Number(&'a mut f64),
    Switch(&'a mut bool),
}

impl ClassicSettings {
    /// Everything but the tables. A variation is switched on with a usual value.
    #[rustfmt::skip]
    pub fn fields(&mut self) -> [(Parameter, SettingRef<'_>); 15] {
        let [piece_square, area, mobility, connectedness, quads, density] = &mut self.weights;
        [
            feature("piece_square", piece_square, 0.03, "the sum of the table over a side's pieces"),
            feature("area", area, 0.3, "the smallest rectangle that holds them; less is better"),
            feature("mobility", mobility, 0.5, "its legal moves"),
            feature("connectedness", connectedness, 0.6, "the friendly neighbours of each piece"),
            feature("quads", quads, 1.0, "the 2x2 blocks that hold three or four"),
            feature("density", density, 0.8, "the distances to the centre of mass; less is better"),
            switch("combine", &mut self.is_average, ["sum", "average"], "a weighted \"sum\" or \"average\""),
            factor("mobility_capture", &mut self.mobility_capture, 2.0, "a capture counts this many times over"),
            factor("mobility_to_edge", &mut self.mobility_to_edge, 0.5, "what a move onto an edge counts"),
            factor("mobility_along_edge", &mut self.mobility_along_edge, 0.25, "what a move along one edge counts"),
            switch("connectedness_average", &mut self.connectedness_average, TRUTH, "divide by the number of pieces"),
            switch("quads_near_centre", &mut self.quads_near_centre, TRUTH, "only blocks within 2 of the centre of mass"),
            factor("quads_three", &mut self.quads_three, 0.5, "what a block with three pieces counts"),
            factor("quads_four", &mut self.quads_four, 2.0, "what a full block counts"),
            switch("density_average", &mut self.density_average, TRUTH, "divide by the number of pieces"),
        ]
    }

    /// The defaults, changed by a preset and then by the other options.
    pub fn from_options(options: &mut Options) -> Result<Self> {
        options.preset(&PRESETS)?;
        let mut user = UserTerms::load(options)?;
        let mut settings = Self::default();
        for (parameter, slot) in settings.fields() {
            match (slot, user.built_in(options, parameter)?) {
                (SettingRef::Number(number), value) => *number = value,
                (SettingRef::Switch(is_on), value) => *is_on = value > 0.0,
            }
        }
        read_tables(options, &SHAPES, &mut settings.tables.0)?;
        user.read_weights(options, &NAMES, &mut settings.weights)?;
        settings.user = user;
        let total: f64 = settings.all_weights().map(f64::abs).sum();
        // Decimal fractions that cancel seldom do so exactly.
        if settings.is_average && settings.divisor() <= (total * 1e-9).max(f64::MIN_POSITIVE) {
            return Err(Error::input("the weights sum to zero, so they have no average"));
        }
        Ok(settings)
    }

    /// Every setting as text. Databases know a player by its checksum, so it must never change.
    pub fn fingerprint_text(&self) -> String {
        let fields = [
            format!("weights: {:?}", self.weights),
            format!("is_average: {:?}", self.is_average),
            format!("mobility_capture: {:?}", self.mobility_capture),
            format!("mobility_to_edge: {:?}", self.mobility_to_edge),
            format!("mobility_along_edge: {:?}", self.mobility_along_edge),
            format!("connectedness_average: {:?}", self.connectedness_average),
            format!("quads_near_centre: {:?}", self.quads_near_centre),
            format!("quads_three: {:?}", self.quads_three),
            format!("quads_four: {:?}", self.quads_four),
            format!("density_average: {:?}", self.density_average),
            format!("tables: Tables({:?})", self.tables.0),
        ];
        format!("Settings {{ {} }}", fields.join(", "))
    }

    fn all_weights(&self) -> impl Iterator<Item = f64> {
        self.weights.iter().chain(&self.user.weights).copied()
    }

    /// Never negative, so that a positive weight rewards the better direction in an average too.
    pub fn divisor(&self) -> f64 {
        if self.is_average { self.all_weights().sum::<f64>().abs() } else { 1.0 }
    }

    /// What each feature adds to the score for each unit of difference.
    pub fn factors(&self) -> [f64; 6] {
        std::array::from_fn(|index| DIRECTIONS[index] * self.weights[index] / self.divisor())
    }
}

fn feature<'a>(
    name: &str,
    weight: &'a mut f64,
    step: f64,
    meaning: &str,
) -> (Parameter, SettingRef<'a>) {
    (number(name, *weight, step).feature().meaning(meaning), SettingRef::Number(weight))
}

fn factor<'a>(
    name: &str,
    factor: &'a mut f64,
    on: f64,
    meaning: &str,
) -> (Parameter, SettingRef<'a>) {
    (
        number(name, *factor, 0.3).weight().variation(1.0, on).meaning(meaning),
        SettingRef::Number(factor),
    )
}

/// It is fixed, since most switches change their feature's scale, and so need another weight.
fn switch<'a>(
    name: &str,
    is_on: &'a mut bool,
    words: [&'static str; 2],
    meaning: &str,
) -> (Parameter, SettingRef<'a>) {
    (Parameter::switch(name, *is_on, words).fixed().meaning(meaning), SettingRef::Switch(is_on))
}
