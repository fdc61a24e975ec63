//! Just enough of RON's grammar to find brackets and commas outside strings and comments.

use std::ops::Range;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `(`, `[` or `{`.
    Open(u8),
    /// `)`, `]` or `}`.
    Close(u8),
    /// `,`.
    Comma,
    /// `:`.
    Colon,
    /// A string with its quotes, raw or not.
    String,
    /// A name, a number or anything else that runs up to the next delimiter.
    Word,
    /// A string or a block comment that the text ends inside.
    Unclosed,
}

/// A stretch of text that means one thing.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

/// The tokens in a range of text, without blanks and comments.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    /// Those in a `range` of bytes. Only `\n` ends a line.
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { text: &text.as_bytes()[..range.end], at: range.start }
    }

    /// Moves past the partner of the bracket just read, whose end may be `known`, and returns that.
    pub fn close_bracket(&mut self, known: Option<usize>) -> usize {
        self.at = known.unwrap_or(self.at);
        let mut depth = usize::from(known.is_none());
        while depth > 0
            && let Some(token) = self.next()
        {
            depth += usize::from(matches!(token.kind, Kind::Open(_)));
            depth -= usize::from(matches!(token.kind, Kind::Close(_)));
        }
        self.at
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn skip_while(&mut self, wanted: impl Fn(&[u8]) -> bool) {
        while self.at < self.text.len() && wanted(self.rest()) {
            self.at += 1;
        }
    }

    /// Block comments nest. Returns whether this one ends.
    fn skip_block_comment(&mut self) -> bool {
        let mut depth = 0_usize;
        loop {
            self.skip_while(|rest| !matches!(rest, [b'/', b'*', ..] | [b'*', b'/', ..]));
            match self.rest() {
                [] => return false,
                [b'/', ..] => depth += 1,
                _ => depth -= 1,
            }
            self.at += 2;
            if depth == 0 {
                return true;
            }
        }
    }

    fn string(&mut self) -> Kind {
        self.at += 1;
        loop {
            self.skip_while(|rest| !matches!(rest[0], b'"' | b'\\'));
            match self.rest() {
                [b'"', ..] => break,
                [_, _, ..] => self.at += 2,
                _ => return Kind::Unclosed,
            }
        }
        self.at += 1;
        Kind::String
    }

    /// A word, or a raw string such as `r#"…"#`, which begins like one.
    fn word(&mut self) -> Kind {
        let start = self.at;
        self.skip_while(|rest| match rest[0] {
            b'/' => !matches!(rest, [_, b'/' | b'*', ..]),
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"' => false,
            _ => blank(rest) == 0,
        });
        let ([b'r', hashes @ ..], [b'"', ..]) = (&self.text[start..self.at], self.rest()) else {
            return Kind::Word;
        };
        if hashes.iter().any(|byte| *byte != b'#') {
            return Kind::Word;
        }
        self.at += 1;
        self.skip_while(|rest| rest[0] != b'"' || !rest[1..].starts_with(hashes));
        if self.rest().is_empty() {
            return Kind::Unclosed;
        }
        self.at += 1 + hashes.len();
        Kind::String
    }

    fn punctuation(&mut self, kind: Kind) -> Kind {
        self.at += 1;
        kind
    }
}

/// The bytes of the blank that `text` begins with, or 0.
fn blank(text: &[u8]) -> usize {
    match text {
        [b'\t'..=b'\r' | b' ', ..] => 1,
        // U+0085, and then U+200E, U+200F, U+2028 and U+2029.
        [0xc2, 0x85, ..] => 2,
        [0xe2, 0x80, 0x8e | 0x8f | 0xa8 | 0xa9, ..] => 3,
        _ => 0,
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            while let length @ 1.. = blank(self.rest()) {
                self.at += length;
            }
            // The raw name `r#size` is `size`.
            if matches!(self.rest(), [b'r', b'#', next, ..] if !matches!(next, b'#' | b'"')) {
                self.at += 2;
            }
            let start = self.at;
            let kind = match *self.rest() {
                [] => return None,
                [b'/', b'/', ..] => {
                    self.skip_while(|rest| rest[0] != b'\n');
                    continue;
                }
                [b'/', b'*', ..] if self.skip_block_comment() => continue,
                [b'/', b'*', ..] => Kind::Unclosed,
                [bracket @ (b'(' | b'[' | b'{'), ..] => self.punctuation(Kind::Open(bracket)),
                [bracket @ (b')' | b']' | b'}'), ..] => self.punctuation(Kind::Close(bracket)),
                [b',', ..] => self.punctuation(Kind::Comma),
                [b':', ..] => self.punctuation(Kind::Colon),
                [b'"', ..] => self.string(),
                _ => self.word(),
            };
            if kind == Kind::Unclosed {
                self.at = self.text.len();
            }
            return Some(Token { kind, start, end: self.at });
        }
    }
}
