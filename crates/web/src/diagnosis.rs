//! A diagnosis as the page shows it, and as one file with the replays that it leads to.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tetrarch_app::{ChosenGames, DiagnosisReport, FindingList, GameEntry, PlayerSummary};
use tetrarch_core::{Result, to_json};

use crate::assets::replay_shell;
use crate::profile::PageProfile;
use crate::replay::packed_replay;

/// Of several games, a list holds this many findings.
const LISTED: usize = 10;

#[derive(Serialize)]
struct PlayerJson<'a> {
    #[serde(flatten)]
    summary: &'a PlayerSummary,
    lists: Vec<FindingList<'a>>,
}

#[derive(Serialize)]
pub(crate) struct DiagnosisJson<'a> {
    profile: PageProfile,
    turn: &'static str,
    method: &'static str,
    games: usize,
    players: Vec<PlayerJson<'a>>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl<'a> DiagnosisJson<'a> {
    pub fn new(game: &GameEntry, report: &'a DiagnosisReport) -> Self {
        let player = |summary: &'a PlayerSummary| PlayerJson {
            summary,
            lists: report.lists(&summary.name, LISTED),
        };
        let skipped = report.skipped.iter().take(LISTED).map(|error| format!("Left out: {error}"));
        let more = report.skipped.len().checked_sub(LISTED).filter(|&more| more > 0);
        Self {
            profile: PageProfile::of(game),
            turn: report.profile.turn,
            method: report.profile.method,
            games: report.games.len(),
            players: report.players.iter().map(player).collect(),
            notes: skipped.chain(more.map(|more| format!("Left out: {more} more"))).collect(),
        }
    }

    /// The numbers of the games that its findings lead to.
    fn linked_games(&self) -> BTreeSet<u64> {
        let habits = self.players.iter().flat_map(|player| &player.summary.habits);
        let lists = self.players.iter().flat_map(|player| &player.lists);
        let listed = lists.flat_map(|list| list.findings.iter().copied());
        habits.flat_map(|habit| &habit.examples).chain(listed).map(|finding| finding.game).collect()
    }
}

#[derive(Serialize)]
struct SavedDiagnosis<'a> {
    diagnosis: DiagnosisJson<'a>,
    /// By the number of the game. One that is too long for a page is missing.
    replays: BTreeMap<u64, String>,
}

/// A page that needs no other file, and no server.
pub fn diagnosis_page(
    game: &GameEntry,
    report: &DiagnosisReport,
    games: &ChosenGames,
) -> Result<String> {
    let diagnosis = DiagnosisJson::new(game, report);
    let mut replays = BTreeMap::new();
    for id in diagnosis.linked_games() {
        replays.extend(packed_replay(game, &games.record(id)?).ok().map(|packed| (id, packed)));
    }
    // No text can then end the element that holds it.
    let json = to_json(&SavedDiagnosis { diagnosis, replays }).to_string().replace('<', "\\u003c");
    let shell = replay_shell("diagnosis/saved.js");
    Ok(format!("{shell}<script type=\"application/json\" id=\"diagnosis\">{json}</script>\n"))
}
