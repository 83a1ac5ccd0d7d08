//! The commands on Capture the Flag.

mod analysing;
mod mazes;
mod playing;
mod records;
#[cfg(target_os = "linux")]
mod teams;

use std::io::Read;
use std::path::{Path, PathBuf};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// Games on small mazes of our own, recorded from the contest's referees.
fn own_traces() -> Vec<PathBuf> {
    files_in(&Path::new(TESTS).join("traces"))
}

fn unzip(path: &Path) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}
