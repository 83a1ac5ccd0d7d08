//! `tournament`.

mod bad_input;
mod formats;
mod identity;
mod results;
mod sandbox;
mod submissions;
mod survival;

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::harness::*;

const OTHELLO: &str = "game = 'othello'\nnodes = 200\n";
/// A bot of the JSON protocol that takes the legal move at `PLACE`, after `BEFORE`.
const BOT: &str = r#"import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "version": 1}), flush=True)
    elif message["type"] == "turn":
        BEFORE
        move = message["legal"][PLACE]
        print(json.dumps({"type": "move", "id": message["id"], "move": move}), flush=True)
"#;

fn bot(place: i32, before: &str) -> String {
    BOT.replace("PLACE", &place.to_string()).replace("BEFORE", before)
}

/// `[[players]]` for each `NAME=SPEC`.
fn players(entries: &[&str]) -> String {
    let table = |entry: &&str| {
        let (name, spec) = entry.split_once('=').unwrap_or((entry, entry));
        format!("[[players]]\nname = {name:?}\nspec = {spec:?}\n")
    };
    entries.iter().map(table).collect()
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

impl Desk {
    /// Writes `t.toml`, and runs it.
    fn hold(&self, keys: &str, entries: &[&str]) -> Value {
        self.write("t.toml", format!("{keys}\n{}", players(entries)));
        self.json("tournament t.toml", &[])
    }

    fn count(&self, select: &str) -> i64 {
        let database = rusqlite::Connection::open(self.0.path().join("t.db")).unwrap();
        database.query_one(select, [], |row| row.get(0)).unwrap()
    }
}

fn line<'a>(result: &'a Value, name: &str) -> &'a Value {
    let mut lines = result["standings"].as_array().unwrap().iter();
    lines.find(|line| line["name"] == name).unwrap_or_else(|| panic!("no {name} in {result}"))
}

fn counts(result: &Value) -> [u64; 2] {
    ["games", "played_now"].map(|key| result[key].as_u64().unwrap())
}

fn why_broken<'a>(result: &'a Value, name: &str) -> &'a str {
    line(result, name)["broken"].as_str().unwrap_or("")
}
