//! Text files, and the files that they name.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    Asset, Node,
    decode::{Decoded, tidy},
    files::{self, FileSource},
};
use crate::{Error, Location, Result, Warning, limits};

thread_local! {
    /// Serde hands a value no context, and an [`Asset`] must know which file its path stands in.
    static BEING_PARSED: RefCell<Option<Arc<Source>>> = const { RefCell::new(None) };
}

/// The files that one load has read, by their located paths. An asset named twice is read once.
type Used = BTreeMap<PathBuf, Option<Asset>>;

/// The text of one file.
pub(crate) struct Source {
    name: String,
    /// What the paths inside it are relative to.
    folder: PathBuf,
    files: Arc<dyn FileSource>,
    used: Arc<Mutex<Used>>,
    /// The located paths of the files that led here by including each other, and then its own.
    pub chain: Vec<PathBuf>,
    pub text: String,
    /// Its lines with bytes that are no text.
    pub damage: Vec<Warning>,
    /// Where the partner of an opening bracket ends, for those that lie far apart. Each level of a
    /// large file can then be split without reading the levels below.
    pub(super) long_brackets: BTreeMap<usize, usize>,
}

impl Source {
    fn new(name: &str, files: Arc<dyn FileSource>) -> Self {
        let (folder, used, chain, text, damage, long_brackets) = Default::default();
        Self { name: name.to_owned(), folder, files, used, chain, text, damage, long_brackets }
    }

    /// Text that has no file. Paths inside it are handed to `files` as they are written.
    pub fn from_text(name: &str, text: &str, files: Arc<dyn FileSource>) -> Result<Node> {
        files::refuse_large(name, text.len())?;
        Node::root(Self { text: tidy(text), ..Self::new(name, files) })
    }

    pub fn read(path: &Path, files: Arc<dyn FileSource>) -> Result<Node> {
        Self::new(&path.to_string_lossy(), files).fill(path)
    }

    /// Reads the file that the string `path` names.
    pub fn include(path: &Node) -> Result<Node> {
        let (written, outer) = (path.parse::<String>()?, path.source());
        let (file, located) = outer.resolve(&written).map_err(|error| path.blame(error))?;
        if outer.chain.contains(&located) {
            let cause = format!("files include each other in a cycle through {written:?}");
            return Err(path.error(cause));
        }
        if outer.chain.len() >= limits::NESTING {
            let cause = format!("files are included deeper than the limit of {}", limits::NESTING);
            return Err(path.error(cause));
        }
        let mut inner = Self::new(&file.to_string_lossy(), outer.files.clone());
        (inner.used, inner.chain) = (outer.used.clone(), outer.chain.clone());
        inner.fill(&file).map_err(|error| path.blame(error))
    }

    /// Other text under another name, whose paths mean what they do here.
    pub(super) fn sibling(&self, name: &str, text: String) -> Result<Node> {
        Node::root(Self {
            text,
            folder: self.folder.clone(),
            ..Self::new(name, self.files.clone())
        })
    }

    fn fill(mut self, path: &Path) -> Result<Node> {
        let Decoded { text, damage } =
            Decoded::new(&self.name, &files::read(&*self.files, path)?, None);
        self.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        if let Ok(located) = self.files.locate(path) {
            self.used().entry(located.clone()).or_default();
            self.chain.push(located);
        }
        // A file that does not even balance its brackets may be no text at all.
        let hint = damage.first().map(Error::to_string);
        let root =
            Node::root(Self { text, damage: damage.into_iter().map(Warning).collect(), ..self });
        root.map_err(|error| hint.iter().fold(error, |error, hint| error.advise(hint)))
    }

    pub fn used(&self) -> MutexGuard<'_, Used> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `parse`, during which the paths of assets are relative to this file.
    pub(super) fn parsing<T>(self: &Arc<Self>, parse: impl FnOnce() -> T) -> T {
        /// Puts the outer file back, even if a plug-in's parser panics.
        struct Outer(Option<Arc<Source>>);
        impl Drop for Outer {
            fn drop(&mut self) {
                BEING_PARSED.set(self.0.take());
            }
        }
        let _outer = Outer(BEING_PARSED.replace(Some(self.clone())));
        parse()
    }

    pub(super) fn being_parsed() -> Option<Arc<Self>> {
        BEING_PARSED.with_borrow(Clone::clone)
    }

    /// The asset that a path in this file names.
    pub(super) fn asset(&self, written: &str) -> Result<Asset> {
        let (path, located) = self.resolve(written)?;
        match self.used().entry(located).or_default() {
            Some(asset) => Ok(asset.clone()),
            unread => Ok(unread.insert(Asset::read(&path, &*self.files)?).clone()),
        }
    }

    /// The path that `written` means in this file, and the same as the file source locates it.
    fn resolve(&self, written: &str) -> Result<(PathBuf, PathBuf)> {
        if written.contains(char::is_control) {
            return Err(Error::input(format!(
                "the path {written:?} holds a control character: {}",
                super::explain::BACKSLASH
            )));
        }
        let path = self.folder.join(written.replace('\\', "/"));
        files::locate(&*self.files, &path).map(|located| (path, located))
    }

    pub fn location(&self, offset: usize) -> Location {
        let before = &self.text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Location {
            file: self.name.clone(),
            line: 1 + before.bytes().filter(|byte| *byte == b'\n').count(),
            column: 1 + before[line_start..].chars().count(),
        }
    }

    pub fn error(&self, offset: usize, cause: impl Into<String>) -> Error {
        Error::input(cause).located(|_| self.location(offset))
    }
}
