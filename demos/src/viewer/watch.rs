//! Noticing that files have changed, by polling.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

const INTERVAL: Duration = Duration::from_millis(150);

/// `None` for a file that is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch {
    files: BTreeMap<PathBuf, Stamp>,
    waited: Duration,
    /// The last poll found a change.
    stirring: bool,
}

impl Watch {
    /// Watches these files only. One that was watched before keeps any change not yet reported.
    pub fn follow(&mut self, files: impl Iterator<Item = PathBuf>) {
        let known = |file: &PathBuf| self.files.get(file).copied().unwrap_or_else(|| stamp(file));
        self.files = files.map(|file| (known(&file), file)).map(|(at, file)| (file, at)).collect();
    }

    /// Lets time pass. It is true once files have changed and then stayed as they are for a moment,
    /// so that one is not read while it is being written.
    pub fn has_changed(&mut self, elapsed: Duration) -> bool {
        self.waited += elapsed;
        if self.waited < INTERVAL {
            return false;
        }
        self.waited = Duration::ZERO;
        let mut changed = false;
        for (file, known) in &mut self.files {
            changed |= std::mem::replace(known, stamp(file)) != *known;
        }
        std::mem::replace(&mut self.stirring, changed) && !changed
    }
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}
