//! The numbers that shape `best`'s search.

tetrarch_core::parameters! {
    pub(crate) struct Tuning {
        /// How many placings of the hidden opponents are searched.
        guesses = 3.0, 1.0..=32.0, whole();
        /// How far the opponents are taken for a simple scripted team, and not for equals.
        contempt = 0.015, 0.0..=1.0, step(0.15);
        /// The appeal that a step loses for each recent visit to its cell, unless the team is ahead.
        restlessness = 0.83, 0.0..=10.0, off(0.0);
        /// How much chance adds to an action's appeal. At 1, actions come as often as in training.
        noise = 0.01, 0.0..=10.0, off(0.0);
        /// What a unit of appeal is worth, beside the values that the search finds.
        trust = 0.00718, 0.0001..=1.0, step(0.003);
        /// How far an action may trail after the first round, and still be searched.
        window = 0.0973, 0.0..=4.0;
        /// The plies that are added to a line at a time.
        stride = 5.0, 1.0..=64.0, whole();
        /// Below 1, the search spreads over more moves than the instinct would.
        focus = 1.172, 0.05..=4.0;
        /// How much the search explores the team's own moves, against following their values.
        daring = 0.351, 0.0..=10.0;
        /// The same for the opponents' moves.
        their_daring = 0.374, 0.0..=10.0;
        /// How much worse than its siblings a move is taken to be, until it is tried.
        caution = 0.0087, 0.0..=1.0, step(0.03);
    }
}
