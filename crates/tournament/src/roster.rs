//! A class list, as Moodle and Canvas export it: who the students are, and their teams.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use csv::StringRecord;
use tetrarch_core::{Error, Result, quoted};
use tetrarch_files as files;
use tetrarch_protocol::{identify, number};

use crate::keys::Keys;
use crate::repository::Repository;

const MAX_MEGABYTES: u64 = 16;
// Headings, in lower case and with nothing but their letters and digits. The likeliest is first.
const IDS: &str = "idnumber studentid studentnumber studentno sisuserid userid id canvasuserid \
    identifier username sisloginid loginid emailaddress email";
const TEAMS: &str = "team teamname group groupname groups";
const FULL_NAMES: &str = "fullname name student studentname rosteridentifier";
const FIRST_NAMES: &str = "firstname givenname";
const LAST_NAMES: &str = "lastname surname familyname";
const REPOSITORIES: &str = "repository repo repositoryurl repourl studentrepositoryurl git giturl";
/// Canvas lists these beside the students.
const NO_STUDENTS: [&str; 3] = ["pointspossible", "studenttest", "teststudent"];

/// What a tournament's file says of its roster.
#[derive(Debug, Clone)]
pub(crate) struct RosterFile {
    pub path: PathBuf,
    id_column: Option<String>,
    team_column: Option<String>,
    /// For each repository that has none of its own.
    tag: Option<String>,
}

/// A row of a roster.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Student {
    /// No two have the same.
    pub id: String,
    /// Empty if the roster has no names.
    pub name: String,
    /// The name of the student's entry.
    pub team: String,
    /// All that the roster's columns of ids say, by any of which a download may name the student.
    pub(crate) aliases: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Team {
    pub name: String,
    /// That of its first member.
    pub line: u64,
    pub repository: Option<Repository>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Roster {
    pub students: Vec<Student>,
    pub teams: Vec<Team>,
}

/// Its letters and digits, in lower case.
pub(crate) fn squashed(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The rows under the headings, each with its line.
struct Sheet {
    headings: StringRecord,
    rows: Vec<(u64, StringRecord)>,
}

impl Sheet {
    fn parse(text: &str) -> Result<Self> {
        // Excel writes and honours such a first line.
        let text = text.strip_prefix("sep=").and_then(|rest| rest.get(1..)).unwrap_or(text);
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let count = |mark: &u8| first.bytes().filter(|byte| byte == mark).count();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut rows = Vec::new();
        for row in builder.from_reader(text.as_bytes()).into_records() {
            let row = row.map_err(|error| Error::input(format!("is not CSV: {error}")))?;
            // A record's own position is before any blank lines above it.
            let blanks = |at: u64| text.bytes().skip(at as usize).take_while(|&it| it == b'\n');
            let line = row.position().map_or(0, |at| at.line() + blanks(at.byte()).count() as u64);
            if row.iter().any(|cell| !cell.is_empty()) {
                rows.push((line, row));
            }
        }
        if rows.is_empty() {
            return Err(Error::input("is empty"));
        }
        Ok(Self { headings: rows.remove(0).1, rows })
    }

    /// The columns with those headings, in their order.
    fn columns(&self, wanted: &str) -> Vec<usize> {
        let find = |wanted| self.headings.iter().position(|heading| squashed(heading) == wanted);
        wanted.split_whitespace().filter_map(find).collect()
    }

    /// The column that the user has named or else those with the usual headings.
    fn required(&self, what: &str, named: Option<&str>, usual: &str) -> Result<Vec<usize>> {
        let columns = self.columns(&named.map_or(usual.to_owned(), squashed));
        if !columns.is_empty() {
            return Ok(columns);
        }
        let headings = Vec::from_iter(self.headings.iter().take(20).map(quoted)).join(", ");
        Err(Error::input(match named {
            Some(name) => format!("has no column {}; its columns are {headings}", quoted(name)),
            None => format!(
                "has no column of {what}s in its first row; name one of {headings} with {what}_column = \"HEADING\""
            ),
        }))
    }
}

fn cell<'a>(row: &'a StringRecord, column: Option<&usize>) -> &'a str {
    column.and_then(|&column| row.get(column)).unwrap_or_default()
}

impl RosterFile {
    pub fn from_keys(keys: &mut Keys, folder: &Path, tag: Option<String>) -> Result<Option<Self>> {
        let path = keys.text("roster")?.map(|name| folder.join(name));
        let id_column = keys.text("id_column")?;
        let team_column = keys.text("team_column")?;
        Ok(path.map(|path| Self { path, id_column, team_column, tag }))
    }

    /// Errors name the file, and the row. The paths of repositories start from `home`.
    pub fn read(&self, home: &Path) -> Result<Roster> {
        let bytes = files::read(&self.path, MAX_MEGABYTES)?;
        if bytes.starts_with(b"PK") && bytes.contains(&0) {
            let cause = "is a spreadsheet's own file; save it as CSV";
            return Err(Error::input(cause).at(self.path.display()));
        }
        let text = tetrarch_core::text::decode(&bytes);
        self.parse(&text, home).map_err(|error| error.at(self.path.display()))
    }

