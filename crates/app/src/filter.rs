//! Choosing games by their players, event and year.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use tetrarch_core::{BySide, Details, Error, Result, Side, quoted};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_NAME_CHARS: usize = 200;
const NEAREST_NAMES: usize = 5;
const LISTED_NAMES: usize = 12;

/// Which games are wanted, as a user has said it.
#[derive(Debug, Clone, Default)]
pub struct GameFilter {
    /// One player's name, or a part of it.
    pub player: Option<String>,
    /// The side that this player had. With no player, it only says whose moves count.
    pub side: Option<Side>,
    /// A part of the names of any number of events.
    pub event: Option<String>,
    /// When they were played. A game with no date was played in no year.
    pub years: Option<Years>,
}

/// Such as `2021`, `2015-2021` or `2015-`.
#[derive(Debug, Clone)]
pub struct Years(RangeInclusive<u16>);

/// A filter whose names have been found among those of some games.
#[derive(Debug, Clone, Default)]
pub struct GameSelection {
    /// The normal form, and the name as the games have it.
    player: Option<(String, String)>,
    side: Option<Side>,
    /// In normal form, and in order.
    events: Option<Vec<String>>,
    years: Option<Years>,
}

/// The year with which a date begins.
pub(crate) fn year_of(date: &str) -> Option<u16> {
    let digits = date.split(|mark: char| !mark.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|_| digits.len() == 4)
}

impl FromStr for Years {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let dashed = text.replace("..", "-").replace('–', "-");
        let (first, last) = dashed.split_once('-').unwrap_or((&dashed, &dashed));
        let year = |text: &str, open| match text.trim() {
            "" => Some(open),
            text => year_of(text).filter(|_| text.len() == 4),
        };
        match (year(first, 0), year(last, u16::MAX)) {
            (Some(first), Some(last)) if first <= last && (first, last) != (0, u16::MAX) => {
                Ok(Self(first..=last))
            }
            _ => Err(Error::input(format!(
                "expected a year such as 2021, or years such as 2015-2021, not {}",
                quoted(text)
            ))),
        }
    }
}

/// A name without case, accents or punctuation. A person's is also without the order of its words.
pub(crate) fn normal_form(name: &str) -> String {
    let letters = name.nfd().take(MAX_NAME_CHARS).filter(|&letter| !is_combining_mark(letter));
    let plain = String::from_iter(letters).to_lowercase();
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if !plain.contains(|letter: char| letter.is_ascii_digit() || letter == '/') {
        words.sort_unstable();
    }
    if words.is_empty() {
        plain.replace(char::is_control, " ").trim().into()
    } else {
        words.join(" ")
    }
}

/// A name's normal form, and the name itself.
pub(crate) type Name<'a> = (&'a str, &'a str);

fn listed<'a>(names: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut names = Vec::from_iter(names.into_iter().take(most + 1).map(quoted));
    if names.len() > most {
        names[most] = "...".to_owned();
    }
    names.join(", ")
}

fn no_such_name(kind: &str, wanted: &str, names: &[Name]) -> Error {
    let normal = normal_form(wanted);
    let likeness = |name: &str| {
        let nearest = |word| {
            name.split(' ').map(|other| strsim::jaro_winkler(word, other)).fold(0.0, f64::max)
        };
        normal.split(' ').map(nearest).sum::<f64>()
    };
    let distinct = BTreeMap::from_iter(names.iter().copied().filter(|name| !name.0.is_empty()));
    let mut scored = Vec::from_iter(distinct.iter().map(|(form, name)| (likeness(form), *name)));
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    let help = match listed(scored.iter().take(NEAREST_NAMES).map(|it| it.1), NEAREST_NAMES) {
        nearest if nearest.is_empty() => format!("these games name no {kind}s"),
        nearest => format!("the nearest are {nearest}"),
    };
    Error::input(format!("no {kind} is called {}; {help}", quoted(wanted)))
}

/// The names that are `wanted`; or else those that have its words; or else, parts of words.
fn matching<'a>(
    kind: &str,
    wanted: &str,
    names: &[Name<'a>],
) -> Result<BTreeMap<&'a str, &'a str>> {
    let normal = normal_form(wanted);
    let words = Vec::from_iter(normal.split(' '));
    let has_parts = |name: &&Name| !normal.is_empty() && words.iter().all(|it| name.0.contains(it));
    let found = BTreeMap::from_iter(names.iter().filter(has_parts).copied());
    let rank = |form: &str| {
        (form == normal, words.iter().all(|word| form.split(' ').any(|own| own == *word)))
    };
    let best = found.keys().map(|form| rank(form)).max();
    let best = best.ok_or_else(|| no_such_name(kind, wanted, names))?;
    Ok(found.into_iter().filter(|(form, _)| rank(form) == best).collect())
}

