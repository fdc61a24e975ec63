//! `Name(field: value, …)`: how a file spells a component, a system or an action.

use std::collections::HashSet;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer};

use super::{Node, explain, node::Item, tokens::Kind};
use crate::{Error, Params, Result, Value, error::Selector};

/// A name with named fields. Either the name or the brackets may be left out.
#[derive(Clone)]
pub(crate) struct Call {
    /// The name, or the opening bracket if there is none.
    head: Node,
    fields: Vec<(Node, Node)>,
}

impl Call {
    pub fn read(node: &Node) -> Result<Self> {
        let (head, items) = split(node)?;
        let mut seen = HashSet::new();
        let mut fields = Vec::with_capacity(items.len());
        for Item { key, value } in items {
            let key = key.ok_or_else(|| explain::unnamed_field(&value))?;
            if let Some(extra) = key.tokens().nth(1) {
                return Err(explain::unexpected(&key.token_at(extra)));
            }
            if key.text().starts_with('"') {
                return Err(key.error("write the name of a field without quotes"));
            }
            if !seen.insert(key.text().to_owned()) {
                return Err(key.error(format!("the field {:?} is repeated", key.text())));
            }
            fields.push((key, value));
        }
        Ok(Self { head, fields })
    }

    /// The path in `File("path")`, the one call whose argument has no name.
    pub fn file_path(node: &Node) -> Result<Option<Node>> {
        if node.tokens().next().is_none_or(|first| node.token_at(first).text() != "File") {
            return Ok(None);
        }
        match &split(node)?.1[..] {
            [Item { key: None, value }] => Ok(Some(value.clone())),
            _ => Err(node.error("expected File(\"path\")")),
        }
    }

    /// Empty for a bare `(field: value)`.
    pub fn name(&self) -> &str {
        self.head.text().trim_start_matches('(')
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.iter().any(|(key, _)| key.text() == field)
    }

    /// The length of its text.
    pub fn bytes(&self) -> u64 {
        let fields = self.fields.iter().map(|(key, value)| key.text().len() + value.text().len());
        (self.head.text().len() + fields.sum::<usize>()) as u64
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        self.head.error(cause)
    }

    /// Locates `error` at the value that its path names, or else at the call's name.
    pub fn blame(&self, error: Error) -> Error {
        error.located(|path| {
            let found = path.split_first().and_then(|(first, rest)| {
                let Selector::Field(name) = first else { return None };
                let (_, value) = self.fields.iter().find(|(key, _)| key.text() == name)?;
                Some(value.find(rest))
            });
            found.as_ref().unwrap_or(&self.head).location()
        })
    }

    /// As [`Call::blame`], for something that may have been put together in Rust.
    pub fn blame_if_known(origin: Option<&Self>, error: Error) -> Error {
        match origin {
            Some(call) => call.blame(error),
            None => error,
        }
    }

    pub fn take(&mut self, field: &str) -> Option<Node> {
        let index = self.fields.iter().position(|(key, _)| key.text() == field)?;
        Some(self.fields.remove(index).1)
    }

    pub fn take_required(&mut self, field: &str) -> Result<Node> {
        self.take(field).ok_or_else(|| self.missing(field))
    }

    pub fn missing(&self, field: &str) -> Error {
        self.error(format!("the field `{field}` is missing"))
    }

    /// Removes, parses and checks a field that may be left out.
    pub fn take_checked<T: Value + DeserializeOwned>(
        &mut self,
        field: &str,
        rule: impl FnOnce(&T) -> Result<()>,
    ) -> Result<Option<T>> {
        let Some(node) = self.take(field) else { return Ok(None) };
        let value: T = node.parse().map_err(|error| error.in_field(field))?;
        let checked = value.check().and_then(|()| rule(&value));
        checked.map_err(|error| node.blame(error).in_field(field))?;
        Ok(Some(value))
    }

    pub fn take_value<T: Value + DeserializeOwned>(&mut self, field: &str) -> Result<Option<T>> {
        self.take_checked(field, |_| Ok(()))
    }

