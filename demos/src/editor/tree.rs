//! RON as a tree that knows where each of its parts stands in the text.

use std::{iter::Peekable, ops::Range};

use pbd2d::{Error, Result, glam::DVec2, limits};
use pbd2d_core::tokens::{Kind, Token, Tokens};

use super::encoding::{as_loaded, body_of};

/// A value, with the name or key before it. All places are bytes of the text.
#[derive(Clone, Default)]
pub struct Node {
    /// Where its key begins, or else its value.
    pub start: usize,
    /// Without quotes.
    pub key: Option<(String, Range<usize>)>,
    /// The whole value, with any `Some(…)` around it. The fields below look through that.
    pub span: Range<usize>,
    /// The name before its brackets, or all of a value that has none.
    pub head: Range<usize>,
    /// The opening one and the closing one.
    pub brackets: Option<[usize; 2]>,
    pub items: Vec<Node>,
    pub comma: Option<usize>,
}

/// One step into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// In `(name: value)`.
    Field(String),
    /// In `{"key": value}`.
    Key(String),
    Index(usize),
    /// In a list, the item with this name that has so many namesakes before it.
    Call(String, usize),
}

/// The way from the outermost value to a part of it, which need not be written yet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub(super) Vec<Step>);

impl Path {
    /// That of a field of the scene itself.
    pub fn to(field: &str) -> Self {
        Self::default().field(field)
    }

    pub fn field(&self, name: &str) -> Self {
        self.then(Step::Field(name.to_owned()))
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    pub fn call(&self, name: &str, namesakes: usize) -> Self {
        self.then(Step::Call(name.to_owned(), namesakes))
    }

    pub(super) fn then(&self, step: Step) -> Self {
        Self([&self.0[..], &[step]].concat())
    }

    pub(super) fn join(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0].concat())
    }

    pub(super) fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }
}

/// A node and its text.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) source: &'a str,
    pub(super) node: &'a Node,
}

impl<'a> Value<'a> {
    /// As it is written, with the comments inside it.
    pub fn raw(self) -> &'a str {
        &self.source[self.node.span.clone()]
    }

    /// The name of a call, or all of a value without brackets.
    pub fn name(self) -> &'a str {
        &self.source[self.node.head.clone()]
    }

    pub fn key(self) -> Option<&'a str> {
        self.node.key.as_ref().map(|(key, _)| key.as_str())
    }

    /// Its opening bracket.
    pub fn bracket(self) -> Option<char> {
        self.node.brackets.map(|[open, _]| self.source.as_bytes()[open].into())
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.node.items.iter().map(move |node| Self { node, ..self })
    }

    /// A field of a call, or an entry of a map.
    pub fn get(self, key: &str) -> Option<Self> {
        self.items().find(|item| item.key() == Some(key))
    }

    pub fn step(self, step: &Step) -> Option<Self> {
        match step {
            Step::Field(key) | Step::Key(key) => self.get(key),
            Step::Index(index) => self.items().nth(*index),
            Step::Call(name, nth) => self.items().filter(|item| item.name() == name).nth(*nth),
        }
    }

    pub fn at(self, path: &Path) -> Option<Self> {
        path.0.iter().try_fold(self, Self::step)
    }

    /// Each item, with the step that leads to it.
    pub fn steps(self) -> impl Iterator<Item = (Step, Self)> {
        self.items().enumerate().map(move |(index, item)| match (item.key(), self.bracket()) {
            (Some(key), Some('{')) => (Step::Key(key.to_owned()), item),
            (Some(key), _) => (Step::Field(key.to_owned()), item),
            (None, _) => (Step::Index(index), item),
        })
    }

    pub fn string(self) -> Option<String> {
        unquote(self.name())
    }

    pub fn number(self) -> Option<f64> {
        self.bracket().is_none().then(|| ron::from_str(self.name()).ok())?
    }

    pub fn pair(self) -> Option<DVec2> {
        let is_pair = self.bracket() == Some('(') && self.items().all(|item| item.key().is_none());
        match Vec::from_iter(self.items().take(3))[..] {
            [x, y] if is_pair => Some(DVec2::new(x.number()?, y.number()?)),
            _ => None,
        }
    }

    /// What stands before its items and after them.
    pub(super) fn ends(self) -> Option<(String, &'a str)> {
        let [open, close] = self.node.brackets?;
        Some((format!("{}{}", self.name(), &self.source[open..=open]), &self.source[close..=close]))
    }

    /// Its key as it is written, with a colon, or nothing.
    pub(super) fn label(self) -> String {
        let written = self.node.key.as_ref().map(|(_, key)| &self.source[key.clone()]);
        written.map(|key| format!("{key}: ")).unwrap_or_default()
    }

    /// On one line, and without comments.
    pub fn compact(self) -> String {
        let Some((open, close)) = self.ends() else {
            let is_broken = |_: &String| self.name().contains(['\n', '\r']);
            let string = self.string().filter(is_broken);
            return string.map_or_else(|| self.name().to_owned(), |text| super::quote(&text));
        };
        let items = Vec::from_iter(self.items().map(|item| item.label() + &item.compact()));
        format!("{open}{}{close}", items.join(", "))
    }

    /// The comments inside it.
    pub(super) fn comments(self) -> Vec<&'a str> {
        let (raw, mut end) = (self.raw(), 0);
        let plain = raw.replace('\r', "\n");
        let gaps = Tokens::new(&plain, 0..plain.len()).map(|token| {
            raw[std::mem::replace(&mut end, token.end)..token.start].trim_end_matches("r#").trim()
        });
        gaps.filter(|gap| gap.contains('/')).collect()
    }
}

