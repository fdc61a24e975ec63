//! The lines of a text, and breaking a new value into lines like them.

use std::ops::Range;

use pbd2d::Result;

use super::Text;
use crate::editor::tree::{Node, Value};

/// The columns that what is written should fit in.
pub const WIDTH: usize = 110;
pub const BREAKS: [char; 2] = ['\n', '\r'];
pub const BLANKS: [char; 2] = [' ', '\t'];

impl Text {
    /// Breaks a value that is too wide into lines, unless a person has laid it out.
    pub(super) fn lay_out(&self, value: &str, indent: &str, taken: usize) -> Result<String> {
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

    pub(super) fn line_start(&self, at: usize) -> usize {
        self.source[..at].rfind(BREAKS).map_or(0, |end| end + 1)
    }

    pub(super) fn begins_line(&self, at: usize) -> bool {
        self.source[self.line_start(at)..at].trim_matches(BLANKS).is_empty()
    }

    pub(super) fn indent_at(&self, at: usize) -> &str {
        let line = &self.source[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// The rest of the line from `at`, if it is blank or a comment.
    pub(super) fn comment_after(&self, at: usize) -> Option<Range<usize>> {
        let rest = &self.source[at..at + self.source[at..].find(BREAKS)?];
        (rest.trim().is_empty() || rest.trim().starts_with("//")).then_some(at..at + rest.len())
    }

    pub(super) fn rest_of_line(&self, item: &Node) -> Option<Range<usize>> {
        self.comment_after(item.comma.map_or(item.span.end, |at| at + 1))
    }

    /// That of the file's first line.
    pub(super) fn line_end(&self) -> &'static str {
        let rest = self.source.find(BREAKS).map_or("", |at| &self.source[at..]);
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }

    /// That of the outermost value's first item.
    pub(super) fn indent_unit(&self) -> &str {
        let own = self.root.items.first().map(|item| self.indent_at(item.start));
        own.filter(|indent| !indent.is_empty()).unwrap_or("    ")
    }
}
