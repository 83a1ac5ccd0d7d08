//! Why a player loses: what a game's own diagnosis finds in its games, and what that adds up to.

mod choice;
mod findings;
mod heat_maps;
mod summary;

pub use choice::ChosenGames;
pub use findings::{FindingList, ReportedFinding};
pub use heat_maps::{HeatLayer, PooledHeatMap};
use rayon::prelude::*;
use serde::Serialize;
pub use summary::{HabitSummary, PlayerSummary, Total};
use tetrarch_core::{
    BySide, Diagnosis, DiagnosisLimits, DiagnosisProfile, Error, GameRecord, GameResult, Result,
    Side, Topic,
};

use crate::capabilities::Diagnoser;
use crate::entry::GameEntry;

/// Games are read this many at a time for each thread, so that few are held at once.
const BATCH: usize = 8;

/// How games are diagnosed. The threads do not change the answer.
pub struct DiagnosisSettings<'a> {
    /// Of each search.
    pub limits: DiagnosisLimits<'a>,
    /// Each takes a game at a time.
    pub threads: usize,
    /// Hears how many games are done.
    pub on_progress: &'a dyn Fn(usize),
}

/// One game of a report.
#[derive(Serialize)]
pub struct DiagnosedGame {
    /// Its number in its file.
    pub id: u64,
    /// The first side's, and the second's.
    pub players: BySide<String>,
    /// In words.
    #[serde(rename = "result")]
    pub ending: String,
    #[serde(skip)]
    result: GameResult,
    #[serde(skip)]
    diagnosis: Diagnosis,
}

/// What was found in some games.
pub struct DiagnosisReport {
    /// The game's words for it.
    pub profile: &'static DiagnosisProfile,
    /// In the order in which they were given.
    pub games: Vec<DiagnosedGame>,
    /// Of both sides, by game and then by turn.
    pub findings: Vec<ReportedFinding>,
    /// Those who were asked about.
    pub players: Vec<PlayerSummary>,
    /// Why each game that is left out does not fit.
    pub skipped: Vec<Error>,
}

impl DiagnosisReport {
    /// The kinds of its findings: the game's own, and forfeits.
    pub fn kinds(&self) -> impl Iterator<Item = Topic> {
        [findings::FORFEITS].into_iter().chain(self.profile.kinds.iter().copied())
    }
}

fn diagnose_game(
    game: &GameEntry,
    diagnoser: Diagnoser,
    mut record: GameRecord,
    limits: DiagnosisLimits,
) -> Result<DiagnosedGame> {
    let start = game.start_of(&record)?;
    // A second start would have a board of its own, and a search forgets all on a new board.
    record.start = Some(start.duplicate().into());
    let mut states = vec![start];
    let replay = game.replay(&record, &mut |state, _| {
        states.push(state.duplicate());
        Ok(true)
    })?;
    let result = replay.result;
    let mut diagnosis = (diagnoser.diagnose)(&states, limits);
    let sides = game.profile().sides;
    diagnosis.findings.extend(findings::forfeit(&result, sides, replay.turns + 1, diagnosis.stake));
    diagnosis.findings.sort_by_key(|finding| finding.turn);
    let ending = result.text(sides).unwrap_or_else(|| "unfinished".to_owned());
    Ok(DiagnosedGame { id: record.id, players: record.details.players, ending, result, diagnosis })
}

impl GameEntry {
    /// There is no report if it is stopped. A game that does not fit is skipped, unless all are.
    pub fn diagnose(
        &self,
        chosen: &ChosenGames,
        settings: &DiagnosisSettings,
    ) -> Result<Option<DiagnosisReport>> {
        let diagnoser = self.diagnoser()?;
        let limits = settings.limits;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.threads.min(chosen.count()).max(1));
        let pool =
            pool.build().map_err(|it| Error::Failure(format!("cannot start a thread: {it}")))?;
        let mut games = Vec::new();
        let mut skipped = chosen.damaged.clone();
        for batch in chosen.games.chunks(BATCH * settings.threads) {
            let batch = Vec::from_iter(batch.iter().map(|&(id, _)| chosen.record(id)));
            let diagnose = |record: Result<GameRecord>| {
                let record = record?;
                let id = record.id;
                let diagnosed = diagnose_game(self, diagnoser, record, limits);
                diagnosed.map_err(|error| error.at(format_args!("game {id}")))
            };
            let diagnosed: Vec<_> = pool.install(|| batch.into_par_iter().map(diagnose).collect());
            if limits.stop.is_raised() {
                return Ok(None);
            }
            for game in diagnosed {
                match game {
                    Ok(game) => games.push(game),
                    Err(error @ Error::Input(_)) => skipped.push(error),
                    Err(error) => return Err(error),
                }
            }
            (settings.on_progress)(games.len() + skipped.len());
        }
        if games.is_empty() {
            return Err(skipped
                .into_iter()
                .next()
                .unwrap_or(Error::input("there are no such games")));
        }
        let profile = diagnoser.profile;
        let sides = self.profile().sides;
        let findings = findings::take(&mut games, sides);
        let summary = |name: String| PlayerSummary::new(name, profile, sides, &games, &findings);
        let players = chosen.players.iter().cloned().map(summary).collect();
        Ok(Some(DiagnosisReport { profile, games, findings, players, skipped }))
    }
}

/// The sides that a player had in those games. In a game against itself, that is both.
fn sides_of<'a>(player: &str, games: &'a [DiagnosedGame]) -> Vec<(&'a DiagnosedGame, Side)> {
    let sides = games.iter().flat_map(|game| Side::BOTH.map(|side| (game, side)));
    sides.filter(|(game, side)| game.players[*side] == player).collect()
}
