//! Files that appear whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use crate::{Error, ErrorKind, Result};

/// A file being written. It takes its place on [`OutputFile::commit`]; dropped before that, it
/// leaves whatever was at the path untouched.
///
/// Devices and pipes, which cannot be replaced, are written directly.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft, and the path it replaces once links are followed.
    draft: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts the file, failing now if its folder cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path).map_err(|cause| failure(path, &cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(Self { path: path.to_owned(), writer, draft: None });
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().ok_or(io::ErrorKind::InvalidFilename)?;
        // Unlike a default temporary file, this one gets the user's usual permissions.
        let create = |draft: &Path| File::create_new(draft);
        let (file, draft) = tempfile::Builder::new().make_in(folder, create)?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::new(file),
            draft: Some((draft, target)),
        })
    }

    /// Turns a failed write to this file into an error that names it.
    pub fn failure(&self, cause: &dyn std::error::Error) -> Error {
        failure(&self.path, cause)
    }

    /// Flushes the file to disk and moves it into place.
    pub fn commit(mut self) -> Result<()> {
        let mut outcome = self.writer.flush();
        if let Some((draft, target)) = self.draft {
            outcome = outcome
                .and_then(|()| self.writer.get_ref().sync_all())
                .and_then(|()| draft.persist(target).map_err(io::Error::from));
        }
        outcome.map_err(|cause| failure(&self.path, &cause))
    }
}

fn failure(path: &Path, cause: &dyn std::error::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
