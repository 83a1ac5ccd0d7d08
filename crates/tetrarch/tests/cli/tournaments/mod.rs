//! `tournament`.

mod bad_input;
mod class;
mod finding;
mod formats;
mod identity;
mod knockout;
mod repositories;
mod results;
mod sandbox;
mod submissions;
mod survival;

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::bots::json_bot as bot;
use crate::harness::*;

const OTHELLO: &str = "game = 'othello'\nnodes = 200\n";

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

/// A `.tar.gz`. A file whose contents start with `->` is a link to the rest.
fn tarball(files: &[(&str, &[u8])]) -> Vec<u8> {
    let packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut builder = tar::Builder::new(packer);
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        // The library's own setter refuses a name that escapes.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let link = bytes.strip_prefix(b"->");
        if let Some(target) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(target).unwrap();
        }
        let contents = if link.is_some() { &[][..] } else { bytes };
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        builder.append(&header, contents).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

impl Desk {
    /// Runs `t.toml`, and returns its result and its notes.
    fn hold_with(&self, flags: &str) -> (Value, String) {
        let output = self.run(&format!("tournament t.toml --json {flags}"));
        let notes = String::from_utf8_lossy(&output.stderr).into_owned();
        (parse_lines(&success(output)).pop().unwrap(), notes)
    }

    /// Writes `t.toml`, and runs it. With a seed, tests play the same games every time.
    fn hold(&self, keys: &str, entries: &[&str]) -> Value {
        let seed = if keys.contains("seed") { "" } else { "seed = 0\n" };
        self.write("t.toml", format!("{seed}{keys}\n{}", players(entries)));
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
