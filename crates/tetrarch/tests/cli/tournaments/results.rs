//! Standings in the terminal, as CSV, and as a site.

mod privacy;
mod updating;

use super::*;

const ENTRIES: [&str; 3] =
    ["+SUM(1,2)=best", "<i>x</i>=json:python3 a.py", "@broken=json:python3 b.py"];

fn held() -> Desk {
    let desk = Desk::new();
    desk.write("a.py", bot(0, "print('<b>thinking</b>', file=sys.stderr)"));
    desk.write("b.py", "raise SystemExit('<b>no</b>')");
    desk.hold(OTHELLO, &ENTRIES);
    desk
}

#[test]
fn the_terminal_has_standings_a_cross_table_and_faults() {
    let text = held().text("tournament t.toml", &[]);
    let rows =
        Vec::from_iter(text.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    for start in [
        "1 +SUM(1,2) 4 4 0 0 0 +",
        "2 <i>x</i> 0 · 2",
        "@broken broken 4",
        "0 games played now, and 6",
    ] {
        assert!(rows.iter().any(|row| row.starts_with(start)), "no {start} in {text}");
    }
}

#[test]
fn sheets_hold_no_formula_and_replace_only_their_own_kind() {
    let desk = held();
    for _ in 0..2 {
        desk.text("tournament t.toml --csv out.csv", &[]);
    }
    let [standings, cross, faults] =
        ["out.csv", "out-cross.csv", "out-faults.csv"].map(|it| desk.read(it));
    assert!(standings.contains("1,\"'+SUM(1,2)\",4") && standings.contains(",-"), "{standings}");
    assert!(cross.contains("<i>x</i>,'@broken,2,2,0,0,0") && faults.contains("'@broken,broken,4"));
    desk.write("marks.csv", "mine");
    desk.refused("tournament t.toml --csv marks.csv", &[], &["marks.csv", "--force"]);
    desk.refused("tournament t.toml --force --csv t.db", &[], &["own files"]);
}

#[test]
fn a_site_keeps_text_as_text_and_is_written_only_over_a_site() {
    let desk = held();
    desk.text("tournament t.toml --site site --publish-logs", &[]);
    let pages = |desk: &Desk| {
        let files = walkdir::WalkDir::new(desk.0.path().join("site")).into_iter().flatten();
        let pages = files
            .filter(|file| file.path().extension().is_some_and(|it| it == "html" || it == "txt"));
        String::from_iter(pages.map(|page| std::fs::read_to_string(page.path()).unwrap()))
    };
    let all = pages(&desk);
    assert!(all.contains("&lt;i&gt;x") && all.contains("&lt;b&gt;no") && all.contains("logs/_i_x"));
    assert!(!all.contains("<i>x") && all.contains("<b>thinking") && !all.contains("<b>no"));
    desk.hold(OTHELLO, &[ENTRIES[0], "greedy"]);
    desk.text("tournament t.toml --site site", &[]);
    assert!(!pages(&desk).contains("thinking"));
    desk.write("mine/index.html", "mine");
    desk.refused("tournament t.toml --site mine", &[], &["mine"]);
    assert_eq!(desk.read("mine/index.html"), "mine");
}
