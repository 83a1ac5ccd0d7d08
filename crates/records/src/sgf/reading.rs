//! Reading SGF.

use tetrarch_core::{Error, Result, Side, quoted};

use super::properties::{GLYPH, MARKS, REASONS, SECONDS, TAG, side_of};
use super::setup;
use crate::draft::{Draft, ReadError, Token, fill};
use crate::movetext::number;
use crate::replayer::{MAX_VARIATION_DEPTH, too_deep};
use crate::tree::{PropertyTree, TreeItem};
use crate::{EndReason, FileResult, Format, Recorded};

fn read_result<G: Recorded>(text: &str) -> Option<FileResult> {
    if ["0", "draw", "jigo"].contains(&text.trim().to_lowercase().as_str()) {
        return Some(FileResult::new(None, EndReason::Stated));
    }
    let (colour, how) = text.split_once('+')?;
    let reason = REASONS.iter().find(|(_, word)| how.trim().to_uppercase().starts_with(&word[..1]));
    let is_possible =
        |margin: &f64| G::POINTS.is_some_and(|points| (1.0..=points.into()).contains(margin));
    Some(FileResult {
        winner: Some(side_of(colour)?),
        margin: how.trim().parse().ok().filter(is_possible).map(|margin| margin as u32),
        manner: reason.map_or(EndReason::Stated, |it| it.0),
    })
}

struct SgfReader<'t> {
    tree: &'t PropertyTree,
    draft: Draft,
    /// Whether a move has been read.
    has_begun: bool,
}

pub(crate) fn read<G: Recorded>(tree: PropertyTree) -> Result<Draft, ReadError> {
    let game = tree.get("GM").map_or(G::SGF_GAME.to_string(), String::from);
    if !G::FORMATS.contains(&Format::Sgf) || game != G::SGF_GAME.to_string() {
        let cause = format!("is SGF of the game numbered {}, not of {}", quoted(&game), G::TITLE);
        return Err(Error::input(cause).into());
    }
    let draft = Draft { start: setup::read::<G>(&tree)?, ..Draft::new(Format::Sgf) };
    let mut reader = SgfReader { tree: &tree, draft, has_begun: false };
    reader.read_line::<G>(0, 0)?;
    Ok(reader.draft)
}

