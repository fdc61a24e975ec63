//! Reading and saving a document. Files are read through the registry, and written through a [`Store`].

use std::{
    collections::HashMap,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use pbd2d::{Error, FileSource, Registry, Result, Scene, Simulation, limits};

use super::{Document, Draft, Text, encoding::Encoding, quote, tree, tree::Value};

/// Files inside the program, each as its path and its contents.
pub type Embedded = &'static [(&'static str, &'static [u8])];

/// How many folders up a relative path may lead. Beyond that it is written from the root.
const MOST_PARENTS: usize = 4;

/// Where the registry's files can be written.
pub trait Store {
    /// Writes a whole file, or fails and leaves what was there.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()>;
    /// Makes a folder and those above it, unless they exist.
    fn make_folder(&self, path: &Path) -> Result<()>;
    /// Deletes a file, if it can.
    fn remove(&self, path: &Path);
    /// The names in a folder, in order. Those of folders end in `/`.
    fn list(&self, folder: &Path) -> Vec<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    Done,
    /// Nothing has been written, as the file holds something that the document has not read.
    WouldReplace,
}

/// Where a document's text came from, which gives the paths in it their meaning.
#[derive(Clone)]
pub enum Place {
    /// It has a name but no file.
    Unsaved(PathBuf),
    File(PathBuf),
    BuiltIn(PathBuf, Embedded),
}

impl Place {
    pub fn new_scene() -> Self {
        Self::Unsaved("new scene".into())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Unsaved(path) | Self::File(path) | Self::BuiltIn(path, _) => path,
        }
    }

    pub fn files(&self, registry: &Registry) -> Arc<dyn FileSource> {
        if let Self::BuiltIn(_, files) = self { Arc::new(*files) } else { registry.files() }
    }

    /// The scene that a file with these bytes would give here.
    pub fn load(&self, bytes: &[u8], registry: &Registry) -> Result<Scene> {
        let (path, others) = (self.path().to_owned(), self.files(registry));
        let located = others.locate(&path).unwrap_or_else(|_| path.clone());
        Scene::load(
            self.path(),
            registry.clone().set_files(Unsaved { path, located, bytes: bytes.to_vec(), others }),
        )
    }
}

/// Files, with other contents for one of them.
struct Unsaved {
    path: PathBuf,
    located: PathBuf,
    bytes: Vec<u8>,
    others: Arc<dyn FileSource>,
}

impl FileSource for Unsaved {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if path == self.located { Ok(Box::new(&self.bytes[..])) } else { self.others.open(path) }
    }

    fn locate(&self, path: &Path) -> io::Result<PathBuf> {
        if path == self.path { Ok(self.located.clone()) } else { self.others.locate(path) }
    }
}

/// Of a file that is too large, enough for the loader to say so.
pub fn read(files: &dyn FileSource, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = files.open(files.locate(path).as_deref().unwrap_or(path));
    match file.and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::input(format!("cannot read {}: {cause}", path.display()))),
    }
}

