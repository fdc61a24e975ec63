//! Turns syntax errors into a cause and a fix, by looking at the text around them.

use ron::{Error as Ron, error::SpannedError};

use super::{
    Node,
    tokens::{Kind, Token, Tokens},
};
use crate::Error;

pub(super) const BACKSLASH: &str =
    "a backslash starts an escape, so write a path with `/` or with doubled backslashes `\\\\`";
const DECIMAL_COMMA: &str = "this looks like a decimal comma; write a decimal point, as in 0.5";
const PLAIN_NUMBER: &str = "write a plain number, without a unit or arithmetic";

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
        Ron::InvalidEscape(_) => {
            let backslash = text.as_bytes()[..end].iter().rposition(|byte| *byte == b'\\');
            return node.source().error(node.start() + backslash.unwrap_or(start), BACKSLASH);
        }
        Ron::Message(_)
        | Ron::InvalidValueForType { .. }
        | Ron::IntegerOutOfBounds
        | Ron::UnexpectedChar(_) => token_start(node, |token| token.end == end).unwrap_or(start),
        Ron::NoSuchEnumVariant { .. } | Ron::NoSuchStructField { .. } => start,
        Ron::DuplicateStructField { .. } | Ron::ExpectedDifferentStructName { .. } => start,
        _ => end,
    };
    // `ron` stops wherever a word ceases to suit it, but people read whole words.
    let word = token_start(node, |token| token.start < at && at < token.end).unwrap_or(at);
    let explained = match slip(&error.code, &text[..at], &text[at..], &text[word..]) {
        Some(slip) => Error::input(slip),
        None => cause(&error.code, &text[word..]),
    };
    explained.located(|_| node.source().location(node.start() + word))
}

/// Where the first `wanted` token of `node` starts, with offsets counted from the node's start.
fn token_start(node: &Node, wanted: impl Fn(&Token) -> bool) -> Option<usize> {
    Some(Tokens::new(node.text(), 0..node.text().len()).find(wanted)?.start)
}

/// Recognises a common slip from the text on either side of the error, and from its word on.
fn slip(code: &Ron, before: &str, after: &str, word: &str) -> Option<&'static str> {
    let wants_name = matches!(code, Ron::ExpectedIdentifier | Ron::SuggestRawIdentifier(_));
    let too_long = matches!(code, Ron::ExpectedStructLikeEnd);
    let tuple = before.rsplit('(').next().unwrap_or(before);
    if (wants_name && splits_number(before, after)) || (too_long && has_split_number(tuple, after))
    {
        return Some(DECIMAL_COMMA);
    }
    let in_number = word.len() > after.len() && before.ends_with(|c: char| c.is_ascii_digit());
    let after_name = before.trim_end().ends_with(char::is_alphabetic);
    let wants_brackets = matches!(code, Ron::ExpectedStructLike | Ron::ExpectedNamedStructLike(_));
    let wants_end = matches!(code, Ron::TrailingCharacters | Ron::ExpectedComma);
    let is_plain_number = first_word(word).parse::<f64>().is_ok();
    Some(match (code, after.chars().next()) {
        (Ron::ExpectedDifferentStructName { expected: "DVec2", .. }, _) => {
            "a vector has no name: write (x, y)"
        }
        (_, Some('[' | '{')) if wants_brackets && after_name => "fields stand in round brackets",
        (_, Some('[')) if wants_brackets => {
            "a vector or pair stands in round brackets: write (x, y), not [x, y]"
        }
        (_, None | Some(',' | ')')) if wants_brackets && after_name => {
            "the name before this needs round brackets, even if they are empty"
        }
        (_, Some('(')) if wants_end && after_name => "write the name before this without brackets",
        _ if in_number && is_plain_number => {
            "expected a whole number, without a decimal point or an exponent"
        }
        (Ron::ExpectedFloat | Ron::ExpectedInteger, Some('"')) => "write the number without quotes",
        (Ron::ExpectedFloat, Some('x')) if after[1..].trim_start().starts_with(':') => {
            "a vector has no field names: write (x, y)"
        }
        (Ron::ExpectedIdentifier, Some('"')) => "write this name without quotes",
        (Ron::ExpectedAttribute, _) if u32::from_str_radix(first_word(after), 16).is_ok() => {
            "a colour stands in double quotes: \"#rrggbb\""
        }
        (_, Some(character)) if look_alike(character).is_some() => return look_alike(character),
        (Ron::UnexpectedChar(_), Some('0'..='9' | '-')) => PLAIN_NUMBER,
        _ if in_number => PLAIN_NUMBER,
        _ => return word.chars().next().and_then(look_alike),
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
        Ron::UnexpectedChar(_) => "a value",
        Ron::ExpectedMapColon => "a colon",
        Ron::ExpectedIdentifier | Ron::SuggestRawIdentifier(_) => {
            "a name (fields are always named)"
        }
        other => return Error::input(other.to_string()),
    };
    Error::input(format!("expected {expected}, found {}", excerpt(rest)))
}

/// The word, string or bracket that `text` begins with.
fn first_word(text: &str) -> &str {
    Tokens::new(text, 0..text.len()).next().map_or("", |token| &text[token.start..token.end])
}

fn excerpt(text: &str) -> String {
    const LONGEST: usize = 32;
    let word: String = first_word(text).chars().take(LONGEST).collect();
    if word.is_empty() { "nothing".to_owned() } else { format!("`{word}`") }
}

fn look_alike_or(node: &Node, otherwise: String) -> Error {
    let first = node.text().chars().next();
    node.error(first.and_then(look_alike).map_or(otherwise, str::to_owned))
}

/// Text where a value should have ended.
pub(super) fn unexpected(token: &Node) -> Error {
    let found = excerpt(token.text());
    let rest = Tokens::new(&token.source().text, token.start()..token.source().text.len());
    if rest.take(2).count() == 1 {
        return token.error(format!("unexpected {found} after the end of the file's value"));
    }
    look_alike_or(token, format!("unexpected {found}; is a comma missing?"))
}

pub(super) fn not_a_call(node: &Node) -> Error {
    let advice = match node.tokens().next().map(|token| token.kind) {
        Some(Kind::String) => "; write a name without quotes, and a path as File(\"path\")",
        Some(Kind::Open(b'{')) => "; this is RON, not JSON, and fields stand in round brackets",
        _ => "",
    };
    let found = excerpt(node.text());
    look_alike_or(node, format!("expected `Name(field: value)`, found {found}{advice}"))
}

/// A value that stands among fields without a name.
pub(super) fn unnamed_field(value: &Node) -> Error {
    if splits_number(&value.source().text[..value.start()], value.text()) {
        return value.error(DECIMAL_COMMA);
    }
    let before = value.source().text[..value.start()].trim_end().trim_end_matches(',');
    if before.ends_with(|c: char| c.is_ascii_digit()) && value.text().parse::<f64>().is_ok() {
        return value.error("a vector or pair stands in round brackets: write (x, y)");
    }
    value.error("fields are always named: write `field: value`, with a colon")
}
