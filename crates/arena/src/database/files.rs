//! What a database knows of its guests' files. `files.sql` describes the tables.

use rusqlite::params;
use serde_json::Value;
use tetrarch_core::{Result, to_json};
use tetrarch_protocol::{BotVersion, FileHistory};

use super::{Database, parsed};

impl Database {
    /// All that bears on the bots with these names.
    pub fn file_history(&self, bots: &[&str]) -> Result<FileHistory> {
        self.attempt(|connection| {
            if !connection.table_exists(None, "versions")? {
                return Ok(FileHistory::default());
            }
            let mut versions = connection.prepare(
                "SELECT bot, fingerprint, manifest, is_mixed FROM versions
                WHERE is_mixed OR bot IN (SELECT value FROM json_each(?)) ORDER BY rowid",
            )?;
            let versions = versions.query_map([Value::from(bots)], |row| {
                Ok(BotVersion {
                    bot: row.get(0)?,
                    fingerprint: row.get(1)?,
                    manifest: parsed(row, 2)?,
                    is_mixed: row.get(3)?,
                })
            })?;
            let mut outputs = connection.prepare("SELECT path, state FROM outputs")?;
            let outputs = outputs.query_map([], |row| Ok((row.get(0)?, parsed(row, 1)?)))?;
            Ok(FileHistory {
                versions: versions.collect::<Result<_, _>>()?,
                outputs: outputs.collect::<Result<_, _>>()?,
            })
        })
    }

    /// Adds to what it knows of its guests' files.
    pub fn save_file_history(&self, history: &FileHistory) -> Result<()> {
        if history.versions.is_empty() {
            return Ok(());
        }
        self.change(|change| {
            change.execute_batch(include_str!("files.sql"))?;
            let mut insert =
                change.prepare("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?)")?;
            for BotVersion { bot, fingerprint, manifest, is_mixed } in &history.versions {
                insert.execute(params![bot, fingerprint, to_json(manifest), is_mixed])?;
            }
            let mut insert = change.prepare("INSERT OR REPLACE INTO outputs VALUES (?, ?)")?;
            for (path, state) in &history.outputs {
                insert.execute(params![path, to_json(state).to_string()])?;
            }
            Ok(())
        })
    }
}
