//! What a guest may answer. The first byte picks the protocol, and a shell plays the guest.
#![cfg_attr(fuzzing, no_main)]

use std::time::Duration;

use tetrarch_arena::Match;
use tetrarch_core::{Alternating, Limit, Protocol, Rulebook, Setups, StopSignal};
use tetrarch_othello::Othello;
use tetrarch_protocol::Entry;

/// It prints the file, and at each line of one `~` waits for a line of ours.
const GUEST: &str = r#"while IFS= read -r line <&3; do case "$line" in "~") read -r _ || exit;; *) printf "%s\n" "$line";; esac; done 3<"$0""#;

fn check(bytes: &[u8]) {
    let Some((choice, answers)) = bytes.split_first() else { return };
    let protocol = Protocol::ALL[usize::from(*choice) % Protocol::ALL.len()];
    let file = tetrarch_fuzz::scratch_file("txt", answers);
    let guest = format!("{protocol}:sh -c '{GUEST}' '{}'", file.display());
    let players =
        [guest.as_str(), "random"].map(|name| name.parse::<Entry>().expect("the names are valid"));
    let (rulebook, stop) = (Alternating::<Othello>::default(), StopSignal::default());
    let start = rulebook.parse_setup("").expect("every game has a start");
    let mut contest = Match::new(&rulebook, players, Setups::Listed(vec![start]));
    (contest.games, contest.limit, contest.keeps_notes) = (1, Some(Limit::Depth(1)), true);
    (contest.conditions.startup, contest.conditions.timeout) =
        (Duration::from_millis(30), Duration::from_millis(30));
    contest.seat(&stop).and_then(|seated| seated.play(&stop, |_| {})).ok();
}

tetrarch_fuzz::target!(check);
