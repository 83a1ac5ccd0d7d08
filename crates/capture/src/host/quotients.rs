//! Finding code that works only where `/` rounds whole numbers down, as Python 2's does.

use std::collections::HashSet;

use super::tokens::{Line, is_word, nesting};

/// Calls that take whole numbers only.
const COUNTING_CALLS: [&str; 3] = ["range", "hasWall", "hasFood"];

/// Whether a quotient, or a variable that holds one, is given to `range` or is an index of a grid.
pub(super) fn are_used_as_integers(lines: &[Line]) -> bool {
    let mut holders = HashSet::new();
    // An attribute may be set below the method that uses it, so the first pass only collects.
    for is_second_pass in [false, true] {
        for Line { tokens, .. } in lines {
            if is_second_pass && integer_places(tokens).any(|it| is_quotient(it, &holders)) {
                return true;
            }
            let (variable, value) = match &tokens[..] {
                ["def", ..] => {
                    holders.retain(|&(is_attribute, _)| is_attribute);
                    continue;
                }
                [name, "=", value @ ..] => ((false, *name), value),
                ["self", ".", name, "=", value @ ..] => ((true, *name), value),
                _ => continue,
            };
            if is_quotient(value, &holders) {
                holders.insert(variable);
            } else {
                holders.remove(&variable);
            }
        }
    }
    false
}

/// The contents of each pair of brackets that must hold whole numbers.
fn integer_places<'a>(tokens: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    (1..tokens.len()).filter(|&open| nesting(tokens[open]) > 0).filter_map(|open| {
        let close = open + group_length(&tokens[open..]) - 1;
        let inside = tokens.get(open + 1..close)?;
        // A single index may be a dictionary's key, which can be a fraction.
        let is_grid = tokens[open] == "["
            && tokens.get(close + 1) == Some(&"[")
            && !inside.contains(&",")
            && tokens[open - 1].to_lowercase().contains("wall");
        (is_grid || COUNTING_CALLS.contains(&tokens[open - 1])).then_some(inside)
    })
}

/// The tokens from an opening bracket to its closing one.
fn group_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |token: &&str| {
        depth += nesting(token);
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// Whether Python 3 gives a fraction for it. `holders` says which variables are attributes.
fn is_quotient(expression: &[&str], holders: &HashSet<(bool, &str)>) -> bool {
    let mut at = 0;
    while let Some(&token) = expression.get(at) {
        let before = at.checked_sub(1).map_or("", |it| expression[it]);
        // Nothing is known of what a call returns, or a list holds.
        if nesting(token) > 0 && (token != "(" || is_word(before) || nesting(before) < 0) {
            at += group_length(&expression[at..]);
            continue;
        }
        if token == "/" || holders.contains(&(before == ".", token)) {
            return true;
        }
        at += 1;
    }
    false
}
