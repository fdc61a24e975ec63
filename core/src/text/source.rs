//! Reading and decoding text files.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Asset, Node,
    files::{Embedded, Files},
};
use crate::{Error, Location, Result, limits};

thread_local! {
    /// Serde hands a value no context, and an [`Asset`] must know which file its path stands in.
    static BEING_PARSED: RefCell<Option<Arc<Source>>> = const { RefCell::new(None) };
}

/// The text of one file.
#[derive(Debug)]
pub(crate) struct Source {
    name: String,
    /// What the paths inside it are relative to.
    folder: PathBuf,
    pub files: Arc<Files>,
    pub text: String,
    /// Where the partner of an opening bracket ends, for those that lie far apart. Each level of a
    /// large file can then be split without reading the levels below.
    pub(super) long_brackets: BTreeMap<usize, usize>,
}

impl Source {
    /// Text that has no file. Paths inside it are relative to the working directory.
    pub fn from_text(name: &str, text: &str) -> Result<Node> {
        refuse_large(name, text.len() as u64)?;
        Node::root(Self {
            name: name.to_owned(),
            folder: PathBuf::new(),
            files: Arc::default(),
            text: tidy(text.to_owned()),
            long_brackets: BTreeMap::new(),
        })
    }

    pub fn read(path: &Path) -> Result<Node> {
        Self::read_among(path, Arc::default())
    }

    pub fn read_embedded(path: &Path, files: Embedded) -> Result<Node> {
        Self::read_among(path, Arc::new(Files::embedded(files)))
    }

    fn read_among(path: &Path, files: Arc<Files>) -> Result<Node> {
        let name = path.display().to_string();
        let bytes = match files.embedded_bytes(path) {
            Some(bytes) => bytes?.to_vec(),
            None => read_bytes(path).inspect(|_| files.note_text(path))?,
        };
        refuse_large(&name, bytes.len() as u64)?;

        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let source = |text| Self { name, folder, files, text, long_brackets: BTreeMap::new() };
        match decode(bytes) {
            Ok(text) => Node::root(source(tidy(text))),
            Err(text) => {
                let end = text.len();
                let cause = "this is not UTF-8 or UTF-16 text; save the file as UTF-8";
                Err(source(text).error(end, cause))
            }
        }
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
        self.files.asset(&self.resolve(written)?)
    }

    fn resolve(&self, written: &str) -> Result<PathBuf> {
        if written.contains(char::is_control) {
            return Err(Error::input(format!(
                "the path {written:?} holds a control character: {}",
                super::explain::BACKSLASH
            )));
        }
        Ok(self.folder.join(written.replace('\\', "/")))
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

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let unreadable = |cause| Error::input(format!("cannot read {name}: {cause}"));
    let file = File::open(path).map_err(unreadable)?;
    refuse_large(&name, file.metadata().map_err(unreadable)?.len())?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    refuse_large(&name, bytes.len() as u64)?;
    Ok(bytes)
}

/// The text without a byte order mark, and with plain line ends.
pub(super) fn tidy(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

pub(super) fn refuse_large(name: &str, bytes: u64) -> Result<()> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = limits::FILE_BYTES >> 20;
    Err(Error::input(format!("{name}: the file is larger than the limit of {limit} MiB")))
}

/// Decodes UTF-8, or UTF-16 as Windows writes it. The error holds the text before the fault.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, String> {
    // Without a byte order mark, UTF-16 shows in the zero half of its first, ASCII, character.
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                String::from_utf8_lossy(valid).into_owned()
            });
        }
    };
    let (units, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(units.len());
    for character in char::decode_utf16(units.iter().copied().map(unit)) {
        let Ok(character) = character else { return Err(text) };
        text.push(character);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}

/// The chain of files being read, to catch files that include each other.
#[derive(Default)]
pub(crate) struct Includes {
    open: Vec<PathBuf>,
}

impl Includes {
    pub fn starting_at(path: &Path) -> Self {
        Self { open: fs::canonicalize(path).into_iter().collect() }
    }

    /// Opens the file that the string `path` names and passes it to `read`, with its true path.
    pub fn follow<T>(
        &mut self,
        path: &Node,
        read: impl FnOnce(&mut Self, Node, &Path) -> Result<T>,
    ) -> Result<T> {
        let written: String = path.parse()?;
        let files = &path.source().files;
        let file = path.source().resolve(&written).map_err(|error| path.blame(error))?;
        let identity = files.identity(&file).map_err(|error| path.blame(error))?;
        if self.open.contains(&identity) {
            let cause = format!("files include each other in a cycle through {written:?}");
            return Err(path.error(cause));
        }
        if self.open.len() >= limits::NESTING {
            let cause = format!("files are included deeper than the limit of {}", limits::NESTING);
            return Err(path.error(cause));
        }
        let root = Source::read_among(&file, files.clone()).map_err(|error| path.blame(error))?;
        self.open.push(identity.clone());
        let outcome = read(self, root, &identity);
        self.open.pop();
        outcome
    }
}
