//! The files of a browser: those that the page has put in memory, over the images of the built-in scenes.

use std::{
    collections::BTreeMap,
    io::{self, Cursor, ErrorKind, Read},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering},
    },
};

use pbd2d::{FileSource, Result};

use super::messages::Report;
use crate::{
    catalog::BUILT_IN,
    editor::{Embedded, Store},
};

type Table = BTreeMap<PathBuf, Arc<[u8]>>;

pub struct Files;

impl Files {
    fn table() -> MutexGuard<'static, Table> {
        static TABLE: Mutex<Table> = Mutex::new(Table::new());
        TABLE.lock().expect("a panic ends the program")
    }

    pub fn put(path: &Path, bytes: &[u8]) {
        Self::table().insert(plain(path), bytes.into());
    }

    /// A browser tells only a file's name, so that is enough to stand for a path with folders.
    fn find(path: &Path) -> io::Result<Arc<[u8]>> {
        let table = Self::table();
        let own = |path: &Path| table.get(path).cloned();
        // The scenes at the top are asked for by name, which leaves their files' names to the user.
        let built_in = BUILT_IN.1.iter().find(|(name, _)| name.contains('/') && path == *name);
        let found = own(path).or(built_in.map(|(_, bytes)| Arc::from(*bytes)));
        let cause = "this browser has no such file; drop it on the page";
        found
            .or_else(|| own(path.file_name()?.as_ref()))
            .ok_or_else(|| io::Error::new(ErrorKind::NotFound, cause))
    }
}

/// Without `.` and `..`, as any table of files has it.
fn plain(path: &Path) -> PathBuf {
    const NO_FILES: Embedded = &[];
    NO_FILES.locate(path).unwrap_or_else(|_| path.to_owned())
}

impl FileSource for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(Self::find(path)?)))
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        let path = plain(path);
        Self::find(&path).map(|_| path)
    }
}

impl Store for Files {
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        Self::put(path, bytes);
        Report::Download { name: &plain(path).to_string_lossy(), is_kept: true }.post(bytes);
        Ok(())
    }

    fn make_folder(&self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn remove(&self, path: &Path) {
        Self::table().remove(path);
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let name = |path: &PathBuf| Some(path.strip_prefix(folder).ok()?.to_str()?.to_owned());
        Self::table().keys().filter_map(name).collect()
    }
}

/// A download.
pub struct Export(String);

impl Export {
    pub fn create(extension: &str) -> Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Ok(Self(format!("pbd2d-{}.{extension}", NEXT.fetch_add(1, Ordering::Relaxed))))
    }

    /// Returns its name.
    pub fn write(self, bytes: &[u8]) -> Result<String> {
        Report::Download { name: &self.0, is_kept: false }.post(bytes);
        Ok(self.0)
    }
}
