//! The texts that a scene has had, to go back and forth between.

use std::sync::Arc;

use pbd2d::Result;

/// Past this, the oldest edits become one. The text that was opened always stays.
const MOST_BYTES: usize = 256 << 20;

/// A text, and what the edit that leads away from it is called.
type Version = (Arc<str>, String);

#[derive(Clone, Default)]
pub struct History {
    earlier: Vec<Version>,
    later: Vec<Version>,
    /// That of the last edit, if it was part of one.
    gesture: Option<u64>,
}

impl History {
    /// Notes an edit of the text `old`. Those of one `gesture`, such as the drag of a number, count as one.
    pub fn record(&mut self, old: Arc<str>, label: &str, gesture: Option<u64>) {
        self.later.clear();
        if std::mem::replace(&mut self.gesture, gesture).is_none_or(|last| Some(last) != gesture) {
            self.earlier.push((old, label.to_owned()));
        }
        while self.earlier.len() > 2
            && self.earlier.iter().map(|it| it.0.len()).sum::<usize>() > MOST_BYTES
        {
            self.earlier.remove(1);
        }
    }

    /// What the edit is called that would be undone, or else redone.
    pub fn next(&self, is_undo: bool) -> Option<&str> {
        (if is_undo { &self.earlier } else { &self.later }).last().map(|(_, label)| label.as_str())
    }

    /// Trades the `present` text for the one before it, or else after it.
    pub fn travel(&mut self, is_undo: bool, present: Arc<str>) -> Option<Arc<str>> {
        let Self { earlier, later, gesture } = self;
        let (from, to) = if is_undo { (earlier, later) } else { (later, earlier) };
        let (text, label) = from.pop()?;
        to.push((present, label));
        *gesture = None;
        Some(text)
    }

    /// Changes every text that is kept.
    pub fn rewrite(&mut self, mut change: impl FnMut(&Arc<str>) -> Result<Arc<str>>) -> Result<()> {
        let mut all = self.earlier.iter_mut().chain(&mut self.later);
        all.try_for_each(|(text, _)| change(text).map(|new| *text = new))
    }
}
