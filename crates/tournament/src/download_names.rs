//! Whose submission a file is, by the name that Moodle, Canvas or a student has given it.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tetrarch_core::suggestion;

use crate::roster::{Roster, squashed};

const MOODLE_MARK: &str = "_assignsubmission_";
/// A shorter word of a file's name could equal an id by chance.
const MIN_ID_LENGTH: usize = 4;

/// What the name of a file or a folder says.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct DownloadName<'a> {
    /// The name of a student or a group, as the course's system writes it, and its number there.
    sender: Option<(&'a str, &'a str)>,
    /// The name that its author gave it.
    pub file: String,
    /// Canvas's number for the upload, which is higher for a later one.
    pub upload: Option<u64>,
    pub time: Option<Timestamp>,
    /// Without its ending, and without that time.
    stem: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Where a date such as `2026-05-13T20:32:43+10:00` or `2026-05-13-20-32` begins, and its value.
fn find_time(text: &str) -> Option<(usize, Timestamp)> {
    text.char_indices().find_map(|(at, _)| {
        let rest = &text[at..];
        let date: jiff::civil::Date = rest.get(..10).filter(|it| it.contains('-'))?.parse().ok()?;
        let parts = rest[10..].split(|it: char| !it.is_ascii_digit()).skip(1);
        let mut parts = parts.map_while(|part| part.parse::<i8>().ok());
        let [hour, minute, second] = [(); 3].map(|()| parts.next().unwrap_or(0));
        let time = jiff::civil::Time::new(hour, minute, second, 0).unwrap_or_default();
        let in_utc = || TimeZone::UTC.to_timestamp(DateTime::from_parts(date, time)).ok();
        Some((at, rest.parse().ok().or_else(in_utc)?))
    })
}

/// Canvas calls a file that is uploaded again `myTeam-1.py`.
fn without_counter(file: &str) -> String {
    let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
    match stem.rsplit_once('-') {
        Some((stem, count)) if is_number(count) && count.len() <= 2 => format!("{stem}.{ending}"),
        _ => file.to_owned(),
    }
}

impl<'a> DownloadName<'a> {
    /// `stem` is `name` without its ending.
    pub fn parse(name: &'a str, stem: &'a str) -> Self {
        // A browser's second download.
        let copy = stem.strip_suffix(')').and_then(|it| it.rsplit_once('('));
        let stem = copy.filter(|(_, count)| is_number(count)).map_or(stem, |(stem, _)| stem);
        let plain = Self { file: name.to_owned(), stem, ..Self::default() };
        if let Some((sender, rest)) = name.split_once(MOODLE_MARK) {
            let file = rest.split_once('_').map_or("", |(_, file)| file).to_owned();
            return Self { sender: sender.rsplit_once('_'), file, ..plain };
        }
        let mut parts = name.split('_');
        let sender = parts.next().unwrap_or_default();
        let mut parts = parts.skip_while(|part| part.eq_ignore_ascii_case("late"));
        if let (Some(user), Some(upload)) = (parts.next(), parts.next())
            && let file = Vec::from_iter(parts).join("_")
            && is_number(user)
            && is_number(upload)
            && !file.is_empty()
        {
            let upload = upload.parse().ok();
            return Self {
                sender: Some((sender, user)),
                file: without_counter(&file),
                upload,
                ..plain
            };
        }
        match find_time(stem) {
            Some((at, time)) => Self { time: Some(time), stem: &stem[..at], ..plain },
            None => plain,
        }
    }

    /// The sender's number, which the files of one submission share.
    pub fn sender_number(&self) -> Option<&str> {
        self.sender.map(|(_, number)| number)
    }
}

/// Whether it is Moodle's folder for what was typed into its page, which holds no files.
pub(crate) fn is_moodle_text(name: &str) -> bool {
    name.split_once(MOODLE_MARK).is_some_and(|(_, kind)| !kind.starts_with("file"))
}

/// Its words, in lower case, whatever stands between them.
fn spaced(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// Names of one kind, each with the teams that it could mean.
#[derive(Default)]
struct TeamsByName(HashMap<String, BTreeSet<usize>>);

impl TeamsByName {
    fn add(&mut self, name: String, team: usize) {
        if !name.is_empty() {
            self.0.entry(name).or_default().insert(team);
        }
    }
}

/// Finds a roster's teams by what downloads are called.
pub(crate) struct TeamFinder<'a> {
    roster: &'a Roster,
    ids: TeamsByName,
    exact: TeamsByName,
    teams: TeamsByName,
    /// Those of teams and students, without any spaces, as Canvas writes them.
    squashed: TeamsByName,
    students: TeamsByName,
}

