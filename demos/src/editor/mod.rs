//! Building a scene: its text, the edits that can be made to it, and their history.
//!
//! The text is the only description, and an edit changes as little of it as it can, so what a person
//! wrote stays as it was. A [`Draft`] is that text with the edits, and a [`Document`] accepts those that
//! leave a scene which opens. Nothing here knows of a window, a clock or a disk.

mod document;
mod drawing;
mod encoding;
mod entities;
mod forms;
mod history;
mod joining;
mod markers;
mod names;
pub mod picking;
mod placing;
mod schedule;
mod storage;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod tuning;

pub use document::{Document, Reloaded};
pub use drawing::{Figure, Preset};
pub use entities::Draft;
pub use forms::{Form, Input, Row, Slot};
pub use joining::Joint;
pub use markers::Marker;
pub use names::Clip;
pub use placing::Motion;
pub use schedule::{Line, LineKind, Outline};
pub use storage::{Embedded, Saved, Store};
pub use text::{Text, number, pair, quote};
pub use tree::Path;
pub use tuning::Tuning;
