//! What is known of a game under the names that people give it: in the columns of a table, and in
//! lines such as `Black: Ann`, which Othello Sensei writes.

use tetrarch_core::Side;

use crate::Recorded;
use crate::draft::{Draft, fill};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Moves,
    Start,
    Player(Side),
    Rating(Side),
    Event,
    Site,
    Round,
    Date,
    Title,
    Result,
}

impl Field {
    /// Whatever its letter case and punctuation.
    pub fn named<G: Recorded>(name: &str) -> Option<Self> {
        let name: String = name
            .chars()
            .filter(|mark| mark.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
        for side in Side::BOTH {
            let colour = G::SIDES[side.index()].name.to_lowercase();
            match name.strip_prefix(&colour).or(name.strip_suffix(&colour)) {
                Some("" | "player" | "name" | "playername") => return Some(Self::Player(side)),
                Some("elo" | "rating" | "playerrating") => return Some(Self::Rating(side)),
                _ => {}
            }
        }
        Some(match name.strip_prefix("game").filter(|rest| !rest.is_empty()).unwrap_or(&name) {
            "moves" | "movelist" | "movesequence" | "sequence" | "transcript" | "record"
            | "kifu" | "棋譜" => Self::Moves,
            "start" | "fen" | "startposition" => Self::Start,
            "event" | "tournament" | "tournamentname" => Self::Event,
            "site" | "place" => Self::Site,
            "round" => Self::Round,
            "date" | "year" => Self::Date,
            "title" | "name" | "opening" => Self::Title,
            "result" | "score" => Self::Result,
            _ => return None,
        })
    }

    /// Enters a value. The moves are for the caller to read.
    pub fn set<G: Recorded>(self, draft: &mut Draft, key: &str, value: &str) {
        let details = &mut draft.details;
        match self {
            Self::Moves => {}
            Self::Start if G::parse_position(value).is_ok() => draft.start = Some(value.to_owned()),
            Self::Start => draft.keep(key, value),
            Self::Player(side) => fill(&mut details.players[side], value),
            Self::Rating(side) => fill(&mut details.ratings[side], value),
            Self::Event => fill(&mut details.event, value),
            Self::Site => fill(&mut details.site, value),
            Self::Round => fill(&mut details.round, value),
            Self::Title => fill(&mut details.title, value),
            Self::Date => draft.set_date(key, value),
            Self::Result => {
                draft.set_result::<G>(value.trim());
                if draft.stated.is_none() && value.trim() != "*" {
                    draft.keep(key, value);
                }
            }
        }
    }
}

/// The field, key and value of a line such as `Black: Ann`.
pub(crate) fn parse<G: Recorded>(line: &str) -> Option<(Field, &str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let field = Field::named::<G>(key).filter(|field| *field != Field::Moves)?;
    (crate::movetext::count_squares(&format!("{value} ")) < 3).then_some((
        field,
        key.trim(),
        value.trim(),
    ))
}
