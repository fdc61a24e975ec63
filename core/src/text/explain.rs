//! Turns syntax errors into a cause and a fix, by looking at the text around them.

use ron::{Error as Ron, error::SpannedError};

use super::Node;
use crate::Error;

pub(super) const BACKSLASH: &str =
    "a backslash starts an escape, so write a path with `/` or with doubled backslashes `\\\\`";
const DECIMAL_COMMA: &str = "this looks like a decimal comma; write a decimal point, as in 0.5";

/// Explains an error that `ron` met inside `node`.
pub(super) fn ron_error(node: &Node, error: &SpannedError) -> Error {
    let text = node.text();
    let offset = |at: ron::error::Position| {
        let line: usize = text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
        line + text[line..].chars().take(at.col - 1).map(char::len_utf8).sum::<usize>()
    };
    let (start, end) = (offset(error.span.start), offset(error.span.end));
    // Syntax errors stop before the text at fault; errors of meaning come just after it.
    let at = match error.code {
        Ron::Message(_) | Ron::InvalidValueForType { .. } | Ron::IntegerOutOfBounds => {
            token_ending_at(node, end).unwrap_or(start)
        }
        Ron::NoSuchEnumVariant { .. } | Ron::NoSuchStructField { .. } => start,
        Ron::DuplicateStructField { .. } | Ron::ExpectedDifferentStructName { .. } => start,
        _ => end,
    };
    let explained = match slip(&error.code, &text[..at], &text[at..]) {
        Some(slip) => Error::input(slip),
        None => cause(&error.code, &text[at..]),
    };
    explained.located(|_| node.source().location(node.start() + at))
}

fn token_ending_at(node: &Node, end: usize) -> Option<usize> {
    let token = node.tokens().find(|token| token.end == node.start() + end)?;
    Some(token.start - node.start())
}

/// Recognises a common slip from the text on either side of the error.
fn slip(code: &Ron, before: &str, after: &str) -> Option<&'static str> {
    let wants_name = matches!(code, Ron::ExpectedIdentifier | Ron::SuggestRawIdentifier(_));
    let too_long = matches!(code, Ron::ExpectedStructLikeEnd);
    let tuple = before.rsplit('(').next().unwrap_or(before);
    let in_number = before.ends_with(|c: char| c.is_ascii_digit());
    if (wants_name && splits_number(before, after)) || (too_long && has_split_number(tuple, after))
    {
        return Some(DECIMAL_COMMA);
    }
    Some(match (code, after.chars().next()) {
        (Ron::InvalidEscape(_), _) => BACKSLASH,
        (Ron::ExpectedStructLike | Ron::ExpectedNamedStructLike(_), Some('[')) => {
            "a vector or pair stands in round brackets: write (x, y), not [x, y]"
        }
        (Ron::TrailingCharacters | Ron::ExpectedComma, Some('.')) if in_number => {
            "expected a whole number, without a decimal point"
        }
        (Ron::ExpectedFloat | Ron::ExpectedInteger, Some('"')) => "write the number without quotes",
        (Ron::ExpectedFloat, Some('x')) if after[1..].trim_start().starts_with(':') => {
            "a vector has no field names: write (x, y)"
        }
        (Ron::ExpectedIdentifier, Some('"')) => "write this name without quotes",
        (_, Some(character)) => return look_alike(character),
        _ => return None,
    })
}

/// Explains a character that word processors or other languages put in place of RON's.
fn look_alike(character: char) -> Option<&'static str> {
    Some(match character {
        '“' | '”' | '„' | '‘' | '’' | '\'' => {
            "text stands in straight double quotes: \"text\""
        }
        '−' | '–' | '—' => "write a minus sign as the plain hyphen `-`",
        '\u{a0}' | '\u{202f}' | '\u{3000}' | '\u{200b}' | '\u{feff}' => {
            "this is an invisible or non-breaking space; write a plain one"
        }
        '=' => "write `field: value`, with a colon",
        ';' | '，' => "separate values with a plain comma",
        '#' => "a comment starts with `//`",
        _ => return None,
    })
}

