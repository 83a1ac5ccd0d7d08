//! Who meets whom.

use super::*;

fn levels(count: usize) -> Vec<String> {
    Vec::from_iter((1..=count).map(|level| format!("p{level}=best:nodes={}", 10 * level)))
}

fn swiss(desk: &Desk, keys: &str, count: usize) -> Value {
    let entries = levels(count);
    desk.hold(
        &format!("{OTHELLO}format = 'Swiss'\n{keys}"),
        &Vec::from_iter(entries.iter().map(|it| &**it)),
    )
}

#[test]
fn a_round_robin_has_half_of_each_meeting_with_each_side_on_the_same_openings() {
    let desk = Desk::new();
    let result = desk.hold(&format!("{OTHELLO}games_per_pair = 6"), &["best", "greedy", "random"]);
    assert_eq!(result["standings"][0]["name"], "best");
    let lines = result["standings"].as_array().unwrap();
    for line in lines {
        let [wins, draws, losses] =
            ["wins", "draws", "losses"].map(|key| line[key].as_f64().unwrap());
        assert_eq!(
            (wins + draws + losses, wins + draws / 2.0),
            (12.0, line["points"].as_f64().unwrap())
        );
    }
    assert!(lines.iter().map(|line| line["rating"].as_f64().unwrap()).sum::<f64>().abs() < 0.2);
    assert_eq!(desk.count("SELECT count(DISTINCT setup) FROM games"), 3);
    let kinds =
        "SELECT count(*) FROM (SELECT DISTINCT first_player, second_player, setup FROM games)";
    assert_eq!(desk.count(kinds), 18);
}

#[test]
fn in_a_gauntlet_the_others_meet_only_the_staff_who_are_not_ranked() {
    let desk = Desk::new();
    let staff =
        "[[players]]\nspec = 'best'\nstaff = true\n[[players]]\nspec = 'greedy'\nstaff = true";
    let keys = format!("{OTHELLO}format = 'gauntlet'\n{staff}");
    let result = desk.hold(&keys, &["a=random", "b=net-flips", "c=best:level=1"]);
    assert_eq!(counts(&result), [12, 12]);
    assert_eq!([&line(&result, "a")["games"], &line(&result, "best")["games"]], [4, 6]);
    assert!(line(&result, "best")["rank"].is_null() && result["standings"][0]["rank"] == 1);
}

#[test]
fn a_swiss_has_no_rematch_gives_byes_in_turn_and_resumes_with_more_rounds() {
    let desk = Desk::new();
    assert_eq!(counts(&swiss(&desk, "rounds = 2", 9)), [16, 16]);
    let result = swiss(&desk, "rounds = 4", 9);
    assert_eq!(counts(&result), [32, 16]);
    assert_eq!(
        desk.count("SELECT count(*) FROM (SELECT DISTINCT first_player, second_player FROM games)"),
        32
    );
    let lines = result["standings"].as_array().unwrap();
    assert_eq!(lines.iter().filter(|line| line["byes"] == 2 && line["games"] == 6).count(), 4);
    assert_eq!(lines.iter().map(|line| line["points"].as_f64().unwrap()).sum::<f64>(), 40.0);
    assert_eq!(swiss(&Desk::new(), "rounds = 4", 9)["standings"], result["standings"]);
}

#[test]
fn a_dry_run_counts_what_is_left_and_writes_nothing() {
    let desk = Desk::new();
    desk.write("a.py", bot(0, "open('ran', 'w')"));
    desk.write(
        "t.toml",
        "game = 'othello'\ntime = '1s'\n".to_owned()
            + &players(&["a=json:python3 a.py", "greedy", "random"]),
    );
    let forecast = desk.json("tournament t.toml --dry-run --jobs 1", &[]);
    assert_eq!([&forecast["games"], &forecast["to_play"], &forecast["to_check"]], [6, 6, 1]);
    assert!((60.0..200.0).contains(&forecast["seconds"].as_f64().unwrap()), "{forecast}");
    assert_eq!(desk.files(), ["a.py", "t.toml"]);
    desk.hold(OTHELLO, &["greedy", "random"]);
    desk.write("t.toml", format!("{OTHELLO}seed = 0\n{}", players(&["best", "greedy", "random"])));
    let text = desk.text("tournament t.toml --dry-run", &[]);
    assert!(text.contains("6, of which 4 to play") && text.contains("about"), "{text}");
    assert_eq!(desk.count("SELECT count(*) FROM games"), 2);
}

#[test]
fn every_pair_plays_every_listed_map_or_is_told_which_it_does_not() {
    let keys = "game = 'capture'\nmove_limit = 8\nmaps = ['yard', 'orchard', 'harbour', 'yard']\n";
    let desk = Desk::new();
    assert_eq!(counts(&desk.hold(keys, &["attacker", "random"])), [6, 6]);
    assert_eq!(desk.count("SELECT count(DISTINCT setup) FROM games"), 3);

    let desk = Desk::new();
    desk.write("t.toml", format!("{keys}games_per_pair = 4\n{}", players(&["attacker", "random"])));
    let warning = String::from_utf8(desk.run("tournament t.toml").stderr).unwrap();
    let left_out = warning.split_once("left out: ").unwrap().1.split([',', ';']).next().unwrap();
    assert!(warning.contains("2 of the 3 maps") && warning.contains("games_per_pair = 6"));
    // If that map was left out, its games are the ones that are missing.
    let only = format!("game = 'capture'\nmove_limit = 8\nmaps = ['{left_out}']\n");
    desk.write("t.toml", only + &players(&["attacker", "random"]));
    assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 2]);
}

#[test]
fn without_a_seed_each_database_draws_its_own_and_keeps_it() {
    let plan = OTHELLO.to_owned() + &players(&["greedy", "random"]);
    let seeds = [(); 2].map(|()| {
        let desk = Desk::new();
        desk.write("t.toml", &plan);
        let seed = desk.json("tournament t.toml", &[])["seed"].clone();
        assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 0]);
        desk.write("t.toml", format!("seed = {seed}\n{plan}"));
        assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 0]);
        seed
    });
    assert_ne!(seeds[0], seeds[1]);

    let desk = Desk::new();
    desk.hold(OTHELLO, &["greedy", "random"]);
    let database = rusqlite::Connection::open(desk.0.path().join("t.db")).unwrap();
    database.execute_batch("DROP TABLE secret").unwrap();
    desk.write("t.toml", &plan);
    assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 0], "one that kept no seed had 0");
}

#[test]
fn a_broken_entry_gets_no_points_from_a_bye() {
    let desk = Desk::new();
    let keys = format!("{OTHELLO}format = 'swiss'\nrounds = 3");
    let result = desk.hold(&keys, &["greedy", "random", "broken=json:false"]);
    let broken = line(&result, "broken");
    assert_eq!((&broken["points"], &broken["byes"]), (&0.0.into(), &0.into()), "{result}");
    assert_eq!(line(&result, "greedy")["games"], 6);
}
