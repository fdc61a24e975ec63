//! Changing a part of RON text, in the style of what stands around it.

mod layout;
mod splices;

use std::{ops::Range, sync::Arc};

use pbd2d::{Error, Result, glam::DVec2};

use super::tree::{Node, Path, Value, parse};
use splices::Splice;

/// Text that holds one value.
#[derive(Clone)]
pub struct Text {
    source: Arc<str>,
    root: Arc<Node>,
}

pub fn quote(text: &str) -> String {
    format!("{text:?}")
}

/// Without the digits that rounding leaves.
pub fn number(value: f64) -> String {
    match format!("{value:.11e}").parse().unwrap_or(value) + 0.0 {
        value if value == 0.0 || (1e-3..1e9).contains(&value.abs()) => value.to_string(),
        value => format!("{value:e}"),
    }
}

pub fn pair(value: DVec2) -> String {
    format!("({}, {})", number(value.x), number(value.y))
}

impl Text {
    pub fn parse(source: impl Into<Arc<str>>) -> Result<Self> {
        let source = source.into();
        Ok(Self { root: Arc::new(parse(&source)?), source })
    }

    pub fn source(&self) -> &Arc<str> {
        &self.source
    }

    pub fn root(&self) -> Value<'_> {
        Value { source: &self.source, node: &self.root }
    }

    pub fn get(&self, path: &Path) -> Option<Value<'_>> {
        self.root().at(path)
    }

    /// The items at `path`, if anything is there.
    pub fn items(&self, path: &Path) -> impl Iterator<Item = Value<'_>> + use<'_> {
        self.get(path).into_iter().flat_map(Value::items)
    }

    fn expect(&self, path: &Path) -> Result<Value<'_>> {
        self.get(path).ok_or_else(|| Error::input("that is not written in this file"))
    }

    /// Puts `value` at `path`, and writes whatever is missing on the way. Comments within the old value stay.
    pub fn set(&mut self, path: &Path, value: &str) -> Result<()> {
        self.set_all(&[(path.clone(), value.to_owned())])
    }

    pub fn set_all(&mut self, changes: &[(Path, String)]) -> Result<()> {
        self.in_rounds(changes, |text, (path, value)| text.to_set(path, value))
    }

    /// Adds an item to the list at `path`, before the one that has this `index` or else at the end.
    pub fn insert(&mut self, path: &Path, index: usize, value: &str) -> Result<()> {
        if self.get(path).is_none() {
            self.set(path, "[]")?;
        }
        self.in_rounds(&[()], |text, ()| text.to_insert(path, index, "", value))
    }

    /// Takes out an item with its comma, and its line if that is left empty. The comments around it stay.
    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.remove_all(std::slice::from_ref(path))
    }

    /// None of the paths may change its meaning as the others go, as an index would.
    pub fn remove_all(&mut self, paths: &[Path]) -> Result<()> {
        self.in_rounds(paths, Self::to_remove)
    }

    /// Moves an item, with the comment at the end of its line, into a list. `to` and `index` are as they
    /// will be once it has been taken out.
    pub fn shift(&mut self, from: &Path, to: &Path, index: usize) -> Result<()> {
        let value = self.expect(from)?;
        let raw = value.raw().to_owned();
        let comment = self.rest_of_line(value.node).filter(|_| self.begins_line(value.node.start));
        let text = comment.clone().map_or("", |comment| &self.source[comment]).to_owned();
        comment.map_or(Ok(()), |comment| self.splice(comment, ""))?;
        self.remove(from)?;
        let index = index.min(self.items(to).count());
        self.insert(to, index, &raw)?;
        let node = self.expect(&to.index(index))?.node;
        match self.rest_of_line(node) {
            _ if text.trim().is_empty() => Ok(()),
            Some(rest) => self.splice(rest.end..rest.end, &text),
            None => {
                let line = [text.trim(), self.line_end(), self.indent_at(node.start)].concat();
                self.splice(node.start..node.start, &line)
            }
        }
    }

    /// An item as it is written, with the comments above it.
    pub fn passage(&self, path: &Path) -> Option<&str> {
        self.passage_range(path).map(|range| &self.source[range])
    }

    /// Makes an item what it is in `other`, with its layout and its comments, or takes it out if that has none.
    pub fn adopt(&mut self, path: &Path, other: &Self) -> Result<()> {
        match (self.passage_range(path), other.passage(path)) {
            (Some(own), Some(passage)) => self.splice(own, passage),
            // The comments above an item stay when it is taken out, so they are still here.
            (None, Some(_)) => self.set(path, other.expect(path)?.raw()),
            (Some(_), None) => self.remove(path),
            (None, None) => Ok(()),
        }
    }

    fn passage_range(&self, path: &Path) -> Option<Range<usize>> {
        let (node, outer) = (self.get(path)?.node, self.get(&path.parent())?.node);
        let commas = outer.items.iter().filter_map(|item| item.comma);
        let after =
            commas.take_while(|at| *at < node.start).last().unwrap_or(outer.brackets?[0]) + 1;
        let start = self.comment_after(after).map_or(after, |comment| comment.end);
        Some(node.span.end - self.source[start..node.span.end].trim_start().len()..node.span.end)
    }

    /// Gives an entry of a map another key.
    pub fn rename(&mut self, path: &Path, key: &str) -> Result<()> {
        let written = self.expect(path)?.node.key.clone();
        written.map_or(Ok(()), |(_, written)| self.splice(written, &quote(key)))
    }

    /// Takes out a list that holds nothing, not even a comment.
    pub fn remove_if_empty(&mut self, path: &Path) -> Result<()> {
        let is_empty = |list: Value<'_>| list.items().len() == 0 && list.comments().is_empty();
        if self.get(path).is_some_and(is_empty) { self.remove(path) } else { Ok(()) }
    }

    fn splice(&mut self, range: Range<usize>, text: &str) -> Result<()> {
        self.in_rounds(&[()], |_, ()| Ok(Splice::new(range.clone(), text.to_owned())))
    }

    /// Reading the text anew takes long, so each round makes all the splices that are not in each other's way.
    fn in_rounds<T>(
        &mut self,
        changes: &[T],
        next: impl Fn(&Self, &T) -> Result<Splice>,
    ) -> Result<()> {
        let mut waiting = Vec::from_iter(changes);
        while !waiting.is_empty() {
            let splices = waiting.drain(..).map(|change| Ok((next(self, change)?, change)));
            let mut splices = splices.collect::<Result<Vec<_>>>()?;
            splices.sort_by_key(|(splice, _)| splice.range.start);
            let (mut source, mut last) = (String::new(), None::<&Splice>);
            for (splice, change) in &splices {
                let is_made = last.is_none_or(|last| splice.can_follow(last));
                if is_made {
                    source +=
                        &self.source[last.map_or(0, |last| last.range.end)..splice.range.start];
                    source += &splice.text;
                    last = Some(splice);
                }
                waiting.extend((!is_made || splice.is_preparation).then_some(*change));
            }
            *self = Self::parse(source + &self.source[last.map_or(0, |last| last.range.end)..])?;
        }
        Ok(())
    }
}
