//! The list of scenes, opening one, and reading it again.

use std::path::{Path, PathBuf};

use pbd2d::{Error, Result};

use super::{Intent, Question, Session, editing::build};
use crate::{
    catalog::{Catalog, Listing},
    editor::{Document, Reloaded},
    modes, terminal,
    viewer::{IS_IN_BROWSER, player::Player},
};

/// A line of the scene list.
pub struct Entry {
    /// A path, or a name in the catalog.
    pub scene: PathBuf,
    pub label: String,
    /// The heading under which it stands.
    pub subject: &'static str,
}

impl Entry {
    pub(super) fn listed(listing: &Listing) -> Self {
        let label = listing.name.clone();
        Self { scene: PathBuf::from(&label), label, subject: listing.subject }
    }

    /// The index of a scene, and whether it has been added at the top.
    pub(super) fn find_or_add(entries: &mut Vec<Self>, scene: PathBuf) -> (usize, bool) {
        if let Some(index) = entries.iter().position(|entry| entry.scene == scene) {
            return (index, false);
        }
        let label = terminal::plain(scene.file_name().unwrap_or(scene.as_os_str()).display());
        entries.insert(0, Self { scene, label, subject: "Files" });
        (0, true)
    }
}

/// `scene` is a path or a name in the catalog.
pub(super) fn read(scene: &Path, catalog: &Catalog) -> Result<Document> {
    match catalog.text_of(scene) {
        // There the text is edited freely, and must find the user's images as well as its own.
        Some((path, Some(embedded))) if IS_IN_BROWSER => {
            let text = embedded.iter().find(|(name, _)| path == Path::new(name));
            Document::unsaved(path, text.map_or(&[], |(_, text)| text), catalog.registry())
        }
        Some((path, embedded)) => Document::open(path, embedded, catalog.registry()),
        None => Document::made(catalog.scene(scene)?, catalog.registry()),
    }
}

impl Session {
    /// Takes up the first scene, once there is a window.
    pub fn begin(&mut self) {
        self.refusal.iter().for_each(|error| terminal::remark("error", error));
        self.recording.observe(self.player.simulation());
        self.introduce();
        self.point_to_backups();
    }

    /// What the scene that is open is called in the list.
    pub fn label(&self) -> &str {
        self.current.map_or("New scene", |entry| &self.entries[entry].label)
    }

    /// Lists a file, and returns its entry.
    pub(super) fn list(&mut self, file: PathBuf) -> usize {
        let (entry, is_added) = Entry::find_or_add(&mut self.entries, file);
        self.current = self.current.map(|current| current + usize::from(is_added));
        entry
    }

    /// Opens the scene that is so many further down the list.
    pub fn browse(&mut self, by: isize) {
        let next = self.current.map_or(0, |current| current as isize + by);
        let entry = &self.entries[next.rem_euclid(self.entries.len() as isize) as usize];
        self.request(Intent::Open(entry.scene.clone()));
    }

    /// Loads a scene of the list, or else a new one. A file that does not load is listed too, to be tried again.
    pub(super) fn load(
        &mut self,
        scene: Option<&Path>,
    ) -> Result<(Option<usize>, Document, Player)> {
        let entry = scene.map(|scene| self.list(scene.to_owned()));
        self.read_schedule_file()?;
        let registry = self.catalog.registry();
        let document =
            scene.map_or_else(|| Document::new(registry), |scene| read(scene, &self.catalog))?;
        let flags = self.flags(scene == self.first.as_deref());
        let player = build(&document, document.draft(), &flags, registry)?;
        Ok((entry, document, player))
    }

    pub(super) fn open(&mut self, (entry, document, player): (Option<usize>, Document, Player)) {
        self.chosen_view = self.chosen_view.filter(|_| entry == self.current);
        (self.opened, self.rival, self.refusal) = (document.draft().clone(), None, None);
        (self.document, self.current, self.typo) = (document, entry, None);
        self.is_first = entry.map(|entry| &self.entries[entry].scene) == self.first.as_ref();
        self.drop_backups();
        self.paused |= entry.is_none();
        self.openings += 1;
        self.take_up(player);
        self.reframe();
        self.introduce();
        self.point_to_backups();
    }

    /// Starts the scene again, reading its files anew. The edits stay, or else the user is asked.
    pub fn restart(&mut self) {
        self.reread(false);
    }

    pub(super) fn reread(&mut self, overrules: bool) {
        let known = self.document.saved().text.source().clone();
        match self.reload(overrules) {
            Err(error) => return self.refuse(error),
            Ok(Reloaded::Conflict) => self.question = Some(Question::ChangedOnDisk),
            Ok(Reloaded::Merged) => self.inform("Your schedule and settings are kept"),
            Ok(Reloaded::Done) => {}
        }
        if *self.document.saved().text.source() != known {
            self.opened = self.document.saved().clone();
        }
        self.refusal = None;
        self.run_anew();
        // The view of a scene that is being built stays as it is.
        if !self.document.is_edited() {
            self.reframe();
        }
        self.introduce();
    }

    fn reload(&mut self, overrules: bool) -> Result<Reloaded> {
        self.read_schedule_file()?;
        match self.current.filter(|_| !self.document.has_text()) {
            Some(entry) => Ok(self
                .document
                .give_way_to(read(&self.entries[entry].scene, &self.catalog)?, overrules)),
            None => self.document.reload(overrules),
        }
    }

    fn read_schedule_file(&mut self) -> Result<()> {
        if let Some(file) = &self.overrides.schedule_file {
            self.overrides.schedule = Some(modes::load(file, self.catalog.registry())?);
        }
        Ok(())
    }

    pub(super) fn refuse(&mut self, error: Error) {
        terminal::remark("error", &error);
        self.refusal = Some(error);
        self.watch_files();
    }

    fn introduce(&mut self) {
        terminal::warn(&self.player.simulation().warnings());
        self.watch_files();
    }

    /// Those of the scene, and the one in which it has gone wrong.
    pub(super) fn watch_files(&mut self) {
        let own = self.current.map(|entry| self.entries[entry].scene.clone());
        let own = own.filter(|own| {
            self.document.path().is_some() || self.catalog.registry().files().locate(own).is_ok()
        });
        // Those of a built-in scene are not on the disk.
        let named = self.player.scene.files().iter().filter(|file| file.is_absolute()).cloned();
        let faulty =
            self.refusal.iter().filter_map(Error::location).map(|place| PathBuf::from(&place.file));
        self.watch
            .follow(named.chain(own).chain(faulty).chain(self.overrides.schedule_file.clone()));
    }
}