    fn parse(&self, text: &str, home: &Path) -> Result<Roster> {
        let mut sheet = Sheet::parse(text)?;
        let id_columns = sheet.required("id", self.id_column.as_deref(), IDS)?;
        let team_column = sheet.required("team", self.team_column.as_deref(), TEAMS)?;
        let [full, first, last, addresses, tags, aliases] =
            [FULL_NAMES, FIRST_NAMES, LAST_NAMES, REPOSITORIES, "tag", IDS]
                .map(|headings| sheet.columns(headings));
        let name_in = |row: &StringRecord| match cell(row, full.first()) {
            "" => [&first, &last].map(|it| cell(row, it.first())).join(" ").trim().to_owned(),
            name => name.to_owned(),
        };
        sheet.rows.retain(|(_, row)| {
            let name = squashed(&name_in(row));
            let columns = id_columns.iter().chain(&team_column[..1]);
            let is_blank =
                name.is_empty() && columns.into_iter().all(|it| cell(row, Some(it)).is_empty());
            !is_blank && !NO_STUDENTS.contains(&name.as_str())
        });
        // Moodle's ID numbers and Canvas's SIS ids may not be in use at all.
        let is_used =
            |it: &&usize| sheet.rows.iter().any(|(_, row)| !cell(row, Some(it)).is_empty());
        let id_column = id_columns.iter().find(is_used).unwrap_or(&id_columns[0]);
        let heading = quoted(cell(&sheet.headings, Some(id_column)));

        let mut roster = Roster::default();
        let mut id_lines = HashMap::new();
        let mut team_places = HashMap::new();
        for (line, row) in &sheet.rows {
            let refuse = |cause: String| Err(Error::input(cause).at(format_args!("row {line}")));
            let id = cell(row, Some(id_column));
            if id.is_empty() {
                return refuse(format!("its {heading} is empty; fill it in, or set id_column"));
            } else if let Some(earlier) = id_lines.insert(id.to_lowercase(), line) {
                return refuse(format!(
                    "the id {} is repeated; row {earlier} has it too",
                    quoted(id)
                ));
            } else if row.iter().skip(sheet.headings.len()).any(|cell| !cell.is_empty()) {
                return refuse(
                    "has more cells than there are headings; quote a name with a comma".into(),
                );
            }
            let name = match cell(row, team_column.first()) {
                // The standings are public, and a student's name and id are not.
                "" => format!("solo-{:06x}", number(identify(&[id.as_bytes()])) >> 40),
                name => Vec::from_iter(name.split_whitespace()).join(" "),
            };
            let place = *team_places.entry(name.to_lowercase()).or_insert_with(|| {
                roster.teams.push(Team { name, line: *line, repository: None });
                roster.teams.len() - 1
            });
            let team = &mut roster.teams[place];
            let address = cell(row, addresses.first());
            if !address.is_empty() {
                let tag = Some(cell(row, tags.first()).to_owned()).filter(|tag| !tag.is_empty());
                let repository =
                    Repository::new(address.to_owned(), tag.or(self.tag.clone()), home);
                if *team.repository.get_or_insert_with(|| repository.clone()) != repository {
                    let name = quoted(&team.name);
                    return refuse(format!(
                        "{name} has another repository or tag in an earlier row"
                    ));
                }
            }
            let aliases = aliases.iter().chain([id_column]).map(|it| cell(row, Some(it)));
            roster.students.push(Student {
                id: id.to_owned(),
                name: name_in(row),
                team: team.name.clone(),
                aliases: aliases.filter(|it| !it.is_empty()).map(String::from).collect(),
            });
        }
        if roster.students.is_empty() { Err(Error::input("lists nobody")) } else { Ok(roster) }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn parse(text: &str) -> Result<Roster> {
        let file =
            RosterFile { path: PathBuf::new(), id_column: None, team_column: None, tag: None };
        file.parse(text, Path::new("/"))
    }

    #[test]
    fn each_systems_export_gives_the_same_class() {
        for text in [
            "id,name,team\n007,Student A,Red Five\n8,Student B, red  five \n",
            "sep=;\nFirst name;Surname;ID number;Email address;Groups\n\
            Student;A;007;a@example.org;Red Five\n\n;;;;\nStudent;B;8;b@example.org;Red Five",
            "Identifier\tFull name\tID number\tGroup\nParticipant 1\tStudent A\t007\tRed Five\n\
            Participant 2\tStudent B\t8\tRed Five\n",
            "Student,ID,SIS User ID,Team,Task (1)\n,,,,Manual Posting\n  Points Possible,,,,10\n\
            Student A,007,,Red Five,\nStudent B,8,,Red Five,\n\"Student, Test\",9,,,\n",
            "name,canvas_user_id,user_id,login_id,sections,group_name\n\
            Student A,51,007,a,1,Red Five\nStudent B,52,8,b,1,Red Five\n",
        ] {
            let roster = parse(text).unwrap();
            let rows = roster.students.iter().map(|it| [&*it.id, &it.name, &it.team].join("/"));
            let expected = ["007/Student A/Red Five", "8/Student B/Red Five"];
            assert_eq!(
                (Vec::from_iter(rows), roster.teams.len()),
                (expected.map(String::from).into(), 1)
            );
        }
    }

    #[test]
    fn a_bad_roster_names_its_row_or_its_column() {
        for (text, cause) in [
            ("", "is empty"),
            ("id,team\n", "lists nobody"),
            ("name,team\nx,y", "no column of ids in its first row; name one of 'name', 'team'"),
            ("id,name\n1,y", "no column of teams"),
            ("id,team\n1,a\n\n1,b", "row 4: the id '1' is repeated; row 2"),
            ("id,team\n1,a\n,b", "row 3: its 'id' is empty"),
            ("name,id,team\nA, Student,1,a", "row 2: has more cells"),
            ("id,team,repo\n1,a,x\n2,a,y", "row 3: 'a' has another repository"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
