//! Which scene is playing, and what can be done with it. Keys and buttons both end up here.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use pbd2d::{Error, Result, Simulation, Stride};

use super::{menu::Verdict, player::Player, recording::Recording, watch::Watch};
use crate::{
    catalog::{Catalog, Listing},
    draft::unplaced,
    draw::View,
    modes,
    overrides::Overrides,
    terminal,
};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const EDITS_KEPT: &str = "Your schedule is kept. Pick the scene in the list to go back to its own";
const EDITS_LOST: &str = "The file has a new schedule, which replaces yours";

/// A line of the scene list.
pub struct Entry {
    /// A path, or a name in the catalog.
    scene: PathBuf,
    pub label: String,
    pub is_benchmark: bool,
}

impl Entry {
    fn listed(listing: &Listing) -> Self {
        let (label, is_benchmark) = (listing.name.clone(), listing.is_benchmark());
        Self { scene: PathBuf::from(&label), label, is_benchmark }
    }

    fn file(path: PathBuf) -> Self {
        let label = terminal::plain(path.file_name().unwrap_or(path.as_os_str()).display());
        Self { scene: path, label, is_benchmark: false }
    }
}

pub struct Session {
    pub catalog: Catalog,
    overrides: Overrides,
    pub entries: Vec<Entry>,
    /// The entry that is playing.
    pub current: usize,
    pub player: Player,
    pub paused: bool,
    pub recording: Recording,
    /// The view that the user has made by panning or zooming.
    pub chosen_view: Option<View>,
    /// Counts the starts of scenes.
    pub starts: u64,
    /// Why the scene that was last asked for is not the one that is playing.
    refusal: Option<Error>,
    notice: Option<(Verdict, Instant)>,
    watch: Watch,
}

impl Session {
    /// Loads the first scene, so that a bad one is refused before any window opens.
    pub fn new(catalog: Catalog, scene: PathBuf, overrides: Overrides) -> Result<Self> {
        let player = Player::load(&scene, &catalog, &overrides)?;
        let mut entries: Vec<_> = catalog.listings().iter().map(Entry::listed).collect();
        let current = entries.iter().position(|entry| entry.scene == scene).unwrap_or_else(|| {
            entries.insert(0, Entry::file(scene));
            0
        });
        Ok(Self {
            catalog,
            overrides,
            entries,
            current,
            player,
            paused: false,
            recording: Recording::default(),
            chosen_view: None,
            starts: 0,
            refusal: None,
            notice: None,
            watch: Watch::default(),
        })
    }

    /// Takes up a scene that has just been loaded.
    pub fn begin(&mut self) -> Result<()> {
        for warning in self.player.simulation().warnings() {
            terminal::remark("warning", unplaced(warning));
        }
        let own = Some(&self.entries[self.current].scene).filter(|path| path.is_file());
        let files = self.player.scene.files().iter().chain(own);
        self.watch.follow(files.chain(&self.overrides.schedule_file).cloned());
        self.recording.observe(self.player.simulation())
    }

    /// Lets real time pass. Here and below, only writing the trace can fail.
    pub fn pass(&mut self, elapsed: Duration) -> Result<()> {
        if self.watch.has_changed(elapsed) {
            self.restart()?;
        }
        if self.recording.is_gif_full() {
            self.finish_gif();
        }
        let outcome =
            if self.paused { Ok(()) } else { self.player.play(elapsed, &mut self.recording) };
        if let Some(text) = std::mem::take(&mut self.player.warnings).pop() {
            self.notify(Verdict { text, is_refused: true });
        }
        outcome
    }

    /// Pauses, and goes on by one stride.
    pub fn step(&mut self, stride: Stride) -> Result<()> {
        self.paused = true;
        self.player.step_once(stride, &mut self.recording)
    }

    /// Pauses at the moment of the history that is nearest before `frame`.
    pub fn rewind(&mut self, frame: u64) {
        self.finish_gif();
        self.paused = true;
        let outcome = self.player.rewind(frame);
        self.complain(outcome);
    }

    /// Changes the simulation, or shows why that cannot be done. Returns whether it could.
    pub fn change(&mut self, change: impl FnOnce(&mut Simulation) -> Result<()>) -> bool {
        let outcome = self.player.change(change);
        self.complain(outcome)
    }

    pub fn toggle_system(&mut self, system: &'static str) {
        let outcome = self.player.toggle(system);
        self.complain(outcome);
    }

    /// Plays a file, and lists it. One that does not load is listed too, to be tried again.
    pub fn open(&mut self, file: PathBuf) -> Result<()> {
        let entry =
            self.entries.iter().position(|entry| entry.scene == file).unwrap_or_else(|| {
                self.entries.insert(0, Entry::file(file));
                self.current += 1;
                0
            });
        self.start(entry)
    }

    /// Plays an entry from its beginning. If it does not load, the present scene goes on.
    pub fn start(&mut self, entry: usize) -> Result<()> {
        let loaded = self.load(entry);
        self.play(entry, loaded)
    }

    /// Starts the present entry again, with what the user has done to its schedule.
    pub fn restart(&mut self) -> Result<()> {
        let mut loaded = self.load(self.current);
        if let Ok(player) = &mut loaded
            && self.player.is_edited()
        {
            let outcome = player.inherit(&self.player).map(|is_kept| {
                let text = if is_kept { EDITS_KEPT } else { EDITS_LOST };
                self.notify(Verdict { text: text.to_owned(), is_refused: false });
            });
            self.complain(outcome);
        }
        self.play(self.current, loaded)
    }

    fn play(&mut self, entry: usize, loaded: Result<Player>) -> Result<()> {
        match loaded {
            Ok(mut player) => {
                self.finish_gif();
                player.set_metered(self.player.meter.is_some());
                self.chosen_view = self.chosen_view.filter(|_| entry == self.current);
                (self.player, self.current, self.refusal) = (player, entry, None);
                self.starts += 1;
                self.begin()
            }
            Err(error) => {
                terminal::remark("error", &error);
                self.refusal = Some(error);
                Ok(())
            }
        }
    }

    fn load(&mut self, entry: usize) -> Result<Player> {
        if let Some(file) = &self.overrides.schedule_file {
            self.overrides.schedule = Some(modes::load(file, self.catalog.registry())?);
        }
        Player::load(&self.entries[entry].scene, &self.catalog, &self.overrides)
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
        let outcome = written
            .map(|name| self.notify(Verdict { text: format!("Wrote {name}"), is_refused: false }));
        self.complain(outcome);
    }

    /// Shows the error, if there is one. Returns whether all was well.
    fn complain(&mut self, outcome: Result<()>) -> bool {
        let refused = |error: Error| Verdict { text: error.to_string(), is_refused: true };
        outcome.map_err(|error| self.notify(refused(error))).is_ok()
    }

    pub fn notify(&mut self, verdict: Verdict) {
        self.notice = Some((verdict, Instant::now()));
    }

    pub fn notice(&self) -> Option<&Verdict> {
        self.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_TIME).map(|it| &it.0)
    }

    pub fn error(&self) -> Option<&Error> {
        self.refusal.as_ref().or(self.player.failure.as_ref())
    }

    /// Puts the files that are being written in place.
    pub fn close(mut self) -> Result<()> {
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
