//! Changing a part of RON text, in the style of what stands around it.

use std::{ops::Range, sync::Arc};

use pbd2d::{Error, Result, glam::DVec2};

use super::tree::{Node, Path, Step, Value, parse};

/// The columns that what is written should fit in.
const WIDTH: usize = 110;
const BREAKS: [char; 2] = ['\n', '\r'];
const BLANKS: [char; 2] = [' ', '\t'];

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
        let Some(old) = self.get(path) else { return self.create(path, value) };
        let (start, span) = (old.node.start, old.node.span.clone());
        let indent = self.indent_at(start);
        let kept = old.comments().into_iter().map(|text| [text, self.line_end(), indent].concat());
        let between = &self.source[start..span.start];
        let text =
            String::from_iter(kept) + between + &self.lay_out(value, indent, between.len())?;
        self.splice(start..span.end, &text)
    }

    fn create(&mut self, path: &Path, value: &str) -> Result<()> {
        let (parent, Some(last)) = (path.parent(), path.0.last()) else { return Ok(()) };
        if self.get(&parent).is_none() {
            let name = if let Some(Step::Call(name, _)) = parent.0.last() { name } else { "" };
            let brackets = match last {
                Step::Field(_) => "()",
                Step::Key(_) => "{}",
                Step::Index(_) | Step::Call(..) => "[]",
            };
            self.create(&parent, &format!("{name}{brackets}"))?;
        }
        let label = match last {
            Step::Field(name) => format!("{name}: "),
            Step::Key(key) => format!("{}: ", quote(key)),
            Step::Call(name, nth @ 1..) if self.get(&parent.call(name, nth - 1)).is_none() => {
                self.create(&parent.call(name, nth - 1), &format!("{name}()"))?;
                String::new()
            }
            Step::Index(_) | Step::Call(..) => String::new(),
        };
        // A scene reads best with its settings first, and its long lists last.
        let is_short = parent.0.is_empty() && label != "actions: ";
        let is_long =
            |item: Value<'_>| matches!(item.key(), Some("templates" | "entities" | "actions"));
        let index = self.items(&parent).position(|item| is_short && is_long(item));
        self.insert_labelled(&parent, index.unwrap_or(usize::MAX), &label, value)
    }

    /// Adds an item to the list at `path`, before the one that has this `index` or else at the end.
    pub fn insert(&mut self, path: &Path, index: usize, value: &str) -> Result<()> {
        if self.get(path).is_none() {
            self.create(path, "[]")?;
        }
        self.insert_labelled(path, index, "", value)
    }

    fn insert_labelled(
        &mut self,
        path: &Path,
        index: usize,
        label: &str,
        value: &str,
    ) -> Result<()> {
        let outer = self.expect(path)?;
        let Some([open, close]) = outer.node.brackets else {
            let end = outer.node.head.end;
            self.splice(end..end, "()")?;
            return self.insert_labelled(path, index, label, value);
        };
        let items = &outer.node.items;
        let before = index.min(items.len()).checked_sub(1).map(|index| &items[index]);
        let neighbour = before.or(items.first());
        // Past the comma or the bracket that it will follow.
        let after = before.map_or(open + 1, |item| item.comma.map_or(item.span.end, |at| at + 1));
        let comma = if before.is_some_and(|item| item.comma.is_none()) { "," } else { "" };

        let is_new_list = items.is_empty()
            && outer.bracket() == Some('[')
            && matches!(path.0.last(), Some(Step::Field(_)));
        let is_tall = outer.bracket() == Some('{') || is_new_list;
        let is_alone =
            |item: &Node| self.begins_line(item.start) && self.rest_of_line(item).is_some();
        let is_too_wide = after - self.line_start(after) + label.len() + value.len() + 3 > WIDTH;
        if !(is_tall
            || neighbour.is_some_and(is_alone)
            || is_too_wide && outer.bracket() == Some('['))
        {
            let text = match (before, neighbour) {
                (Some(_), _) if comma.is_empty() => format!(" {label}{value},"),
                (Some(_), _) => format!(", {label}{value}"),
                (None, Some(_)) => format!("{label}{value}, "),
                (None, None) => format!("{label}{value}"),
            };
            return self.splice(after..after, &text);
        }

        let (line_end, outer_indent) = (self.line_end(), self.indent_at(open));
        let indent = match neighbour.filter(|item| self.line_start(item.start) > open) {
            Some(item) => self.indent_at(item.start).to_owned(),
            None => outer_indent.to_owned() + self.indent_unit(),
        };
        let at = self.comment_after(after).map_or(after, |comment| comment.end);
        let item = self.lay_out(value, &indent, label.len())?;
        let closing = if at == close { [line_end, outer_indent].concat() } else { String::new() };
        let text =
            format!("{comma}{}{line_end}{indent}{label}{item},{closing}", &self.source[after..at]);
        self.splice(after..at, &text)
    }

    /// Takes out an item with its comma, and its line if that is left empty. The comments around it stay.
    pub fn remove(&mut self, path: &Path) -> Result<()> {
        let (node, siblings) = (self.expect(path)?.node, &self.expect(&path.parent())?.node.items);
        let (mut start, end) = (node.start, node.comma.map_or(node.span.end, |at| at + 1));
        let kept = self.source[node.span.end..node.comma.unwrap_or(end)].trim_matches(BLANKS);
        let mut end = self.source.len() - self.source[end..].trim_start_matches(BLANKS).len();
        let rest = &self.source[end..];
        let earlier = self.source[..start].trim_end_matches(BLANKS).len();
        if kept.is_empty() && rest.starts_with(BREAKS) {
            start = earlier;
            if self.begins_line(start) {
                end += if rest.starts_with("\r\n") { 2 } else { 1 };
            }
        } else if node.comma.is_none() && siblings.iter().any(|it| it.comma == Some(earlier - 1)) {
            (start, end) = (earlier - 1, node.span.end);
        }
        self.splice(start..end, &kept.to_owned())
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
        *self =
            Self::parse([&self.source[..range.start], text, &self.source[range.end..]].concat())?;
        Ok(())
    }

    /// Breaks a value that is too wide into lines, unless a person has laid it out.
    fn lay_out(&self, value: &str, indent: &str, taken: usize) -> Result<String> {
        let parsed = Self::parse(value)?;
        if value.contains(BREAKS) || !parsed.root().comments().is_empty() {
            return Ok(parsed.root().raw().to_owned());
        }
        Ok(self.broken(parsed.root(), indent, taken))
    }

    fn broken(&self, value: Value<'_>, indent: &str, taken: usize) -> String {
        let is_wide = indent.len() + taken + value.raw().len() >= WIDTH;
        let Some((mut text, close)) = value.ends().filter(|_| is_wide && value.items().len() > 0)
        else {
            return value.raw().to_owned();
        };
        let (inner, line_end) = (indent.to_owned() + self.indent_unit(), self.line_end());
        // Corners and numbers fill their lines.
        let is_packed = value.items().all(|item| item.pair().is_some() || item.number().is_some());
        let mut column = WIDTH;
        for item in value.items() {
            let item = item.label() + &self.broken(item, &inner, item.label().len()) + ",";
            let fits = is_packed && column + item.len() < WIDTH;
            text += &if fits { " ".to_owned() } else { [line_end, &inner].concat() };
            column = item.len() + if fits { column + 1 } else { inner.len() };
            text += &item;
        }
        text + line_end + indent + close
    }

    fn line_start(&self, at: usize) -> usize {
        self.source[..at].rfind(BREAKS).map_or(0, |end| end + 1)
    }

    fn begins_line(&self, at: usize) -> bool {
        self.source[self.line_start(at)..at].trim_matches(BLANKS).is_empty()
    }

    fn indent_at(&self, at: usize) -> &str {
        let line = &self.source[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// The rest of the line from `at`, if it is blank or a comment.
    fn comment_after(&self, at: usize) -> Option<Range<usize>> {
        let rest = &self.source[at..at + self.source[at..].find(BREAKS)?];
        (rest.trim().is_empty() || rest.trim().starts_with("//")).then_some(at..at + rest.len())
    }

    fn rest_of_line(&self, item: &Node) -> Option<Range<usize>> {
        self.comment_after(item.comma.map_or(item.span.end, |at| at + 1))
    }

    /// That of the file's first line.
    fn line_end(&self) -> &'static str {
        let rest = self.source.find(BREAKS).map_or("", |at| &self.source[at..]);
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }

    /// That of the outermost value's first item.
    fn indent_unit(&self) -> &str {
        let own = self.root.items.first().map(|item| self.indent_at(item.start));
        own.filter(|indent| !indent.is_empty()).unwrap_or("    ")
    }
}
