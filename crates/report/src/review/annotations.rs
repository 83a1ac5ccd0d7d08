//! A review's comments and lines in a record. They are labelled, so that the next review can tell them
//! from a person's. The page's `study/comments.js` uses the same label.

use tetrarch_core::{Annotation, Annotations, Variation};

const OPENING: &str = "[Review: ";
const CLOSING: char = ']';
/// It stands on a line's last move, which shows whether someone has carried the line on.
const END_OF_LINE: &str = "end of the better line";

fn labelled(text: &str) -> String {
    format!("{OPENING}{}{CLOSING}", text.replace('[', "(").replace(CLOSING, ")"))
}

pub(super) fn add_comment(annotation: &mut Annotation, text: &str) {
    if !annotation.comment.is_empty() {
        annotation.comment.push(' ');
    }
    annotation.comment += &labelled(text);
}

fn better_line(moves: &[String]) -> Variation {
    let mut line = Variation::new(moves.to_vec());
    add_comment(line.annotations.entry(moves.len()).or_default(), END_OF_LINE);
    line
}

/// Adds a better line, unless the record has it already.
pub(super) fn add_line(annotation: &mut Annotation, moves: &[String]) {
    if !moves.is_empty() && !annotation.variations.iter().any(|it| it.moves.starts_with(moves)) {
        annotation.variations.push(better_line(moves));
    }
}

fn remove_comments(comment: &mut String) {
    while let Some((before, rest)) = comment.split_once(OPENING)
        && let Some((_, after)) = rest.split_once(CLOSING)
    {
        *comment = format!("{}{after}", before.trim_end()).trim().to_owned();
    }
}

/// Removes a review's comments from the main line, and those of its lines that nobody has added to.
pub(super) fn remove_review(annotations: &mut Annotations) {
    for annotation in annotations.values_mut() {
        remove_comments(&mut annotation.comment);
        annotation.variations.retain(|line| *line != better_line(&line.moves));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(text: &str) -> Vec<String> {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_review_is_removed_and_what_a_person_wrote_stays() {
        let mut carried_on = better_line(&moves("f6 e6"));
        carried_on.moves.push("f4".to_owned());
        let own = Annotation {
            comment: "mine [sic]".to_owned(),
            variations: vec![Variation::new(moves("f4 e3")), carried_on],
            ..Annotation::default()
        };
        let mut reviewed = own.clone();
        add_comment(&mut reviewed, "a [bot] lost");
        add_line(&mut reviewed, &moves("f4 c3"));
        add_line(&mut reviewed, &moves("f4 e3"));
        assert_eq!(reviewed.comment, "mine [sic] [Review: a (bot) lost]");
        assert_eq!(reviewed.variations.len(), 3);

        let mut annotations = Annotations::from([(2, reviewed)]);
        remove_review(&mut annotations);
        assert_eq!(annotations[&2], own);
    }
}