impl<'a> TeamFinder<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let [ids, exact, teams, squashed_names, students] = Default::default();
        let mut finder = Self { roster, ids, exact, teams, squashed: squashed_names, students };
        let mut places = HashMap::new();
        for (place, team) in roster.teams.iter().enumerate() {
            places.insert(&team.name, place);
            finder.exact.add(team.name.to_lowercase(), place);
            finder.teams.add(spaced(&team.name), place);
            finder.squashed.add(squashed(&team.name), place);
        }
        for student in &roster.students {
            let team = places[&student.team];
            for alias in &student.aliases {
                // Moodle's "Participant 123", and an address's own part.
                let short = alias.rsplit(' ').next().and_then(|it| it.split('@').next());
                for id in [Some(alias.as_str()), short].into_iter().flatten() {
                    finder.ids.add(spaced(id), team);
                }
            }
            let words = spaced(&student.name);
            let words = Vec::from_iter(words.split(' '));
            // The last name may come first or last, and have several words.
            for first in 0..words.len() {
                let turned = [&words[first..], &words[..first]].concat();
                finder.students.add(turned.join(" "), team);
                finder.squashed.add(turned.concat(), team);
            }
        }
        finder
    }

    /// The place of its team in the roster, or else why it has none.
    pub fn find(&self, download: &DownloadName) -> Result<usize, String> {
        let by_any_name = |name: &str| {
            let exact = (&self.exact, name.trim().to_lowercase());
            [exact, (&self.teams, spaced(name)), (&self.students, spaced(name))]
        };
        let mut clues = Vec::from(by_any_name(download.stem));
        clues.push((&self.ids, spaced(download.stem)));
        if let Some((sender, number)) = download.sender {
            clues.extend(by_any_name(sender));
            clues.push((&self.squashed, squashed(sender)));
            // Moodle puts a group's name before its member's.
            for (at, _) in sender.rmatch_indices('-') {
                clues.push((&self.students, spaced(&sender[at..])));
                clues.push((&self.teams, spaced(&sender[..at])));
            }
            clues.push((&self.ids, number.to_owned()));
        }
        let words =
            download.stem.split(['_', '-', ' ', '.']).filter(|it| it.len() >= MIN_ID_LENGTH);
        let words = words.filter(|_| download.sender.is_none());
        clues.extend(words.map(|word| (&self.ids, spaced(word))));

        // The first clue that says anything names the candidates, and later ones choose among them.
        let mut candidates = BTreeSet::new();
        for teams in clues.iter().filter_map(|(names, name)| names.0.get(name)) {
            if candidates.is_empty() {
                candidates.clone_from(teams);
            } else if !candidates.is_disjoint(teams) {
                candidates.retain(|team| teams.contains(team));
            }
        }
        let name = |team: &usize| self.roster.teams[*team].name.as_str();
        match Vec::from_iter(candidates)[..] {
            [team] => Ok(team),
            [] => {
                let teams = Vec::from_iter(self.roster.teams.iter().map(|team| &team.name));
                let help = suggestion(download.stem, &teams).map(|it| format!(" ({it})"));
                Err(format!("matches nobody in the roster{}", help.unwrap_or_default()))
            }
            ref several => Err(format!(
                "could be from {}",
                Vec::from_iter(several.iter().map(name)).join(" or ")
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster::tests::parse;

    const CLASS: &str = "Identifier,Full name,ID number,Email address,Group
        Participant 501,Student Alpha,s1001,a.one@example.org,Team 1
        Participant 502,Student Bé Ta,s1002,b@example.org,Team 12
        Participant 503,Student Twin,s1003,c@example.org,Red-Five
        Participant 504,Student Twin,s1004,d@example.org,Team 1";

    fn download(name: &str) -> DownloadName<'_> {
        DownloadName::parse(name, name.strip_suffix(".zip").unwrap_or(name))
    }

    #[test]
    fn a_download_is_matched_by_its_team_its_student_or_an_id() {
        let roster = parse(CLASS).unwrap();
        let finder = TeamFinder::new(&roster);
        for (name, team) in [
            ("team_1.zip", 0),
            ("TEAM 12 (1).zip", 1),
            ("a.one.zip", 0),
            ("final_s1003_v2.zip", 2),
            ("s1002_2026-05-13T20:32:43.342000+10:00.zip", 1),
            ("team_12_2026-05-13-20-32.zip", 1),
            ("Student Bé Ta_9_assignsubmission_file_", 1),
            ("Student Twin_503_assignsubmission_file_team_1.zip", 2),
            ("Red-Five-Student Twin_77_assignsubmission_file", 2),
            ("alphastudent_LATE_88_1234_my_team-2.py", 0),
            ("tastudent_502_1235_code.zip", 1),
            ("redfive_99_1236_code.zip", 2),
        ] {
            assert_eq!(finder.find(&download(name)), Ok(team), "{name}");
        }
        for (name, cause) in [
            ("team1_2.zip", "matches nobody"),
            ("Student Twin_9_assignsubmission_file", "could be from Team 1 or Red-Five"),
        ] {
            assert!(finder.find(&download(name)).unwrap_err().contains(cause), "{name}");
        }
    }

    #[test]
    fn a_name_gives_the_authors_own_and_tells_when_it_was_handed_in() {
        let canvas = download("alphastudent_late_88_1234_my_team-2.py");
        assert_eq!((canvas.file.as_str(), canvas.upload), ("my_team.py", Some(1234)));
        let [east, west] =
            ["a_2026-05-13T20:00:00+10:00.zip", "a_2026-05-13 11.00.zip"].map(download);
        assert_eq!(west.time.unwrap().as_second() - east.time.unwrap().as_second(), 3600);
    }
}
