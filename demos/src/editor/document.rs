//! A scene that is being edited: its text, where that came from, and whether it has been saved.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use pbd2d::{Error, Params, Registry, Result, Scene, Simulation, settings::Physics};

use super::{
    Draft, Embedded, Text,
    encoding::Encoding,
    history::History,
    storage::{self, Place},
};

const NEW_SCENE: &str = r#"Scene(
    version: 1,
    settings: (substeps: 16),
    schedule: Standard(),
    camera: (center: (0, 2.4), size: (10.6, 6)),
    entities: {
        "floor": [Ground()],
        "left wall": [Ground(at: (-5, 0), normal: (1, 0))],
        "right wall": [Ground(at: (5, 0), normal: (-1, 0))],
    },
)
"#;

/// Every edit that it accepts leaves a scene that opens.
#[derive(Clone)]
pub struct Document {
    pub(super) registry: Registry,
    pub(super) place: Place,
    /// A scene that was made in Rust. The text then holds only its tuning.
    pub(super) made: Option<Scene>,
    pub(super) encoding: Encoding,
    pub(super) draft: Draft,
    /// As it was read or last written.
    pub(super) saved: Draft,
    pub(super) history: History,
}

/// What has come of reading the file again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reloaded {
    /// The text is the file's, or the file is as it was.
    Done,
    /// The file has changed, and the edits to the tuning have been made again in it.
    Merged,
    /// Both have changed, so nothing has been done.
    Conflict,
}

impl Document {
    /// A floor between two walls.
    pub fn new(registry: &Registry) -> Result<Self> {
        Self::read(Place::new_scene(), NEW_SCENE.as_bytes(), registry)
    }

    /// Opens a file of the registry's, or else one of `embedded`.
    pub fn open(path: PathBuf, embedded: Option<Embedded>, registry: &Registry) -> Result<Self> {
        let place = embedded.map_or(Place::File(path.clone()), |files| Place::BuiltIn(path, files));
        let bytes = storage::read(&*place.files(registry), place.path())?;
        Self::read(place, &bytes, registry)
    }

    /// Opens a text that has no file. The files that it names are the registry's.
    pub fn unsaved(name: PathBuf, bytes: &[u8], registry: &Registry) -> Result<Self> {
        Self::read(Place::Unsaved(name), bytes, registry)
    }

    /// For a scene that has no text. Only its settings and its schedule can be edited, and it cannot be saved.
    pub fn made(scene: Scene, registry: &Registry) -> Result<Self> {
        let physics = Physics::of(Simulation::new(&scene, registry)?.world());
        let fields = scene.timing().fields().into_iter().chain(physics.fields());
        let given = fields
            .filter(|field| field.value != "None")
            .map(|it| format!("{}: {}", it.name, it.value));
        let text = Text::parse(format!("Scene(settings: ({}))", Vec::from_iter(given).join(", ")))?;
        let draft = Draft { text, included: Arc::default() };
        Ok(Self {
            made: Some(scene),
            ..Self::of(Place::new_scene(), Encoding::Utf8, draft, registry)
        })
    }

    fn read(place: Place, bytes: &[u8], registry: &Registry) -> Result<Self> {
        // The loader's errors come first, since they name the line.
        let scene = place.load(bytes, registry)?;
        Simulation::new(&scene, registry)?;
        let (encoding, source) = Encoding::decode(bytes);
        // The loader never reads the values of a template that is not used, and so lets them be anything.
        let Ok(text) = Text::parse(source) else { return Self::made(scene, registry) };
        let included = storage::included(&text, place.path(), &*place.files(registry)).into();
        Ok(Self::of(place, encoding, Draft { text, included }, registry))
    }

    fn of(place: Place, encoding: Encoding, draft: Draft, registry: &Registry) -> Self {
        let (registry, saved) = (registry.clone(), draft.clone());
        Self { registry, place, made: None, encoding, draft, saved, history: History::default() }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// As it was read or last saved.
    pub fn saved(&self) -> &Draft {
        &self.saved
    }

    /// Its file, once it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Place::File(path) = &self.place { Some(path) } else { None }
    }

    /// What errors call its text.
    #[cfg(target_family = "wasm")]
    pub fn name(&self) -> &Path {
        self.place.path()
    }

    pub fn has_text(&self) -> bool {
        self.made.is_none()
    }

    pub fn expect_text(&self) -> Result<()> {
        let cause =
            "this scene has no RON text that can be edited or saved; New begins one that has";
        if self.has_text() { Ok(()) } else { Err(Error::input(cause)) }
    }

    pub fn is_edited(&self) -> bool {
        self.draft.text.source() != self.saved.text.source()
    }

    /// What saving would write.
    pub fn bytes(&self) -> Vec<u8> {
        self.bytes_of(&self.draft)
    }

    pub fn bytes_of(&self, draft: &Draft) -> Vec<u8> {
        self.encoding.encode(draft.text.source())
    }

