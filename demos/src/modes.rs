//! The schedules of the reference modes, which can be asked for by name.

use std::path::Path;

use pbd2d::{Error, Registry, Result, Schedule};

/// Each name, with its text.
pub const MODES: [(&str, &str); 3] = [
    ("elastic", include_str!("../schedules/elastic.ron")),
    ("matrix", include_str!("../schedules/matrix.ron")),
    ("matrix-elastic", include_str!("../schedules/matrix-elastic.ron")),
];

/// The RON of the mode `name`. The error for an unknown name offers the nearest one.
pub fn text(name: &str) -> Result<&'static str> {
    let found = MODES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
    found.ok_or_else(|| Error::unknown("schedule", name, MODES.map(|(known, _)| known)))
}

/// The schedule that an argument stands for. A known name wins over a file, which `./` then reaches.
pub fn load(argument: &Path, registry: &Registry) -> Result<Schedule> {
    match MODES.iter().find(|(name, _)| argument.as_os_str() == *name) {
        Some((name, text)) => Schedule::from_ron(&format!("{name}.ron"), text, registry),
        None => Schedule::load(argument, registry),
    }
}
