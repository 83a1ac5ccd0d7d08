//! The numbers that shape `best`'s search. Values run from -1 for a loss to 1 for a win.

tetrarch_core::parameters! {
    pub(crate) struct Tuning {
        /// The turns for which a player walks on towards a fruit that the other will reach first.
        blindness = 1.0, 0.0..=30.0, whole(), off(0.0);
        /// The targets that are tried one choice from the horizon.
        breadth = 4.0, 1.0..=64.0;
        /// How many more are tried for each further choice.
        widening = 2.0, 0.0..=64.0;
        /// The targets that are searched to the full depth at once.
        unreduced = 2.0, 1.0..=64.0, whole();
        /// How far the evaluation must exceed what is needed, for each choice left, to end a search.
        futility = 0.2, 0.0..=2.0;
        /// The turns after the first that may be solved as matrix games.
        turns = 1.0, 0.0..=4.0, whole(), off(0.0);
        /// How far apart a position's bounds must be for that.
        gap = 0.3, 0.0..=2.0;
        /// The weight of the lower bound, where the two stand in for a position's value.
        caution = 0.5, 0.0..=1.0;
        /// The weight of a step's mean over all replies, which is its chance to profit from a mistake.
        optimism = 0.3, 0.0..=10.0, off(0.0);
        /// What a pass must gain to be played. Mostly it only seems to.
        reluctance = 0.1, 0.0..=3.0, off(0.0);
        /// The share of the budget that the exact solver may be expected to need. At 0 it is off.
        solving = 1.0, 0.0..=100.0, fixed(), off(0.0);
    }
}
