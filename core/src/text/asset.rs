//! Files that a scene names, such as images.

use std::{
    any::Any,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Decoded, Source,
    files::{self, Disk, FileSource},
};
use crate::{Error, Registry, Result, Value};

/// How many results of [`Asset::made`] an asset keeps.
const MOST_KEPT: usize = 32;

/// A file that a component uses, written in RON as a path relative to the file that holds it.
///
/// It is read once, no later than when the component is first checked. Clones share the bytes.
#[derive(Clone, Default)]
pub struct Asset(Arc<Inner>);

#[derive(Default)]
struct Inner {
    name: String,
    /// Where to read it, unless it lives in memory.
    path: Option<PathBuf>,
    bytes: OnceLock<Arc<[u8]>>,
    /// Pairs of key and value, the most recently used last.
    made: Mutex<Vec<Box<dyn Any + Send + Sync>>>,
}

impl Asset {
    /// The file on the disk at `path`, which is relative to the working directory.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let (name, path) = (path.as_ref().display().to_string(), path.as_ref().to_owned());
        Self(Arc::new(Inner { name, path: Some(path), ..Inner::default() }))
    }

    /// Reads the file at `path` now, from the [`FileSource`] of `registry`.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        Self::read(path.as_ref(), &*registry.files())
    }

    pub(super) fn read(path: &Path, files: &dyn FileSource) -> Result<Self> {
        let asset = Self::new(path);
        asset.bytes_from(files).map(|_| asset)
    }

    /// A file's contents, as from `include_bytes!`. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = OnceLock::from(Arc::from(bytes.as_ref()));
        Self(Arc::new(Inner { name: name.to_owned(), bytes, ..Inner::default() }))
    }

    /// Its path, or the name given to its bytes.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its contents.
    pub fn bytes(&self) -> Result<Arc<[u8]>> {
        self.bytes_from(&Disk)
    }

    fn bytes_from(&self, files: &dyn FileSource) -> Result<Arc<[u8]>> {
        if let Some(bytes) = self.0.bytes.get() {
            files::refuse_large(self.name(), bytes.len())?;
            return Ok(bytes.clone());
        }
        let path = self.0.path.as_ref().filter(|_| !self.name().is_empty());
        let path = path.ok_or_else(|| Error::input("the file's path is missing"))?;
        let bytes = files::locate(files, path).and_then(|_| files::read(files, path))?;
        Ok(self.0.bytes.get_or_init(|| bytes.into()).clone())
    }

    /// Its contents as text with plain line ends. [`Decoded`] also tells which bytes had to be replaced.
    pub fn text(&self) -> Result<String> {
        Ok(Decoded::new(self.name(), &self.bytes()?, None).text)
    }

    /// Makes a value from the contents once for each `key`, however many entities ask for it.
    pub fn made<K, T>(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<T>
    where
        K: PartialEq + Send + Sync + 'static,
        T: Clone + Send + Sync + 'static,
    {
        let lock = || self.0.made.lock().unwrap_or_else(PoisonError::into_inner);
        let mut kept = lock();
        let found = kept.iter().enumerate().find_map(|(index, entry)| {
            let (_, value) = entry.downcast_ref::<(K, T)>().filter(|entry| entry.0 == key)?;
            Some((index, value.clone()))
        });
        if let Some((index, value)) = found {
            kept[index..].rotate_left(1);
            return Ok(value);
        }
        // One value may be made from another.
        drop(kept);
        let value = make()?;
        let mut kept = lock();
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push(Box::new((key, value.clone())));
        Ok(value)
    }
}

impl Value for Asset {
    fn check(&self) -> Result<()> {
        self.bytes().map(drop)
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&*self.0, &*other.0);
        own.path == other.path && (own.path.is_some() || own.bytes == other.bytes)
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Asset").field(&self.name()).finish()
    }
}

impl Serialize for Asset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Asset {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        match Source::being_parsed().filter(|_| !written.is_empty()) {
            Some(source) => source.asset(&written).map_err(de::Error::custom),
            None => Ok(Self::new(written)),
        }
    }
}