impl SgfReader<'_> {
    /// Follows the first subtree at each branching. The others are variations of the next move.
    fn read_line<G: Recorded>(&mut self, mut at: usize, depth: usize) -> Result<()> {
        if depth > MAX_VARIATION_DEPTH {
            return Err(too_deep());
        }
        let mut others = Vec::new();
        loop {
            match self.tree.items.get(at) {
                None | Some(TreeItem::Close) if depth == 0 || others.is_empty() => {
                    return self.read_variations::<G>(&mut others, Token::Continuation, depth);
                }
                None | Some(TreeItem::Close) => at = others.remove(0),
                Some(&TreeItem::Open(mut close)) => {
                    while let Some(&TreeItem::Open(next)) = self.tree.items.get(close + 1) {
                        others.push(close + 2);
                        close = next;
                    }
                    let after = self.tree.items[close + 1..]
                        .iter()
                        .find(|item| !matches!(item, TreeItem::Node));
                    if !matches!(after, None | Some(TreeItem::Close)) {
                        return Err(Error::input(
                            "a node follows variations; it belongs within the first of them",
                        ));
                    }
                    at += 1;
                }
                Some(first) => {
                    let is_root = at == 0;
                    at += usize::from(matches!(first, TreeItem::Node));
                    let tree = self.tree;
                    let mut node: Vec<_> = self.tree.items[at..]
                        .iter()
                        .map_while(|item| tree.property(item))
                        .collect();
                    at += node.len();
                    // What a node says is of its move, even if it comes first.
                    if let Some(index) = node
                        .iter()
                        .position(|(key, _)| matches!(*key, "B" | "W"))
                        .filter(|_| !is_root)
                    {
                        node[..=index].rotate_right(1);
                    }
                    for (key, value) in node {
                        if self.read_property::<G>(key, value, depth)? {
                            self.read_variations::<G>(&mut others, Token::Variation, depth)?;
                        }
                    }
                }
            }
        }
    }

    fn read_variations<G: Recorded>(
        &mut self,
        starts: &mut Vec<usize>,
        opening: Token,
        depth: usize,
    ) -> Result<()> {
        for at in starts.drain(..) {
            self.draft.tokens.push(opening.clone());
            self.read_line::<G>(at, depth + 1)?;
            self.draft.tokens.push(Token::End);
        }
        Ok(())
    }

    /// Returns whether it was a move, and not the resignation that stands in the place of one.
    fn read_move<G: Recorded>(&mut self, side: Side, text: &str, depth: usize) -> bool {
        let lower = text.trim().to_lowercase();
        if let Some(&(reason, word)) = REASONS
            .iter()
            .find(|(_, word)| lower.len() > 3 && lower.starts_with(&word.to_lowercase()))
        {
            if depth == 0 {
                self.draft.stated = Some(FileResult::new(Some(side.other()), reason));
            } else {
                self.draft.tokens.push(Token::Comment(word.to_owned()));
            }
            return false;
        }
        let name = match lower.as_bytes() {
            _ if G::parse_move(text).is_some() => text.to_owned(),
            b"" | b"tt" | b"@@@@" => "pass".to_owned(),
            &[column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
                format!("{}{}", char::from(column), row - b'a' + 1)
            }
            _ => text.to_owned(),
        };
        self.draft.tokens.push(Token::new_move(&name, Some(side)));
        self.has_begun = true;
        true
    }

    /// Returns whether it was a move.
    fn read_property<G: Recorded>(&mut self, key: &str, value: &str, depth: usize) -> Result<bool> {
        let is_of_move = self.has_begun || depth > 0;
        let emphasis = if value.trim() == "2" { "2" } else { "1" };
        let mark = (1..)
            .zip(MARKS)
            .find(|(_, mark)| mark.0 == key && (mark.1.is_empty() || mark.1 == emphasis));
        let token = match (key, mark, number(value)) {
            ("B", ..) => return Ok(self.read_move::<G>(Side::First, value, depth)),
            ("W", ..) => return Ok(self.read_move::<G>(Side::Second, value, depth)),
            ("C", ..) => Token::Comment(value.to_owned()),
            (_, Some((code, _)), _) => Token::Mark(code),
            (GLYPH, _, Some(code)) => Token::Mark(code as u8),
            ("V", _, Some(lead)) => Token::Lead(lead),
            (SECONDS, _, Some(seconds)) => Token::Seconds(seconds),
            ("AB" | "AW" | "AE", ..) if is_of_move && depth == 0 => {
                return Err(Error::input(format!("{key} changes the board after a move")));
            }
            ("AB" | "AW" | "AE", ..) if is_of_move => {
                Token::new_move(&format!("{key}[{value}]"), None)
            }
            // Among them are PB and PW, which Boardspace uses again for the clocks.
            _ if is_of_move && (key != "RE" || depth > 0) => {
                Token::Property(Box::new((key.to_owned(), value.to_owned())))
            }
            _ => {
                read_game_property::<G>(&mut self.draft, key, value);
                return Ok(false);
            }
        };
        self.draft.tokens.push(token);
        Ok(false)
    }
}

fn read_game_property<G: Recorded>(draft: &mut Draft, key: &str, value: &str) {
    let details = &mut draft.details;
    match key {
        "RE" => match read_result::<G>(value) {
            None => draft.keep(key, value),
            stated => draft.stated = stated,
        },
        "PB" => fill(&mut details.players[Side::First], value),
        "PW" => fill(&mut details.players[Side::Second], value),
        "BR" => draft.set_rating(Side::First, key, value),
        "WR" => draft.set_rating(Side::Second, key, value),
        "EV" => fill(&mut details.event, value),
        "PC" => fill(&mut details.site, value),
        "RO" => fill(&mut details.round, value),
        "GN" => fill(&mut details.title, value),
        "DT" => draft.set_date(key, value),
        "RU" if G::RULES.contains(&value.trim().to_lowercase().as_str()) => {
            draft.rules = Some(value.to_owned())
        }
        TAG => {
            let (name, value) = value.split_once(':').unwrap_or((TAG, value));
            draft.keep(name, value);
        }
        "GM" | "FF" | "CA" | "AP" | "VV" | "SZ" | "SU" | "AB" | "AW" | "AE" | "PL" => {}
        _ => draft.keep(key, value),
    }
}
