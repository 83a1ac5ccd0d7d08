//! A match's score as it runs.

use indicatif::ProgressBar;
use tetrarch_arena::{Match, Tally};
use tetrarch_core::Fault;
use tetrarch_report::matches::ratio;
use tetrarch_report::sanitize;

use crate::console;
use crate::flags::MAX_GAMES;
use crate::printing::last_lines;

const LABELS: [&str; 2] = ["A", "B"];

/// What a player did wrong, where, and the end of its log.
pub(crate) fn show_fault(who: &str, Fault { forfeit, position, errors }: &Fault) {
    let heading = format!("fault ({}): {who}, {}", forfeit.reason.name(), forfeit.detail);
    let lines = [sanitize(&heading), format!("  position {}", sanitize(position))];
    lines.into_iter().chain(last_lines(errors)).for_each(console::note);
}

/// The bar, and the warnings that should not wait for the end.
pub(crate) struct Progress<'a> {
    matchup: &'a Match<'a>,
    bar: ProgressBar,
    faults_shown: [usize; 2],
}

impl<'a> Progress<'a> {
    pub fn new(matchup: &'a Match<'a>) -> Self {
        let bar = console::progress(Some(matchup.games).filter(|&games| games < MAX_GAMES));
        Self { matchup, bar, faults_shown: [0; 2] }
    }

    pub fn show(&mut self, tally: &Tally) {
        let wins = tally.wins;
        let draws = tally.draws;
        let losses = tally.losses;
        let mut message = format!("+{wins} ={draws} -{losses}");
        if let Some((elo, error)) = tally.evidence.elo().zip(tally.evidence.elo_error()) {
            message += &format!("  Elo {elo:+.0} ± {error:.0}");
        }
        if let Some(sprt) = &self.matchup.sprt {
            message += &format!("  {}", ratio(sprt.log_likelihood_ratio(tally), sprt.thresholds));
        }
        self.bar.set_position(tally.games());
        self.bar.set_message(message);
        self.show_faults(tally);
    }

    pub fn finish(mut self, tally: &Tally) {
        self.bar.finish_and_clear();
        self.show_faults(tally);
        // Players that vary still repeat a game now and then, which is not worth a word.
        let repeats = tally.evidence.repeats();
        let games = tally.games();
        if 100 * repeats > games {
            console::note(format!(
                "note: {repeats} of the {games} games repeated earlier ones move for move, and add \
                no evidence; use more openings, or players that vary"
            ));
        }
    }

    /// Shows each player's first fault of each kind.
    fn show_faults(&mut self, tally: &Tally) {
        for (player, faults) in tally.faults.iter().enumerate() {
            for (fault, _) in &faults[self.faults_shown[player]..] {
                let who = format!("{}, {}", LABELS[player], self.matchup.players[player]);
                self.bar.suspend(|| show_fault(&who, fault));
            }
            self.faults_shown[player] = faults.len();
        }
    }
}
