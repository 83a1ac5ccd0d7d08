//! How far a shallow search is likely to be from a deep one, which gives ProbCut its margins.
//! Every figure is in discs.

#[allow(clippy::approx_constant)]
mod fitted;

/// One phase's error between two depths.
struct MidgameError {
    /// The standard deviation between the static evaluation and a very deep search.
    scale: f32,
    /// The further plies that reveal half of that variance.
    base: f32,
    /// How many more it takes for each ply of the shallow search.
    slope: f32,
    /// How far a search of odd depth lies above the static evaluation on average. The side that
    /// moves last picks the luckiest of its errors.
    odd: f32,
    /// The same for an even depth.
    even: f32,
}

/// One phase's error against the final score.
struct EndgameError {
    /// The standard deviation of the static evaluation.
    scale: f32,
    /// How fast it falls with depth.
    decay: f32,
    /// How far the final score lies above the static evaluation on average.
    bias: f32,
}

/// A deep result less a shallow one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PredictionError {
    pub mean: f32,
    /// The standard deviation.
    pub sigma: f32,
}

/// The error of a search of `shallow` plies as a guess at one of `deep` plies.
pub(crate) fn midgame_error(empties: u32, shallow: u8, deep: u8) -> PredictionError {
    let gap = f32::from(deep - shallow);
    let sigma = interpolate(fitted::MIDGAME, empties, |phase| {
        phase.scale * (gap / (gap + phase.base + phase.slope * f32::from(shallow))).sqrt()
    });
    PredictionError { mean: depth_bias(empties, deep) - depth_bias(empties, shallow), sigma }
}

/// The error of a search of `depth` plies as a guess at the final score.
pub(crate) fn endgame_error(empties: u32, depth: u8) -> PredictionError {
    let sigma = interpolate(fitted::ENDGAME, empties, |phase| {
        phase.scale / (1.0 + phase.decay * f32::from(depth))
    });
    let bias = interpolate(fitted::ENDGAME, empties, |phase| phase.bias);
    PredictionError { mean: bias - depth_bias(empties, depth), sigma }
}

/// The odd-even effect: how far a search lies above the static evaluation on average.
pub(crate) fn depth_bias(empties: u32, depth: u8) -> f32 {
    interpolate(fitted::MIDGAME, empties, |phase| match depth {
        0 => 0.0,
        _ if depth % 2 == 1 => phase.odd,
        _ => phase.even,
    })
}

/// Linear between the two nearest phases, and level beyond the first and the last.
fn interpolate<P>(phases: &[(f32, P)], empties: u32, error: impl Fn(&P) -> f32) -> f32 {
    let empties = empties as f32;
    let next = phases.partition_point(|phase| phase.0 < empties).clamp(1, phases.len() - 1);
    let [(from, low), (to, high)] = [&phases[next - 1], &phases[next]];
    let share = ((empties - from) / (to - from)).clamp(0.0, 1.0);
    error(low) * (1.0 - share) + error(high) * share
}
