//! A stretch of RON text that holds one value.

use std::{collections::HashSet, ops::Range, sync::Arc};

use serde::de::{DeserializeOwned, DeserializeSeed};

use super::{
    Source, explain,
    tokens::{Kind, Token, Tokens},
};
use crate::{Error, Result, error::Selector, limits};

/// Reading through less than this is quicker than remembering where it ends.
const LONG_BRACKET_BYTES: usize = 4096;

/// One value in a file. Its brackets are known to be balanced.
#[derive(Clone)]
pub(crate) struct Node {
    source: Arc<Source>,
    range: Range<usize>,
}

/// A value between brackets, and the name or key before its colon if it has one.
pub(super) struct Item {
    pub key: Option<Node>,
    pub value: Node,
}

impl Node {
    /// The whole file, less any `#![enable(…)]` lines at its top.
    pub(super) fn root(mut source: Source) -> Result<Self> {
        let end = check_brackets(&mut source)?;
        unwrap_options(&mut source.text);
        let whole = Self { range: 0..source.text.len(), source: Arc::new(source) };
        let mut tokens = whole.tokens();
        loop {
            match tokens.next() {
                None => return Err(whole.error("the file is empty")),
                Some(token) if whole.token_at(token).text() == "#!" => {
                    tokens.find(|token| token.kind == Kind::Close(b']'));
                }
                Some(first) => return Ok(whole.slice(first.start..end)),
            }
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub(super) fn start(&self) -> usize {
        self.range.start
    }

    pub(super) fn tokens(&self) -> Tokens<'_> {
        Tokens::new(&self.source.text, self.range.clone())
    }

    fn slice(&self, range: Range<usize>) -> Self {
        Self { source: self.source.clone(), range }
    }

    pub(super) fn token_at(&self, token: Token) -> Self {
        self.slice(token.start..token.end)
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.source.error(self.range.start, cause)
    }

    /// Locates `error` at the part of this value that its path names.
    pub fn blame(&self, error: Error) -> Error {
        error.located(|path| self.find(path).location())
    }

    pub(super) fn location(&self) -> crate::Location {
        self.source.location(self.range.start)
    }

    /// Follows `path` as far as the text spells it out.
    pub(super) fn find(&self, path: &[Selector]) -> Self {
        let Some((selector, rest)) = path.split_first() else { return self.clone() };
        let bracket = self.tokens().find(|token| matches!(token.kind, Kind::Open(_)));
        let items = bracket.and_then(|bracket| self.items_after(bracket).ok()).unwrap_or_default();
        let found = items.iter().enumerate().find(|(index, item)| match (selector, &item.key) {
            (Selector::Index(wanted), _) => index == wanted,
            (Selector::Field(name), Some(key)) => key.text() == name,
            (Selector::Key(name), Some(key)) => key.parse::<String>().is_ok_and(|key| key == *name),
            _ => false,
        });
        found.map_or_else(|| self.clone(), |(_, item)| item.value.find(rest))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_seed(std::marker::PhantomData)
    }

    pub(super) fn parse_seed<'a, S: DeserializeSeed<'a>>(&'a self, seed: S) -> Result<S::Value> {
        let (mut seed, mut parsed) = (Some(seed), None);
        self.read(&mut |reader| {
            parsed = seed.take().map(|seed| seed.deserialize(reader)).transpose()?;
            Ok(())
        })?;
        Ok(parsed.expect("it has been read"))
    }

    /// Not generic, so that it is compiled once.
    fn read<'a>(
        &'a self,
        visit: &mut dyn FnMut(&mut ron::Deserializer<'a>) -> ron::Result<()>,
    ) -> Result<()> {
        let outcome = self.source.parsing(|| {
            let mut reader =
                ron::Deserializer::from_str_with_options(self.text(), &super::ron_options())?;
            visit(&mut reader).and_then(|()| reader.end()).map_err(|error| reader.span_error(error))
        });
        outcome.map_err(|error| explain::ron_error(self, &error))
    }

    /// The items of `[a, b]`.
    pub fn list(&self) -> Result<Vec<Node>> {
        let items = self.items_within(b'[', "expected a list in square brackets: [a, b]")?;
        let value = |item: Item| match item.key {
            Some(key) => Err(key.error("a list holds no names or keys; is a bracket missing?")),
            None => Ok(item.value),
        };
        items.into_iter().map(value).collect()
    }

    /// Refuses a list or map of more than `most` items, which are called `what`, without storing any.
    pub fn refuse_more(&self, most: u64, what: &str) -> Result<()> {
        if self.range.len() as u64 <= most {
            return Ok(());
        }
        let (mut tokens, mut commas) = (self.tokens(), 0);
        tokens.next();
        while let Some(token) = self.next_whole(&mut tokens) {
            if commas == most && !matches!(token.kind, Kind::Close(_)) {
                let cause = format!("this passes the limit of {most} {what}");
                return Err(self.token_at(token).error(cause));
            }
            commas += u64::from(token.kind == Kind::Comma);
        }
        Ok(())
    }

    /// The next token. An opening bracket takes in everything up to its partner.
    fn next_whole(&self, tokens: &mut Tokens<'_>) -> Option<Token> {
        let mut token = tokens.next()?;
        if matches!(token.kind, Kind::Open(_)) {
            token.end = tokens.close_bracket(self.source.long_brackets.get(&token.start).copied());
        }
        Some(token)
    }

    /// The name, its place and the value for each entry of `{ "name": value }`, in file order.
    pub fn entries(&self) -> Result<Vec<(String, Node, Node)>> {
        let items = self.items_within(b'{', "expected a map in braces: { \"name\": value }")?;
        let mut seen = HashSet::new();
        let entry = |Item { key, value }| {
            let key = key.ok_or_else(|| value.error("expected `\"name\": value`"))?;
            let name: String = key.parse()?;
            if !seen.insert(name.clone()) {
                return Err(key.error(format!("the name {name:?} is repeated")));
            }
            Ok((name, key, value))
        };
        items.into_iter().map(entry).collect()
    }

    fn items_within(&self, bracket: u8, otherwise: &str) -> Result<Vec<Item>> {
        match self.tokens().next() {
            Some(token) if token.kind == Kind::Open(bracket) => self.items_after(token),
            _ => Err(self.error(otherwise)),
        }
    }

    /// Splits what stands between `bracket` and its partner, which must end this value.
    pub(super) fn items_after(&self, bracket: Token) -> Result<Vec<Item>> {
        let mut tokens = Tokens::new(&self.source.text, bracket.end..self.range.end);
        let mut items = Vec::new();
        let mut key: Option<Node> = None;
        let mut value: Option<Range<usize>> = None;
        while let Some(token) = self.next_whole(&mut tokens) {
            match token.kind {
                Kind::Colon if key.is_none() && value.is_some() => {
                    key = value.take().map(|range| self.slice(range));
                }
                Kind::Comma | Kind::Close(_) => {
                    let closes = token.kind != Kind::Comma;
                    match (key.take(), value.take()) {
                        (key, Some(range)) => items.push(Item { key, value: self.slice(range) }),
                        (None, None) if closes => {}
                        _ => return Err(self.token_at(token).error("a value is missing here")),
                    }
                    if closes {
                        break;
                    }
                }
                _ => value.get_or_insert(token.start..token.end).end = token.end,
            }
        }
        match tokens.next() {
            Some(extra) => Err(explain::unexpected(&self.token_at(extra))),
            None => Ok(items),
        }
    }
}

/// Blanks the `Some(` and `)` around a value that has brackets of its own. Files write `Circle(radius: 1)` for a
/// variant that wraps a struct, and the extension that allows it would have `ron` take `Some`'s brackets for the value's.
fn unwrap_options(text: &mut String) {
    if !text.contains("Some") {
        return;
    }
    let wrapping = |name: Token, mut rest: Tokens<'_>| {
        let open = rest.next().filter(|token| token.kind == Kind::Open(b'('))?;
        rest.by_ref()
            .take(2)
            .find(|token| token.kind != Kind::Word)
            .filter(|token| token.kind == Kind::Open(b'('))?;
        rest.close_bracket(None);
        let after = rest.next()?;
        let close = if after.kind == Kind::Comma { rest.next()? } else { after };
        (close.kind == Kind::Close(b')')).then_some([name, open, after, close])
    };
    let (mut tokens, mut spare) = (Tokens::new(text, 0..text.len()), Vec::new());
    while let Some(name) = tokens.find(|token| &text[token.start..token.end] == "Some") {
        spare.extend(wrapping(name, tokens.clone()).into_iter().flatten());
    }
    for Token { start, end, .. } in spare {
        let start = if text[..start].ends_with("r#") { start - 2 } else { start };
        text.replace_range(start..end, &" ".repeat(end - start));
    }
}