fn unquote(written: &str) -> Option<String> {
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if plain.is_ascii() && !plain.contains(['\\', '\r']) => Some(plain.to_owned()),
        _ if written.ends_with(['"', '#']) => ron::from_str(&as_loaded(written)).ok(),
        _ => None,
    }
}

/// Reads text that holds one value.
pub fn parse(source: &str) -> Result<Node> {
    // Of the same length, so that places in it are places in the source.
    let plain = source.replace('\r', "\n");
    let mut parser = Parser { source, tokens: Tokens::new(&plain, body_of(source)).peekable() };
    while parser.tokens.next_if(|token| &source[token.start..token.end] == "#!").is_some() {
        parser.tokens.find(|token| token.kind == Kind::Close(b']'));
    }
    let root = parser.value(0)?;
    match parser.tokens.next() {
        None => Ok(root),
        Some(_) => Err(Error::input("expected one value")),
    }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Peekable<Tokens<'a>>,
}

impl Parser<'_> {
    fn take(&mut self, is_wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        self.tokens.next_if(|token| is_wanted(token.kind))
    }

    fn value(&mut self, depth: usize) -> Result<Node> {
        let missing = || Error::input("a value, a bracket or a quote is missing");
        let first = self.tokens.peek().ok_or_else(missing)?.start;
        let mut node = Node { head: first..first, ..Node::default() };
        while let Some(word) = self.take(|kind| matches!(kind, Kind::Word | Kind::String)) {
            node.head.end = word.end;
        }
        let mut end = node.head.end;
        if let Some(open) = self.take(|kind| matches!(kind, Kind::Open(_))) {
            if depth == limits::NESTING {
                return Err(Error::input("brackets nest too deep"));
            }
            let close = loop {
                if let Some(close) = self.take(|kind| matches!(kind, Kind::Close(_))) {
                    break close;
                }
                if node.items.last().is_some_and(|last| last.comma.is_none()) {
                    return Err(Error::input("a comma or a bracket is missing"));
                }
                node.items.push(self.item(depth + 1)?);
            };
            (node.brackets, end) = (Some([open.start, close.start]), close.end);
        }
        if end == first {
            return Err(missing());
        }
        if &self.source[node.head.clone()] == "Some" && node.items.len() == 1 {
            node = node.items.remove(0);
        }
        // The tokens leave out the prefix of a raw name.
        let start = if self.source[..first].ends_with("r#") { first - 2 } else { first };
        Ok(Node { start, span: start..end, key: None, comma: None, ..node })
    }

    fn item(&mut self, depth: usize) -> Result<Node> {
        let mut node = self.value(depth)?;
        if self.take(|kind| kind == Kind::Colon).is_some() {
            let written = &self.source[node.head.clone()];
            let key = unquote(written).unwrap_or_else(|| written.to_owned());
            node = Node { start: node.start, key: Some((key, node.span)), ..self.value(depth)? };
        }
        node.comma = self.take(|kind| kind == Kind::Comma).map(|comma| comma.start);
        Ok(node)
    }
}
