//! Keeping other people's text harmless.

/// Someone else's text, with nothing in it that a terminal would obey.
pub fn sanitize(text: &str) -> String {
    text.replace(char::is_control, " ")
}