/// Refuses unbalanced or too deep brackets, so that nothing later meets them. Returns where the last
/// token ends.
fn check_brackets(source: &mut Source) -> Result<usize> {
    let mut end = 0;
    let mut open: Vec<(u8, usize)> = Vec::new();
    // A missing quote turns the rest of the file inside out, so it is noticed far too late.
    let mut first_long_string = None;
    for token in Tokens::new(&source.text, 0..source.text.len()) {
        end = token.end;
        let fail = |cause: String| Err(source.error(token.start, cause));
        match token.kind {
            Kind::Open(_) if open.len() == limits::NESTING => {
                return fail(format!("brackets nest deeper than the limit of {}", limits::NESTING));
            }
            Kind::Open(b'[') if source.text[..token.start].ends_with('\u{1b}') => {
                return fail("this is a terminal's colour code; delete it".to_owned());
            }
            Kind::Open(bracket) => open.push((bracket, token.start)),
            Kind::Close(bracket) => match open.pop() {
                Some((opener, at)) if matches!(&[opener, bracket], b"()" | b"[]" | b"{}") => {
                    if token.end - at > LONG_BRACKET_BYTES {
                        source.long_brackets.insert(at, token.end);
                    }
                }
                Some((opener, at)) => {
                    let (opener, bracket) = (char::from(opener), char::from(bracket));
                    let line = source.location(at).line;
                    return fail(format!(
                        "`{bracket}` does not close the `{opener}` on line {line}"
                    ));
                }
                None => return fail(format!("`{}` closes nothing", char::from(bracket))),
            },
            Kind::String if source.text[token.start..token.end].contains('\n') => {
                first_long_string.get_or_insert(token.start);
            }
            Kind::Unclosed if source.text[token.start..].starts_with('/') => {
                return fail("this comment is never closed with `*/`".to_owned());
            }
            Kind::Unclosed => {
                let at = first_long_string.unwrap_or(token.start);
                let cause = if source.text[at..].contains("\\\"") {
                    format!("this string is never closed: {}", explain::BACKSLASH)
                } else {
                    "this string is never closed with `\"`".to_owned()
                };
                return Err(source.error(at, cause));
            }
            _ => {}
        }
    }
    match open.pop() {
        Some((bracket, at)) => {
            Err(source.error(at, format!("this `{}` is never closed", char::from(bracket))))
        }
        None => Ok(end),
    }
}
