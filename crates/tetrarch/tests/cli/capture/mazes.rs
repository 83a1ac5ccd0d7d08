//! `maze`, and the names and files of mazes.

use serde_json::json;

use super::{files_in, unzip};
use crate::harness::*;

const EXAMPLE: &str = "%%%%%%%%%\n%1  %%2%%\n% % .  4%\n%3  %%%%%\n%%%%%%%%%";

#[test]
fn the_dead_end_map_comes_with_the_layout_however_the_file_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    for text in
        [EXAMPLE.to_owned(), format!("\u{feff}{}\r\n\r\n  \r\n", EXAMPLE.replace('\n', " \r\n"))]
    {
        let maze = json("maze --map", &[&write(folder.path(), "a maze.lay", text)]);
        assert_eq!(maze["layout"], json!(EXAMPLE.lines().collect::<Vec<_>>()));
        assert_eq!(maze["dead_ends"][1], json!([-1, 0, 0, 0, -1, -1, 4, -1, -1]));
        assert_eq!(maze["dead_ends"][2], json!([-1, 0, -1, 0, 1, 2, 3, 4, -1]));
    }
    assert!(
        text("maze --map", &[&write(folder.path(), "b.lay", EXAMPLE)])
            .contains("##  ##   1 2 3 4##")
    );
}

#[test]
fn a_seed_and_a_flavour_always_give_the_same_maze() {
    let rows = |name| json("maze --map", &[name])["layout"].clone();
    assert_eq!(rows("RANDOM18096156")[1], "%   %..  ..%.%    %.%.%  .%.   %4%");
    assert_eq!(rows("random7"), rows("RANDOM7:RMIT"));
    let dots = |name| rows(name).to_string().matches('.').count();
    assert_eq!((dots("RANDOM7"), dots("RANDOM7:plain")), (60, 62));
    assert_ne!(rows("RANDOM7"), rows("RANDOM7:upf"));
    assert_ne!(rows("RANDOM1"), rows("RANDOM4294967297"));
    let any = json("maze --map RANDOM", &[]);
    assert_eq!(rows(any["name"].as_str().unwrap()), any["layout"]);
}

#[test]
fn all_the_contests_random_mazes_match() {
    let Some(file) = corpus("capture/mazes.jsonl.gz") else { return };
    let mazes = parse_lines(&unzip(&file));
    assert_eq!(mazes.len(), 300);
    for maze in mazes {
        let name = format!("RANDOM{}:{}", maze["seed"], maze["flavour"].as_str().unwrap());
        assert_eq!(json("maze --map", &[&name])["layout"], maze["layout"], "{name}");
    }
}

#[test]
fn every_stock_maze_can_be_played() {
    let Some(folder) = corpus("capture/layouts") else { return };
    let files = files_in(&folder);
    let maps: Vec<_> = files.iter().flat_map(|file| ["--map", file.to_str().unwrap()]).collect();
    let result = json("match capture best:depth=1 attacker --games 64", &maps);
    assert_eq!((files.len(), &result["faults"]), (32, &json!({"a": 0, "b": 0})));
    assert!(result["score"].as_f64().unwrap() > 0.7, "{result}");
}

#[test]
fn mazes_that_make_no_sense_as_games_are_still_played() {
    let folder = tempfile::tempdir().unwrap();
    let hall = format!("%{}%\n", ".".repeat(70)).repeat(68);
    let walled = |inside: &str| {
        let wall = "%".repeat(inside.lines().next().unwrap().len());
        format!("{wall}\n{inside}{wall}")
    };
    for inside in [
        "%1324%\n",
        "%1%3.%.2%4%\n",
        "%13oooooo...oooooo24%\n%.%.%.%.%.%.%.%.%.%.%\n%%.%.%.%.%%%.%.%.%.%%\n",
        &format!("%13{}24%\n{hall}", " ".repeat(66)),
    ] {
        let map = write(folder.path(), "odd.lay", walled(inside));
        for rules in ["maintained", "berkeley"] {
            let line = format!(
                "match capture best:nodes=200 attacker --games 1 --move-limit 200 --rules {rules} --map"
            );
            assert_eq!(json(&line, &[&map])["faults"], json!({"a": 0, "b": 0}));
        }
    }
}

#[test]
fn a_bad_maze_is_refused_with_its_file_and_row() {
    let folder = tempfile::tempdir().unwrap();
    let short = write(folder.path(), "short.lay", EXAMPLE.replace("% % .  4%", "% % . 4%"));
    refused("maze --map", &[&short], &["short.lay", "row 3", "short"]);
    refused("match capture best random --map", &[&short], &["short.lay", "row 3"]);
    refused(
        "maze --map",
        &[&write(folder.path(), "huge.lay", "%".repeat(2 << 20))],
        &["huge.lay", "1 MB"],
    );
    refused("maze --map none.lay", &[], &["none.lay", "cannot be read"]);
    refused("maze --map nowhere", &[], &["unknown maze", "harbour"]);
    refused("maze --map RANDOM7:python2", &[], &["flavour"]);
    refused("maze --map RANDOMx", &[], &["whole number"]);
}
