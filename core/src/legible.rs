//! Messages that a terminal shows as they are meant, whatever the names in them.

use std::fmt::{self, Write};

/// Writes `text` with control characters escaped, and with the accents and vowel signs that `{:?}`
/// escapes put back, since names in many scripts cannot be read without them.
pub(crate) fn write(f: &mut fmt::Formatter<'_>, mut text: &str) -> fmt::Result {
    while let Some(first) = text.chars().next() {
        let length = if text.starts_with(r"\\") {
            f.write_str(r"\\")?;
            2
        } else if let Some((mark, length)) = escaped_mark(text) {
            f.write_char(mark)?;
            length
        } else if first.is_control() {
            write!(f, "{}", first.escape_debug())?;
            first.len_utf8()
        } else {
            f.write_char(first)?;
            first.len_utf8()
        };
        text = &text[length..];
    }
    Ok(())
}

/// The visible character whose `\u{…}` escape begins `text`, and the length of that escape.
fn escaped_mark(text: &str) -> Option<(char, usize)> {
    const MOST_DIGITS: usize = 6;
    let rest = text.strip_prefix(r"\u{")?;
    let digits = rest.bytes().take(MOST_DIGITS + 1).position(|byte| byte == b'}')?;
    let mark = char::from_u32(u32::from_str_radix(&rest[..digits], 16).ok()?)?;
    // After another character, `escape_debug` leaves alone whatever is printable.
    let is_visible = format!("a{mark}").escape_debug().count() == 2;
    is_visible.then_some((mark, r"\u{}".len() + digits))
}
