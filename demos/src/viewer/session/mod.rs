//! The scene that is open, its runs, and what can be done with them. Keys and buttons both end up here.
//!
//! It draws nothing and needs no window. Its files are read through the registry, and written through a [`Store`].

mod backup;
mod editing;
mod rival;
mod saving;
mod scenes;
#[cfg(test)]
mod tests;
mod time;

use std::{path::PathBuf, time::Duration};

use pbd2d::{Error, Result, Scene, Simulation, World};

use super::{clock::Clock, menu::Verdict, player::Player, recording::Recording, watch::Watch};
use crate::{
    catalog::Catalog,
    draw::{Framing, View},
    editor::{Document, Draft, Store},
    overrides::Overrides,
};
use backup::Backup;
pub use editing::cause_of;
pub use rival::Rival;
pub use saving::{Answer, Intent, Question};
pub use scenes::Entry;
pub use time::SPEEDS;

const NOTICE_TIME: Duration = Duration::from_secs(5);

pub struct Session {
    pub catalog: Catalog,
    pub store: Box<dyn Store>,
    overrides: Overrides,
    /// The scene that the command line names. The paths of `--set` lead into it alone.
    first: Option<PathBuf>,
    /// Whether that is the one that was last opened.
    is_first: bool,
    pub entries: Vec<Entry>,
    /// The entry that is open. A new scene has none until it is saved.
    pub current: Option<usize>,
    document: Document,
    /// The text as it was read, to which the overrides refer.
    opened: Draft,
    pub player: Player,
    pub rival: Option<Rival>,
    pub framing: Framing,
    clock: Clock,
    pub paused: bool,
    /// Seconds of the scene in one of real time.
    pub speed: f64,
    pub recording: Recording,
    /// The view that the user has made by panning or zooming.
    pub chosen_view: Option<View>,
    /// Counts the scenes that have been opened.
    pub openings: u64,
    /// Counts the starts of the run and the edits that it has taken up.
    pub revision: u64,
    /// Why the scene that was last asked for is not the one that is playing.
    refusal: Option<Error>,
    /// Why the text that was last typed is not the document's. Until it is mended, nothing is edited or saved.
    typo: Option<Error>,
    /// With the time for which it has been shown.
    notice: Option<(Verdict, Duration)>,
    pub question: Option<Question>,
    /// Why the last answer to it has failed.
    pub objection: Option<Error>,
    /// What waits for the edits to be saved or given up.
    intent: Option<Intent>,
    /// The user has quit.
    pub is_over: bool,
    watch: Watch,
    /// That of the document, and that of the rival.
    backups: [Backup; 2],
}

impl Session {
    /// Loads the first scene. A file that is there but does not load leaves an empty stage, and waits for a mend.
    pub fn new(
        catalog: Catalog,
        scene: PathBuf,
        overrides: Overrides,
        store: Box<dyn Store>,
    ) -> Result<Self> {
        let registry = catalog.registry();
        let (document, refusal) = match scenes::read(&scene, &catalog) {
            Err(error) if registry.files().locate(&scene).is_ok() => {
                (Document::made(Scene::new(), registry)?, Some(error))
            }
            document => (document?, None),
        };
        Self::showing(catalog, Some(scene), (document, refusal), overrides, store)
    }

    /// Begins with a document that stands for `scene`, or for a new one, and with why it is not the real thing.
    pub fn showing(
        catalog: Catalog,
        scene: Option<PathBuf>,
        (document, refusal): (Document, Option<Error>),
        overrides: Overrides,
        store: Box<dyn Store>,
    ) -> Result<Self> {
        let registry = catalog.registry();
        let flags = if refusal.is_some() { &Overrides::default() } else { &overrides };
        let player = editing::build(&document, document.draft(), flags, registry)?;
        let mut entries: Vec<_> = catalog.listings().iter().map(Entry::listed).collect();
        let mut session = Self {
            paused: scene.is_none(),
            first: scene.clone(),
            is_first: true,
            current: scene.map(|scene| Entry::find_or_add(&mut entries, scene).0),
            framing: Framing::foreseen(player.simulation(), &player.scene, registry),
            opened: document.draft().clone(),
            catalog,
            store,
            overrides,
            entries,
            document,
            player,
            rival: None,
            clock: Clock::new(),
            speed: 1.0,
            recording: Recording::default(),
            chosen_view: None,
            openings: 0,
            revision: 0,
            refusal,
            typo: None,
            notice: None,
            question: None,
            objection: None,
            intent: None,
            is_over: false,
            watch: Watch::default(),
            backups: Default::default(),
        };
        // From now on, as the window may take a while to open.
        session.watch_files();
        Ok(session)
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn draft(&self) -> &Draft {
        self.document.draft()
    }

    /// Whether either run has edits that are not saved.
    pub fn has_edits(&self) -> bool {
        self.document.is_edited() || self.rival_edits().is_some()
    }

    pub fn world(&self) -> &World {
        self.player.simulation().world()
    }

    /// From left to right.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.rival.iter().map(|rival| &rival.player).chain([&self.player])
    }

    pub fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.rival.iter_mut().map(|rival| &mut rival.player).chain([&mut self.player])
    }

    /// Changes each run and not the scene, or shows why that cannot be done.
    pub fn poke(&mut self, poke: impl Fn(&mut Simulation) -> Result<()>) {
        let outcome =
            self.players_mut().map(|player| player.change(&poke)).fold(Ok(()), Result::and);
        self.complain(outcome);
    }

    pub fn toggle_profiler(&mut self) {
        let is_metered = self.player.meter.is_none();
        self.players_mut().for_each(|player| player.set_metered(is_metered));
    }

    pub fn toggle_gif(&mut self, view: &View) {
        if self.recording.is_filming() {
            return self.finish_gif();
        }
        let outcome = self.recording.start_gif(view);
        self.complain(outcome);
    }

    fn finish_gif(&mut self) {
        if let Some(written) = self.recording.finish_gif(self.player.simulation()) {
            self.announce_file(written);
        }
    }

    pub fn announce_file(&mut self, written: Result<String>) {
        if let Some(name) = self.complain(written) {
            self.inform(format!("Wrote {name}"));
        }
    }

    /// Shows the error, if there is one.
    pub fn complain<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| self.notify(Verdict { text: cause_of(&error), is_refused: true }))
            .ok()
    }

    pub fn inform(&mut self, text: impl Into<String>) {
        self.notify(Verdict { text: text.into(), is_refused: false });
    }

    pub fn notify(&mut self, verdict: Verdict) {
        self.notice = Some((verdict, Duration::ZERO));
    }

    pub fn notice(&self) -> Option<&Verdict> {
        self.notice.as_ref().filter(|(_, shown)| *shown < NOTICE_TIME).map(|it| &it.0)
    }

    pub fn error(&self) -> Option<&Error> {
        let refusal = self.refusal.as_ref().or(self.typo.as_ref());
        refusal.or_else(|| self.players().find_map(|player| player.failure.as_ref()))
    }

    /// Puts the files that are being written in place.
    pub fn close(mut self) -> Result<()> {
        if let Some(failure) = self.recording.failure.take() {
            self.back_up(Duration::MAX);
            return Err(failure);
        }
        let simulation = self.player.simulation();
        let gif = self.recording.finish_gif(simulation).transpose();
        match self.recording.trace {
            // A failed step, too, has left the world in mid-frame.
            Some(trace) if self.player.failure.is_some() || simulation.is_in_frame() => {
                trace.commit()?;
            }
            Some(trace) => trace.finish(simulation.world())?,
            None => {}
        }
        gif.map(|_| ())
    }
}