    /// Refuses any field that is not among `known`.
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.fields.iter().find(|(key, _)| !known.contains(&key.text())) {
            Some((key, _)) => Err(key.blame(Error::unknown("field", key.text(), known.to_vec()))),
            None => Ok(()),
        }
    }

    /// The name of the first of its fields that is among `wanted`.
    pub fn key_among(&self, wanted: &[&str]) -> Option<&Node> {
        self.fields.iter().map(|(key, _)| key).find(|key| wanted.contains(&key.text()))
    }

    /// It as one line of RON, with `value` in the field `name`.
    pub(super) fn text_with(&self, name: &str, value: &str) -> String {
        let others = self.fields.iter().filter(|(key, _)| key.text() != name);
        let others = String::from_iter(
            others.map(|(key, value)| format!("{}: {}, ", key.text(), value.text())),
        );
        format!("{}({others}{name}: {value})", self.name())
    }

    /// The call with only those of its fields that are among `wanted`.
    pub fn select(&self, wanted: &[&str]) -> Self {
        let fields = self.fields.iter().filter(|(key, _)| wanted.contains(&key.text()));
        Self { head: self.head.clone(), fields: fields.cloned().collect() }
    }

    /// This call, with the fields that it leaves out taken from `base`.
    pub fn over(mut self, base: &Self) -> Self {
        let own: HashSet<_> = self.fields.iter().map(|(key, _)| key.text().to_owned()).collect();
        let inherited = base.fields.iter().filter(|(key, _)| !own.contains(key.text()));
        self.fields.extend(inherited.cloned());
        self
    }

    pub fn field(&self, name: &str) -> Option<&Node> {
        self.fields.iter().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// Reads and checks the parameters. `required` names the fields that have no default.
    pub fn parse<T: Params>(&self, required: &[&str]) -> Result<T> {
        let mut access = FieldAccess { fields: self.fields.iter(), current: None, failure: None };
        let parsed = T::deserialize(de::value::MapAccessDeserializer::new(&mut access));
        let params = parsed.map_err(|error| self.explain(access, error))?;
        self.admit(&params, required).map(|()| params)
    }

    // These two are not generic, so that they are compiled once.
    fn explain(&self, access: FieldAccess<'_>, error: ron::Error) -> Error {
        match (access.failure, access.current) {
            (Some(failure), _) => failure,
            (None, Some((key, _))) => key.blame(explain::cause(&error, key.text())),
            (None, None) => self.blame(explain::cause(&error, "")),
        }
    }

    fn admit(&self, params: &dyn Value, required: &[&str]) -> Result<()> {
        match required.iter().find(|field| !self.has(field)) {
            Some(field) => Err(self.missing(field)),
            None => params.check().map_err(|error| self.blame(error)),
        }
    }

    /// Refuses a file whose outermost call has the wrong name.
    pub fn expect_name(&self, name: &str) -> Result<()> {
        match self.name() {
            found if found.is_empty() || found == name => Ok(()),
            found => Err(self.error(format!("expected `{name}(…)`, found `{found}`"))),
        }
    }
}

fn split(node: &Node) -> Result<(Node, Vec<Item>)> {
    let mut tokens = node.tokens();
    let (first, second) = (tokens.next(), tokens.next());
    let named =
        |token| node.token_at(token).text().starts_with(|c: char| c.is_alphabetic() || c == '_');
    match (first, second) {
        (Some(open), _) if open.kind == Kind::Open(b'(') => {
            Ok((node.token_at(open), node.items_after(open)?))
        }
        (Some(name), None) if named(name) => Ok((node.token_at(name), Vec::new())),
        (Some(name), Some(next)) if named(name) => match next.kind {
            Kind::Open(b'(') => Ok((node.token_at(name), node.items_after(next)?)),
            Kind::Open(_) => Err(node.token_at(next).error("fields stand in round brackets")),
            _ => Err(explain::unexpected(&node.token_at(next))),
        },
        _ => Err(explain::not_a_call(node)),
    }
}

/// Feeds a call's fields to serde, each from its own place in the text.
struct FieldAccess<'a> {
    fields: std::slice::Iter<'a, (Node, Node)>,
    current: Option<&'a (Node, Node)>,
    /// Serde's error type has no room for a location, so the real error waits here.
    failure: Option<Error>,
}

impl<'a> de::MapAccess<'a> for FieldAccess<'a> {
    type Error = ron::Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> ron::Result<Option<K::Value>> {
        self.current = self.fields.next();
        self.current.map(|(key, _)| seed.deserialize(key.text().into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> ron::Result<V::Value> {
        let (key, value) = self.current.ok_or(ron::Error::ExpectedIdentifier)?;
        value.parse_seed(seed).map_err(|error| {
            self.failure = Some(error.in_field(key.text()));
            ron::Error::Eof
        })
    }
}