impl GameFilter {
    /// Whether nothing is said.
    pub fn is_empty(&self) -> bool {
        !self.has_names() && self.years.is_none() && self.side.is_none()
    }

    pub(crate) fn has_names(&self) -> bool {
        self.player.is_some() || self.event.is_some()
    }

    /// Fails if a name fits nothing, or several players.
    pub(crate) fn select(&self, players: &[Name], events: &[Name]) -> Result<GameSelection> {
        let player = |wanted: &String| {
            let found = matching("player", wanted, players)?;
            match Vec::from_iter(&found)[..] {
                [(&form, &name)] => Ok((form.to_owned(), name.to_owned())),
                _ => Err(Error::input(format!(
                    "{} fits {} players, so give more of the name: {}",
                    quoted(wanted),
                    found.len(),
                    listed(found.values().copied(), LISTED_NAMES)
                ))),
            }
        };
        let event = |wanted: &String| {
            Ok(matching("event", wanted, events)?.into_keys().map(String::from).collect())
        };
        Ok(GameSelection {
            player: self.player.as_ref().map(player).transpose()?,
            side: self.side,
            events: self.event.as_ref().map(event).transpose()?,
            years: self.years.clone(),
        })
    }
}

impl GameSelection {
    /// The player's whole name.
    pub fn player(&self) -> Option<&str> {
        self.player.as_ref().map(|(_, name)| name.as_str())
    }

    fn has_side(&self, side: Side, player: &str) -> bool {
        self.side.is_none_or(|wanted| wanted == side)
            && self.player.as_ref().is_none_or(|(form, _)| form == player)
    }

    /// The sides that the player had in a game. With no player, both.
    pub fn sides(&self, details: &Details) -> Vec<Side> {
        let is_wanted = |&side: &Side| self.has_side(side, &normal_form(&details.players[side]));
        Side::BOTH.into_iter().filter(is_wanted).collect()
    }

    /// The names are in normal form.
    pub(crate) fn admits(&self, players: BySide<&str>, event: &str, year: Option<u16>) -> bool {
        let has_event =
            |events: &Vec<String>| events.binary_search_by(|it| (**it).cmp(event)).is_ok();
        self.years.as_ref().is_none_or(|years| year.is_some_and(|year| years.0.contains(&year)))
            && Side::BOTH.into_iter().any(|side| self.has_side(side, players[side]))
            && self.events.as_ref().is_none_or(has_event)
    }

    pub(crate) fn admits_details(&self, details: &Details) -> bool {
        let [first, second, event] =
            [&details.players[Side::First], &details.players[Side::Second], &details.event]
                .map(|name| normal_form(name));
        self.admits(BySide([&first, &second]), &event, year_of(&details.date))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn player(wanted: &str) -> Result<String> {
        let names = [
            "Hérisson Brun",
            "Herisson Gris",
            "Deux Herissons",
            "best",
            "best:level=1",
            "best:level=10",
        ];
        let forms = names.map(normal_form);
        let names = Vec::from_iter(forms.iter().map(String::as_str).zip(names));
        let filter = GameFilter { player: Some(wanted.into()), ..GameFilter::default() };
        Ok(filter.select(&names, &[])?.player().unwrap().to_owned())
    }

    #[test]
    fn a_name_is_found_as_people_type_it() {
        for (typed, name) in [
            ("brun herisson", "Hérisson Brun"),
            ("HERISSON, Gris", "Herisson Gris"),
            ("deu", "Deux Herissons"),
            ("best", "best"),
            ("level=1", "best:level=1"),
        ] {
            assert_eq!(player(typed).unwrap(), name);
        }
    }

    #[test]
    fn a_name_that_fits_nobody_or_several_gets_names() {
        let error = |wanted| player(wanted).unwrap_err().to_string();
        assert!(error("Herisson").ends_with("more of the name: 'Hérisson Brun', 'Herisson Gris'"));
        assert!(error("Girs Herisson").contains("the nearest are 'Herisson Gris', "));
        assert!(error(" ").contains("no player is called"));
    }

    #[test]
    fn years_are_one_or_a_range() {
        let years = |text: &str| text.parse().ok().map(|Years(range)| range);
        assert_eq!(years("2021"), Some(2021..=2021));
        assert_eq!(years("2015 .. 2021"), Some(2015..=2021));
        assert_eq!(years("2015-"), Some(2015..=u16::MAX));
        assert_eq!(["", "-", "21", "2021-2015", "2021-05"].map(years), [const { None }; 5]);
    }
}
