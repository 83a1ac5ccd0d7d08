//! What a run leaves for the next about its bots' files. It is stored, so it may only be added to.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::BotManifest;
use super::manifest::Content;
use crate::identity::{Identity, identify};

/// One state of a bot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BotVersion {
    /// The bot's spec, or its name in a tournament.
    pub bot: String,
    /// What its stored games know it by.
    pub fingerprint: Identity,
    /// Its files.
    pub manifest: BotManifest,
    /// Whether its files may have changed while it played. Then its games are never used again.
    pub is_mixed: bool,
}

impl BotVersion {
    /// Tells of its `changes` since the last run.
    pub fn notice(&self, changes: &str) -> String {
        format!("{}: {changes}, so its games are played again", self.bot)
    }
}

/// What is known of a file that is no part of any bot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputState {
    /// Tetrarch's own.
    Ours,
    /// It appeared or grew once while a bot played. It still counts, until that happens again.
    Suspected,
    /// A bot's, in a run that has not ended. It may be a whole folder.
    Open,
    /// A bot's, as the last run left it.
    Closed(Content),
}

impl OutputState {
    /// The state of the file at `path` as a new run begins.
    pub(super) fn recalled(self, path: &Path) -> Self {
        let Self::Closed(content) = self else { return self };
        let is_cleared = !path.metadata().is_ok_and(|file| file.len() > 0);
        // If someone has edited it, it is not only a log.
        if is_cleared || content.is_start_of(path) { Self::Open } else { Self::Suspected }
    }
}

/// What earlier runs knew of their bots' files.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileHistory {
    /// The latest last.
    pub versions: Vec<BotVersion>,
    /// By their paths, which start from the history's own folder if they lie within it.
    pub outputs: BTreeMap<String, OutputState>,
}

impl FileHistory {
    /// The same, for a run that can go on though a file may have changed for a time.
    pub fn without_doubts(mut self) -> Self {
        self.versions.iter_mut().for_each(|version| version.is_mixed = false);
        self
    }

    /// The version of a bot whose fingerprint is settled, and if that is a new one of a known bot, how
    /// it differs from the last.
    pub fn compare(
        &self,
        bot: &str,
        fingerprint: Identity,
        manifest: BotManifest,
    ) -> (BotVersion, Option<String>) {
        let mut earlier = self.versions.iter().rev().filter(|version| version.bot == bot);
        let is_new = earlier.clone().all(|version| version.fingerprint != fingerprint);
        let last = earlier.next().filter(|_| is_new);
        let changes = last.and_then(|last| manifest.changes_since(&last.manifest, |_| true));
        (BotVersion { bot: bot.to_owned(), fingerprint, manifest, is_mixed: false }, changes)
    }

    /// The version that these files are, judged by those that count. If it is a new version of a
    /// known bot, also how it differs from the last.
    pub fn identify(
        &self,
        bot: String,
        manifest: BotManifest,
        counts: impl Fn(&str) -> bool,
    ) -> (BotVersion, Option<String>) {
        let is_mixed = |fingerprint: Identity| {
            self.versions.iter().any(|it| it.is_mixed && it.fingerprint == fingerprint)
        };
        let changes = |version: &BotVersion| manifest.changes_since(&version.manifest, &counts);
        let mut earlier = self.versions.iter().rev().filter(|version| version.bot == bot);
        let same = earlier.clone().find(|it| changes(it).is_none() && !is_mixed(it.fingerprint));
        let changes = earlier.next().filter(|_| same.is_none()).map(|last| {
            changes(last).unwrap_or_else(|| "its files changed during its last run".to_owned())
        });
        let mut fingerprint = same.map_or_else(|| manifest.fingerprint(&[]), |it| it.fingerprint);
        while is_mixed(fingerprint) {
            fingerprint = identify(&[&fingerprint]);
        }
        (BotVersion { bot, fingerprint, manifest, is_mixed: false }, changes)
    }
}
