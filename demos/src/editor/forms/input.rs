//! From a value to what a field shows, and from what is typed there back into the text.

use pbd2d::Result;

use crate::editor::{Path, Text, quote, tree::Value};

/// A longer value is shown by its size.
const MOST_BYTES: usize = 4000;

/// A value, in the form in which it is best edited.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Flag(bool),
    Number(String),
    Pair([String; 2]),
    /// A string, without its quotes.
    Words(String),
    /// Anything else. It is empty for `None`.
    Ron(String),
    /// What cannot be typed: the name of a shape, or the size of a long list.
    Summary(String),
}

/// Where a row's value goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(super) field: Path,
    /// A field replaces a template's or the default whole, so this is written before a part of it is changed.
    pub(super) whole: String,
    pub(super) part: Path,
}

impl Slot {
    pub fn path(&self) -> Path {
        self.field.join(&self.part)
    }

    /// That of one half of a pair.
    pub fn half(&self, index: usize) -> Self {
        Self { part: self.part.index(index), ..self.clone() }
    }

    /// Sets it to a value in RON, or takes it out.
    pub fn fill(&self, text: &mut Text, value: Option<&str>) -> Result<()> {
        if text.get(&self.field).is_none() && self.part != Path::default() {
            text.set(&self.field, &self.whole)?;
        }
        match value {
            // The value alone, without any comment that was typed around it.
            Some(value) => text.set(&self.path(), Text::parse(value)?.root().raw()),
            None if text.get(&self.path()).is_some() => text.remove(&self.path()),
            None => Ok(()),
        }
    }
}

impl Input {
    pub(super) fn of(value: Value<'_>) -> Self {
        let halves = || Vec::from_iter(value.items().map(short)).try_into().ok();
        match (value.name(), value.string(), value.pair().and_then(|_| halves())) {
            _ if value.raw().len() > MOST_BYTES => {
                Self::Summary(format!("{} bytes of text", value.raw().len()))
            }
            (_, Some(words), _) => Self::Words(words),
            (_, _, Some(halves)) => Self::Pair(halves),
            (flag @ ("true" | "false"), ..) => Self::Flag(flag == "true"),
            ("None", ..) => Self::Ron(String::new()),
            _ if value.number().is_some() => Self::Number(short(value)),
            _ => Self::Ron(value.compact()),
        }
    }

    /// What the user may mean by typing this in its place, as RON and the likeliest first. `None` is the default.
    pub fn readings(&self, typed: &str) -> Vec<Option<String>> {
        let text = typed.trim();
        let all = match self {
            Self::Words(_) if !text.is_empty() => vec![quote(typed)],
            _ if text.is_empty() => return vec![None],
            Self::Ron(old) if old.starts_with('[') => vec![text.to_owned(), format!("[{text}]")],
            // The type of a field that is `None` is not known.
            Self::Ron(old) if old.is_empty() => {
                match text.starts_with(|first: char| first.is_alphabetic() || first == '#') {
                    true => vec![quote(text), text.to_owned()],
                    false if Text::parse(text).is_ok() => {
                        vec![text.to_owned(), format!("[{text}]"), quote(text)]
                    }
                    false => vec![format!("({text})"), format!("[{text}]"), quote(text)],
                }
            }
            _ => vec![text.to_owned()],
        };
        all.into_iter().map(Some).collect()
    }
}

fn short(number: Value<'_>) -> String {
    number.name().strip_suffix(".0").unwrap_or(number.name()).to_owned()
}
