//! Each mistake is refused before any game is played, and leaves no file.

use crate::harness::Desk;

#[test]
fn an_unknown_parameter_gets_the_nearest_name_in_every_command() {
    let desk = Desk::new();
    for line in [
        "tune loa --player classic --parameters mobilty",
        "tune loa --player classic:mobilty=1",
        "ablate loa --player classic --parameters area,mobilty",
        "ablate loa --player classic --sweep mobilty=1,2",
        "match loa best classic:mobilty=1",
        "best loa --player classic:mobilty=1",
        "eval loa --player classic:only=mobilty",
        "play loa --player classic:mobilty=1",
        "weights loa --player classic:mobilty=1",
    ] {
        desk.refused(line, &[], &["'mobilty'", "did you mean mobility?"]);
    }
    desk.refused("match capture attacker:alrt=off random", &[], &["did you mean alert?"]);
    desk.refused("best fruit --player paranoid:shalow=0", &[], &["did you mean shallow?"]);
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn what_cannot_be_done_is_explained() {
    let desk = Desk::new();
    for (line, cause) in [
        ("tune othello --player greedy", "nothing to tune"),
        ("ablate fruit --player random", "nothing to switch off"),
        ("tune capture --player baseline", "--ranges"),
        ("tune capture --player attacker --method fit", "use --method spsa"),
        ("ablate fruit --player paranoid --parameters reach", "--sweep reach="),
        ("ablate loa --player classic --sweep area=3..1", "empty"),
        ("ablate capture --player attacker --sweep load=1,many", "'many'"),
        ("tune loa --budget 0s", "--budget"),
        ("tune loa --output missing/mine.toml", "cannot be written"),
        ("tune loa --output mine.html", "weights file"),
    ] {
        desk.refused(line, &[], &[cause]);
    }
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn a_bad_range_names_its_file_and_line() {
    let desk = Desk::new();
    for (entry, cause) in [
        ("area = [2, 2]", "is empty"),
        ("area = [1, 2]", "the start, 0.7, is outside"),
        ("area = { min = 0, max = 2, start = 3 }", "the start, 3, is outside"),
        ("aria = [0, 2]", "did you mean area?"),
        ("area = [0, ", "not TOML"),
    ] {
        desk.write("ranges.toml", format!("\u{feff}QUADS = [0, 3]\r\n{entry}"));
        desk.refused(
            "tune loa --player classic --ranges ranges.toml",
            &[],
            &["ranges.toml: line 2", cause],
        );
    }
    assert_eq!(desk.files(), ["ranges.toml"]);
}
