//! The bytes to replace in order to set, insert or remove a value.

use std::ops::Range;

use pbd2d::Result;

use super::{
    Text,
    layout::{BLANKS, BREAKS, WIDTH},
    quote,
};
use crate::editor::tree::{Node, Path, Step, Value};

pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
    /// It only makes room for the change, which needs another.
    pub is_preparation: bool,
    /// It adds or removes whole lines, and so is right whatever happens next to it.
    is_of_lines: bool,
}

impl Splice {
    pub fn new(range: Range<usize>, text: String) -> Self {
        Self { range, text, is_preparation: false, is_of_lines: false }
    }

    fn preparing(self) -> Self {
        Self { is_preparation: true, is_of_lines: false, ..self }
    }

    /// Whether both can be made at once.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        let gap = usize::from(!(self.is_of_lines && earlier.is_of_lines));
        self.range.start >= earlier.range.end + gap
    }
}

impl Text {
    pub(super) fn to_set(&self, path: &Path, value: &str) -> Result<Splice> {
        let parent = path.parent();
        let (None, Some(last)) = (self.get(path), path.0.last()) else {
            return self.to_replace(self.expect(path)?, value);
        };
        if self.get(&parent).is_none() {
            let name = if let Some(Step::Call(name, _)) = parent.0.last() { name } else { "" };
            let brackets = match last {
                Step::Field(_) => "()",
                Step::Key(_) => "{}",
                Step::Index(_) | Step::Call(..) => "[]",
            };
            return self.to_set(&parent, &format!("{name}{brackets}")).map(Splice::preparing);
        }
        let label = match last {
            Step::Field(name) => format!("{name}: "),
            Step::Key(key) => format!("{}: ", quote(key)),
            Step::Call(name, nth @ 1..) if self.get(&parent.call(name, nth - 1)).is_none() => {
                return self
                    .to_set(&parent.call(name, nth - 1), &format!("{name}()"))
                    .map(Splice::preparing);
            }
            Step::Index(index) if *index > self.items(&parent).count() => {
                return self.to_replace(self.expect(path)?, value);
            }
            Step::Index(_) | Step::Call(..) => String::new(),
        };
        // A scene reads best with its settings first, and its long lists last.
        let is_short = parent.0.is_empty() && label != "actions: ";
        let is_long =
            |item: Value<'_>| matches!(item.key(), Some("templates" | "entities" | "actions"));
        let index = self.items(&parent).position(|item| is_short && is_long(item));
        self.to_insert(&parent, index.unwrap_or(usize::MAX), &label, value)
    }

    fn to_replace(&self, old: Value<'_>, value: &str) -> Result<Splice> {
        let (start, span) = (old.node.start, &old.node.span);
        let (indent, label) = (self.indent_at(start), &self.source[start..span.start]);
        let kept = old.comments().into_iter().map(|text| [text, self.line_end(), indent].concat());
        let text = String::from_iter(kept) + label + &self.lay_out(value, indent, label.len())?;
        Ok(Splice::new(start..span.end, text))
    }

    pub(super) fn to_insert(
        &self,
        path: &Path,
        index: usize,
        label: &str,
        value: &str,
    ) -> Result<Splice> {
        let outer = self.expect(path)?;
        let Some([open, close]) = outer.node.brackets else {
            return Ok(
                Splice::new(outer.node.head.end..outer.node.head.end, "()".to_owned()).preparing()
            );
        };
        let items = &outer.node.items;
        let before = index.min(items.len()).checked_sub(1).map(|index| &items[index]);
        let neighbour = before.or(items.first());
        // Past the comma or the bracket that it will follow.
        let after = before.map_or(open + 1, |item| item.comma.map_or(item.span.end, |at| at + 1));
        let comma = if before.is_some_and(|item| item.comma.is_none()) { "," } else { "" };

        let is_alone =
            |item: &Node| self.begins_line(item.start) && self.rest_of_line(item).is_some();
        let is_too_wide = after - self.line_start(after) + label.len() + value.len() + 3 > WIDTH;
        let is_new_list = items.is_empty() && matches!(path.0.last(), Some(Step::Field(_)));
        let needs_line = match outer.bracket() {
            Some('[') => is_too_wide || is_new_list,
            bracket => bracket == Some('{'),
        };
        if !(needs_line || neighbour.is_some_and(is_alone)) {
            let text = match (before, neighbour) {
                (Some(_), _) if comma.is_empty() => format!(" {label}{value},"),
                (Some(_), _) => format!(", {label}{value}"),
                (None, Some(_)) => format!("{label}{value}, "),
                (None, None) => format!("{label}{value}"),
            };
            return Ok(Splice::new(after..after, text));
        }

        let (line_end, outer_indent) = (self.line_end(), self.indent_at(open));
        let indent = match neighbour.filter(|item| self.line_start(item.start) > open) {
            Some(item) => self.indent_at(item.start).to_owned(),
            None => outer_indent.to_owned() + self.indent_unit(),
        };
        let at = self.comment_after(after).map_or(after, |comment| comment.end);
        let line =
            format!("{line_end}{indent}{label}{},", self.lay_out(value, &indent, label.len())?);
        if comma.is_empty() && at != close {
            return Ok(Splice { is_of_lines: true, ..Splice::new(at..at, line) });
        }
        let closing = if at == close { [line_end, outer_indent].concat() } else { String::new() };
        Ok(Splice::new(after..at, [comma, &self.source[after..at], &line, &closing].concat()))
    }

    pub(super) fn to_remove(&self, path: &Path) -> Result<Splice> {
        let (node, siblings) = (self.expect(path)?.node, &self.expect(&path.parent())?.node.items);
        let end = node.comma.map_or(node.span.end, |at| at + 1);
        let kept = self.source[node.span.end..node.comma.unwrap_or(end)].trim_matches(BLANKS);
        // With the blanks on either side.
        let (before, rest) = (
            self.source[..node.start].trim_end_matches(BLANKS),
            self.source[end..].trim_start_matches(BLANKS),
        );
        let (start, end) = (before.len(), self.source.len() - rest.len());
        let range = match kept.is_empty() && rest.starts_with(BREAKS) {
            true if self.begins_line(start) => {
                let line = start..end + if rest.starts_with("\r\n") { 2 } else { 1 };
                return Ok(Splice { is_of_lines: true, ..Splice::new(line, String::new()) });
            }
            true => start..end,
            false
                if node.comma.is_none()
                    && siblings.iter().any(|it| it.comma == Some(start - 1)) =>
            {
                start - 1..node.span.end
            }
            false => node.start..end,
        };
        Ok(Splice::new(range, kept.to_owned()))
    }
}