    /// The scene that a draft describes, just as its file would give it.
    pub fn scene(&self, draft: &Draft) -> Result<Scene> {
        let Some(mut scene) = self.made.clone() else {
            return self.place.load(&self.bytes_of(draft), &self.registry);
        };
        let tuning = draft.tuning();
        let settings =
            tuning.settings.iter().map(|(name, value)| (format!("settings.{name}"), value));
        let defaults = self.registry.settings().flat_map(|kind| &kind.fields);
        let is_reset = |name: &str| {
            self.saved.tuning().settings.contains_key(name) && !tuning.settings.contains_key(name)
        };
        let reset = defaults
            .filter(|it| is_reset(it.name))
            .map(|it| (format!("settings.{}", it.name), &it.value));
        let schedule = tuning.schedule.iter().map(|value| ("schedule".to_owned(), value));
        for (path, value) in settings.chain(reset).chain(schedule) {
            scene.set(&path, value, &self.registry)?;
        }
        Ok(scene)
    }

    /// Makes an edit, which `label` names for undoing. If it fails or leaves a scene that does not open, nothing
    /// changes. Edits of the same `gesture` in a row are undone together.
    pub fn edit<T>(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Draft) -> Result<T>,
    ) -> Result<T> {
        let mut draft = self.draft.clone();
        let outcome = change(&mut draft)?;
        if draft.text.source() != self.draft.text.source() {
            if !self.has_text() && draft.contents() != self.draft.contents() {
                self.expect_text()?;
            }
            Simulation::new(&self.scene(&draft)?, &self.registry)?;
            self.history.record(self.draft.text.source().clone(), label, gesture);
            self.draft = draft;
        }
        Ok(outcome)
    }

    /// Replaces the whole text, as an edit unless it `is_restored` from earlier work. If the new one does not
    /// open, nothing changes.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn retype(&mut self, source: &str, is_restored: bool) -> Result<()> {
        self.expect_text()?;
        let fresh = Self::read(self.place.clone(), &self.encoding.encode(source), &self.registry)?;
        fresh.expect_text()?;
        let old = std::mem::replace(&mut self.draft, fresh.draft);
        if !is_restored && old.text.source() != self.draft.text.source() {
            self.history.record(old.text.source().clone(), "typing", None);
        }
        Ok(())
    }

    /// What the edit is called that [`Document::travel`] would undo, or else redo.
    pub fn next_edit(&self, is_undo: bool) -> Option<&str> {
        self.history.next(is_undo)
    }

    /// Undoes an edit, or else redoes one, if there is any.
    pub fn travel(&mut self, is_undo: bool) -> Result<()> {
        if let Some(source) = self.history.travel(is_undo, self.draft.text.source().clone()) {
            self.draft.text = Text::parse(source)?;
        }
        Ok(())
    }

    /// Reads its file again. Taking the file's text can be undone, even if it `overrules` edits.
    pub fn reload(&mut self, overrules: bool) -> Result<Reloaded> {
        let files = self.registry.files();
        // A pipe cannot be read twice, and the text of a file that has gone is all that is left of it.
        let Some(path) = self.path().filter(|path| files.locate(path).is_ok()) else {
            return Ok(Reloaded::Done);
        };
        let bytes = storage::read(&*files, path)?;
        if bytes == self.encoding.encode(self.saved.text.source()) && !overrules {
            self.draft.included = storage::included(&self.draft.text, path, &*files).into();
            return Ok(Reloaded::Done);
        }
        let fresh = Self::read(self.place.clone(), &bytes, &self.registry)?;
        Ok(self.give_way_to(fresh, overrules))
    }

    /// Becomes a document that has been opened from the same source since.
    pub fn give_way_to(&mut self, mut fresh: Self, overrules: bool) -> Reloaded {
        let has_edits = self.is_edited() && !overrules && fresh.bytes() != self.bytes();
        if has_edits {
            let theirs = fresh.draft.tuning();
            // A comment that the file has gained would go with the value that is replaced.
            let is_untouched =
                |path| fresh.draft.text.passage(&path) == self.saved.text.passage(&path);
            let tuning =
                self.saved.tuning().merged(&self.draft.tuning(), &theirs).filter(|tuning| {
                    self.draft.contents() == self.saved.contents()
                        && theirs.changed_paths(tuning).into_iter().all(is_untouched)
                });
            if tuning.is_none_or(|tuning| {
                fresh.edit("", None, |draft| draft.retune(&tuning, &self.draft)).is_err()
            }) {
                return Reloaded::Conflict;
            }
        }
        if self.has_text() == fresh.has_text() {
            fresh.history = std::mem::take(&mut self.history);
            if fresh.draft.text.source() != self.draft.text.source() {
                fresh.history.record(self.draft.text.source().clone(), "reading the file", None);
            }
        }
        *self = fresh;
        if has_edits { Reloaded::Merged } else { Reloaded::Done }
    }
}
