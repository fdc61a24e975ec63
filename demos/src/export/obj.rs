//! A run as numbered OBJ files.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use pbd2d::{OutputFile, Result, World, write_obj};

/// Files being written: the first frame that it sees, every multiple of `every`, and the last.
pub struct ObjFrames {
    /// The path of each file, up to its number.
    prefix: OsString,
    every: u64,
    written: Option<u64>,
}

impl ObjFrames {
    /// `NAME.obj` stands for `NAME-0000.obj` and so on, and a folder for `frame.obj` inside it.
    pub fn new(path: &Path, every: u64) -> Self {
        let stem = match path.extension() {
            _ if path.is_dir() || path.to_string_lossy().ends_with('/') => path.join("frame"),
            Some(extension) if extension.eq_ignore_ascii_case("obj") => path.with_extension(""),
            _ => path.to_owned(),
        };
        Self { prefix: stem.into(), every, written: None }
    }

    /// Writes the present frame if it is due.
    pub fn observe(&mut self, world: &World) -> Result<()> {
        let due = self.written.is_none() || world.frame().is_multiple_of(self.every);
        if due { self.write(world) } else { Ok(()) }
    }

    /// Writes the present frame, unless that has been done.
    pub fn write(&mut self, world: &World) -> Result<()> {
        if self.written.replace(world.frame()) == Some(world.frame()) {
            return Ok(());
        }
        let mut path = self.prefix.clone();
        path.push(format!("-{:04}.obj", world.frame()));
        let mut file = OutputFile::create(PathBuf::from(path))?;
        write_obj(world, &mut file).map_err(|cause| file.failure(&cause))?;
        file.commit()
    }
}