/// The file that the one at `from` means by a path.
fn beside(from: &Path, written: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The files that the text of the one at `main` includes, and those that they do. The paths in their templates are
/// as `main` would write them, since an edit may copy one there.
pub fn included(text: &Text, main: &Path, files: &dyn FileSource) -> Vec<Text> {
    let named = |text: &Text, from: &Path| {
        let calls = text.items(&tree::Path::to("include"));
        Vec::from_iter(calls.filter_map(|call| Some(beside(from, &call.items().next()?.string()?))))
    };
    let (mut waiting, mut seen, mut all) = (named(text, main), Vec::new(), Vec::new());
    while let Some(path) = waiting.pop() {
        if let Some(located) = files.locate(&path).ok().filter(|located| !seen.contains(located))
            && let Ok(mut text) =
                read(files, &path).and_then(|bytes| Text::parse(Encoding::decode(&bytes).1))
        {
            waiting.extend(named(&text, &path));
            seen.push(located);
            let (templates, mut found) = (tree::Path::to("templates"), Vec::new());
            text.get(&templates).into_iter().for_each(|all| paths_in(all, &templates, &mut found));
            let changes = found.into_iter().filter_map(|(at, written)| {
                Some((at, quote(&rerouted(&written, [&path, main], files)?)))
            });
            all.extend(text.set_all(&Vec::from_iter(changes)).ok().map(|()| text));
        }
    }
    all
}

/// The paths of files that a text names, each with where it stands.
fn paths_in(value: Value<'_>, at: &tree::Path, found: &mut Vec<(tree::Path, String)>) {
    for (step, item) in value.steps().filter(|(_, item)| item.raw().contains('"')) {
        let is_field = value.bracket() == Some('(');
        let is_path =
            is_field && (value.name() == "File" || matches!(item.key(), Some("path" | "texture")));
        match item.string().filter(|_| is_path) {
            Some(path) => found.push((at.then(step), path)),
            None => paths_in(item, &at.then(step), found),
        }
    }
}

/// What a file at `to` must write to mean what one at `from` means by `written`.
fn rerouted(written: &str, [from, to]: [&Path; 2], files: &dyn FileSource) -> Option<String> {
    let located = files.locate(&beside(from, written)).ok()?;
    let parts = Vec::from_iter(located.iter().map(|part| part.to_string_lossy()));
    let relative = (0..=MOST_PARENTS).flat_map(|parents| {
        let parts = &parts;
        (1..parts.len()).rev().map(move |first| "../".repeat(parents) + &parts[first..].join("/"))
    });
    let mut all =
        [written.to_owned()].into_iter().chain(relative).chain(located.to_str().map(String::from));
    all.find(|path| files.locate(&beside(to, path)).is_ok_and(|found| found == located))
}

impl Document {
    /// Writes it to `path`, which becomes its file. The files that it names are still found from there. If that
    /// fails, or another's work is in the way and it may not `replace` that, nothing changes.
    pub fn save(&mut self, path: &Path, replaces: bool, store: &dyn Store) -> Result<Saved> {
        self.expect_text()?;
        let files = self.registry.files();
        let located = files.locate(path).ok();
        let is_own = self.path().is_some_and(|own| {
            own == path || located.is_some() && files.locate(own).ok() == located
        });
        if located.is_some()
            && !replaces
            && !(is_own && read(&*files, path)? == self.encoding.encode(self.saved.text.source()))
        {
            return Ok(Saved::WouldReplace);
        }
        let mut moved = self.clone();
        if self.path() != Some(path) {
            moved.move_to(path, store)?;
        }
        store.write(path, &moved.bytes())?;
        *self = Self { saved: moved.draft.clone(), ..moved };
        Ok(Saved::Done)
    }

    fn move_to(&mut self, path: &Path, store: &dyn Store) -> Result<()> {
        let opens = |it: &Self| Simulation::new(&it.scene(&it.draft)?, &it.registry).map(drop);
        let (did_open, files) = (opens(self).is_ok(), self.registry.files());
        let old = std::mem::replace(&mut self.place, Place::File(path.to_owned()));
        let mut known = HashMap::new();
        // Earlier texts change too, so that undoing never leads to a path that is wrong here.
        let mut rewrite = |source: &Arc<str>| {
            let (mut text, mut found) = (Text::parse(source.clone())?, Vec::new());
            paths_in(text.root(), &tree::Path::default(), &mut found);
            for (at, written) in found {
                if !known.contains_key(&written) {
                    if let Place::BuiltIn(_, embedded) = old {
                        unpack(
                            &read(&embedded, Path::new(&written))?,
                            &beside(path, &written),
                            &*files,
                            store,
                        )?;
                    }
                    let is_on_disk = !matches!(old, Place::BuiltIn(..));
                    let new =
                        rerouted(&written, [old.path(), path], &*files).filter(|_| is_on_disk);
                    known.insert(written.clone(), new.filter(|new| *new != written));
                }
                known[&written].iter().try_for_each(|new| text.set(&at, &quote(new)))?;
            }
            Ok(text.source().clone())
        };
        self.history.rewrite(&mut rewrite)?;
        let text = Text::parse(rewrite(self.draft.text.source())?)?;
        self.draft = Draft { included: included(&text, path, &*files).into(), text };
        // If something that it names has broken meanwhile, the edits are still worth saving.
        if did_open { opens(self) } else { Ok(()) }
    }
}

/// Puts a built-in file where a saved scene will look for it.
fn unpack(bytes: &[u8], path: &Path, files: &dyn FileSource, store: &dyn Store) -> Result<()> {
    match read(files, path) {
        Ok(found) if found == bytes => Ok(()),
        Ok(_) => Err(Error::input(format!(
            "the scene needs its own {}, and another file is there",
            path.display()
        ))),
        Err(_) => {
            path.parent().map_or(Ok(()), |folder| store.make_folder(folder))?;
            store.write(path, bytes)
        }
    }
}
