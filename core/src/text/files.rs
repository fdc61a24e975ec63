//! Where the files of one scene come from, and which of them it has used.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::Asset;
use crate::{Error, Result};

/// Files inside the program, each as its path and its contents.
pub(crate) type Embedded = &'static [(&'static str, &'static [u8])];

/// Shared by a scene's file and all that it includes.
#[derive(Debug, Default)]
pub(crate) struct Files {
    /// If there are any, the disk is never read.
    embedded: Option<Embedded>,
    used: Mutex<Used>,
}

#[derive(Debug, Default)]
struct Used {
    /// By their true paths, so that a file named in two ways is read once.
    assets: BTreeMap<PathBuf, Asset>,
    texts: Vec<PathBuf>,
}

impl Files {
    pub fn embedded(files: Embedded) -> Self {
        Self { embedded: Some(files), ..Self::default() }
    }

    /// The contents of an embedded file, or `None` if files come from the disk.
    pub fn embedded_bytes(&self, path: &Path) -> Option<Result<&'static [u8]>> {
        let (files, wanted) = (self.embedded?, plain(path));
        let found = files.iter().find(|(name, _)| plain(Path::new(name)) == wanted);
        let names = files.iter().map(|(name, _)| *name);
        let unknown = || Error::unknown("embedded file", &path.to_string_lossy(), names);
        Some(found.map(|(_, bytes)| *bytes).ok_or_else(unknown))
    }

    /// The same for every way to write the path of one file.
    pub fn identity(&self, path: &Path) -> Result<PathBuf> {
        if let Some(found) = self.embedded_bytes(path) {
            return found.map(|_| plain(path));
        }
        let unreadable = |cause| Error::input(format!("cannot read {}: {cause}", path.display()));
        let identity = fs::canonicalize(path).map_err(unreadable)?;
        if !identity.is_file() {
            return Err(Error::input(format!("{} is not a file", path.display())));
        }
        Ok(identity)
    }

    pub fn asset(&self, path: &Path) -> Result<Asset> {
        let identity = self.identity(path)?;
        let open = || match self.embedded_bytes(path) {
            Some(Ok(bytes)) => Asset::from_bytes(&path.to_string_lossy(), bytes),
            _ => Asset::new(path),
        };
        Ok(self.used().assets.entry(identity).or_insert_with(open).clone())
    }

    /// Records that a scene or a schedule was read from the disk.
    pub fn note_text(&self, path: &Path) {
        self.used().texts.extend(fs::canonicalize(path));
    }

    /// The true paths of the files used from the disk, in order and each once.
    pub fn on_disk(&self) -> Vec<PathBuf> {
        let used = self.used();
        let assets = used.assets.keys().filter(|_| self.embedded.is_none());
        let mut paths: Vec<_> = used.texts.iter().chain(assets).cloned().collect();
        paths.sort();
        paths.dedup();
        paths
    }

    fn used(&self) -> MutexGuard<'_, Used> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The path without `.`, and without any `..` that follows a folder.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
