//! A game that was written for release 5401d38 still compiles and plays.

use std::process::Command;

use serde_json::Value;

#[test]
fn it_searches_and_plays_a_match() {
    let output = Command::new(env!("CARGO_BIN_EXE_connect-four-1"))
        .args("match connect-four best random --nodes 500 --games 20 --json".split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(result["wins"].as_u64().unwrap() >= 19, "{result}");
}
