//! The machine's own files, as the editor writes them.

use std::{fs, io::Write, path::Path};

use pbd2d::{Error, OutputFile, Result};

use crate::editor::Store;

pub struct Disk;

impl Store for Disk {
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        // A new file could take its place all the same, and a pipe would wait for a reader.
        let cause = match path.metadata() {
            Ok(found) if !found.is_file() => "it is not a file",
            Ok(found) if found.permissions().readonly() => "it is read-only",
            _ => {
                let mut file = OutputFile::create(path)?;
                file.write_all(bytes).map_err(|cause| file.failure(&cause))?;
                return file.commit();
            }
        };
        Err(Error::input(format!("cannot write {}: {cause}", path.display())))
    }

    fn make_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path)
            .map_err(|cause| Error::input(format!("cannot make {}: {cause}", path.display())))
    }

    fn remove(&self, path: &Path) {
        fs::remove_file(path).ok();
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let name = |entry: fs::DirEntry| {
            Some(
                entry.file_name().into_string().ok()?
                    + if entry.path().is_dir() { "/" } else { "" },
            )
        };
        let mut names = Vec::from_iter(entries.filter_map(name));
        names.sort();
        names
    }
}