fn splits_number(before: &str, after: &str) -> bool {
    let digit = |c: char| c.is_ascii_digit();
    before.strip_suffix(',').is_some_and(|before| before.ends_with(digit))
        && after.starts_with(digit)
}

fn has_split_number(before: &str, after: &str) -> bool {
    let tuple = format!("{before}{}", after.split(')').next().unwrap_or(after));
    let mut commas = tuple.match_indices(',');
    commas.any(|(comma, _)| splits_number(&tuple[..=comma], &tuple[comma + 1..]))
}

/// Words an error in the terms of a scene file. `rest` is the text from the error on.
pub(super) fn cause(code: &Ron, rest: &str) -> Error {
    let expected = match code {
        Ron::NoSuchEnumVariant { expected, found, .. } => {
            return Error::unknown("name", found, expected.iter().copied());
        }
        Ron::NoSuchStructField { expected, found, .. } => {
            return Error::unknown("field", found, expected.iter().copied());
        }
        Ron::Message(message) => return Error::input(message),
        Ron::MissingStructField { field, .. } => {
            return Error::input(format!("the field `{field}` is missing"));
        }
        Ron::DuplicateStructField { field, .. } => {
            return Error::input(format!("the field {field:?} is repeated"));
        }
        Ron::ExpectedDifferentLength { found, .. } => {
            return Error::input(format!("too few values in these brackets, found {found}"));
        }
        Ron::IntegerOutOfBounds => "a whole number that is not negative and within the limit",
        Ron::InvalidValueForType { expected, .. } if expected.contains("integer") => {
            "a whole number that is not negative and within the limit"
        }
        Ron::ExpectedInteger | Ron::InvalidIntegerDigit { .. } => "a whole number",
        Ron::ExpectedFloat => "a number",
        Ron::ExpectedBoolean => "`true` or `false`",
        Ron::ExpectedString => "text in double quotes",
        Ron::ExpectedArray => "a list in square brackets, [a, b]",
        Ron::ExpectedMap => "a map in braces, { \"name\": value }",
        Ron::ExpectedNamedStructLike("DVec2") => "a vector, (x, y)",
        Ron::ExpectedStructLike | Ron::ExpectedNamedStructLike(_) => "values in round brackets",
        Ron::ExpectedStructLikeEnd => "no more values in these brackets",
        Ron::ExpectedComma | Ron::TrailingCharacters => "a comma",
        Ron::ExpectedMapColon => "a colon",
        Ron::ExpectedIdentifier | Ron::SuggestRawIdentifier(_) => {
            "a name (fields are always named)"
        }
        other => return Error::input(other.to_string()),
    };
    Error::input(format!("expected {expected}, found {}", excerpt(rest)))
}

fn excerpt(text: &str) -> String {
    const LONGEST: usize = 24;
    let end = |c: char| c.is_whitespace() || c == ',';
    let word: String = text.trim_start().chars().take_while(|c| !end(*c)).take(LONGEST).collect();
    if word.is_empty() { "nothing".to_owned() } else { format!("{word:?}") }
}

fn look_alike_or(node: &Node, otherwise: String) -> Error {
    let first = node.text().chars().next();
    node.error(first.and_then(look_alike).map_or(otherwise, str::to_owned))
}

/// Text where a value should have ended.
pub(super) fn unexpected(token: &Node) -> Error {
    look_alike_or(token, format!("unexpected {}; is a comma missing?", excerpt(token.text())))
}

pub(super) fn not_a_call(node: &Node) -> Error {
    let found = excerpt(node.text());
    look_alike_or(node, format!("expected `Name(field: value)` without quotes, found {found}"))
}

/// A value that stands among fields without a name.
pub(super) fn unnamed_field(value: &Node) -> Error {
    if splits_number(&value.source().text[..value.start()], value.text()) {
        return value.error(DECIMAL_COMMA);
    }
    value.error("fields are always named: write `field: value`, with a colon")
}
