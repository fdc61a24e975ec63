//! Edits, and how the runs follow them.
//!
//! A run takes up a new schedule, a switch and the common settings where it is. Any other edit starts it again.

use std::{collections::BTreeSet, fmt::Display};

use pbd2d::{Error, Location, Registry, Result, Simulation, World, settings::Physics};

use super::{Clock, Player, Session, Verdict};
use crate::{
    draw::Framing,
    editor::{Document, Draft, Path, Tuning},
    overrides::Overrides,
    viewer::player::Retuning,
};

/// The settings that can change in the course of a run.
const LIVE_SETTINGS: [&str; 4] = ["substeps", "gravity", "damping", "sleep"];

pub(super) fn build(
    document: &Document,
    draft: &Draft,
    overrides: &Overrides,
    registry: &Registry,
) -> Result<Player> {
    let scene = overrides.apply(document.scene(draft)?, registry)?;
    let mut simulation = Simulation::new(&scene, registry)?;
    overrides.threads.map_or(Ok(()), |threads| simulation.set_threads(threads))?;
    // Their actions would do so only with the first step.
    let switches = draft.tuning().switched_off.into_iter().map(|system| (system, false)).collect();
    Retuning { switches, ..Retuning::default() }.apply(&mut simulation)?;
    Ok(Player::new(scene, simulation))
}

/// An error without its line, which is in a text that has not been kept.
pub fn cause_of(error: &Error) -> String {
    unplaced(error, error.location())
}

fn unplaced(message: impl Display, location: Option<&Location>) -> String {
    let (message, place) =
        (message.to_string(), location.map(|it| format!(":{}:{}: ", it.line, it.column)));
    place.and_then(|place| Some(message.split_once(&place)?.1.to_owned())).unwrap_or(message)
}

impl Session {
    /// Edits the scene, given the world as it runs. See [`Document::edit`].
    pub fn edit<T>(
        &mut self,
        label: &str,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Draft, &World) -> Result<T>,
    ) -> Result<T> {
        self.expect_mended()?;
        let (before, world) = (self.draft().clone(), self.player.simulation().world());
        let outcome = self.document.edit(label, gesture, |draft| change(draft, world))?;
        self.follow(label, &before);
        // The lines that are edited are those that run, so the text now has all of them.
        if self.is_schedule_overridden(&before) && !self.is_schedule_overridden(self.draft()) {
            let text = "The command line's schedule is now in the scene, and will be saved. Undo takes it out";
            self.notify(Verdict { text: text.to_owned(), is_refused: true });
        }
        Ok(outcome)
    }

    /// The same, but a refusal is shown.
    pub fn try_edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Draft, &World) -> Result<T>,
    ) -> Option<T> {
        let outcome = self.edit(label, None, change);
        self.complain(outcome)
    }

    /// Starts again with another text. If that does not load, its error is shown and the run goes on.
    /// See [`Document::retype`].
    #[cfg(any(test, target_family = "wasm"))]
    pub fn retype(&mut self, source: Result<&str>, is_restored: bool) {
        self.refusal = None;
        self.typo = source.and_then(|source| self.document.retype(source, is_restored)).err();
        if self.typo.is_none() {
            self.run_anew();
            self.reframe();
        }
    }

    /// Fails while the text that the user sees is not the one that would be edited or saved.
    pub(super) fn expect_mended(&self) -> Result<()> {
        if self.typo.is_none() { Ok(()) } else { Err(Error::input("mend the text first")) }
    }

    /// Undoes an edit, or else redoes one.
    pub fn travel(&mut self, is_undo: bool) {
        let Some(label) = self.document.next_edit(is_undo).map(str::to_owned) else { return };
        let before = self.draft().clone();
        let outcome = self.expect_mended().and_then(|()| self.document.travel(is_undo));
        self.inform(format!("{} {label}", if is_undo { "Undid" } else { "Redid" }));
        self.complain(outcome);
        self.follow(&label, &before);
    }

    /// `system` may also be the name of a call.
    pub fn toggle_system(&mut self, system: &str) {
        let is_on = !self.player.simulation().is_on(system);
        let label = format!("switching {system} {}", if is_on { "on" } else { "off" });
        // The text has nothing to say if it was a later action that switched it.
        if self.try_edit(&label, |draft, _| draft.switch(system, is_on)).is_some()
            && self.player.simulation().is_on(system) != is_on
        {
            let outcome = self.player.change(|simulation| simulation.switch(system, is_on));
            self.complain(outcome);
        }
    }

    /// Pauses with everything where the text puts it, which is how a scene is built on.
    pub fn go_to_start(&mut self) {
        self.paused = true;
        if !self.player.is_at_start() {
            self.run_anew();
        }
    }

    /// Whether flags make the run differ from the one that the saved scene would give.
    pub fn is_overridden(&self) -> bool {
        !self.flags_left(self.draft()).is_empty()
    }

    /// Those for the first scene, or else for any other.
    pub(super) fn flags(&self, is_first: bool) -> Overrides {
        let mut flags = self.overrides.clone();
        flags.set.retain(|_| is_first);
        flags
    }

    fn flags_left(&self, draft: &Draft) -> Overrides {
        self.flags(self.is_first).left_after(&self.opened, draft)
    }

    fn is_schedule_overridden(&self, draft: &Draft) -> bool {
        let flags = self.flags_left(draft);
        let mut parts = flags.set.iter().filter_map(|own| own.path.split('.').next());
        flags.schedule.is_some() || parts.any(|it| ["schedule", "systems", "passes"].contains(&it))
    }

    /// What is doubtful about the scene as it runs now.
    pub fn warnings(&self) -> Vec<String> {
        self.player.simulation().warnings().iter().map(|it| unplaced(it, it.location())).collect()
    }

    pub(super) fn build(&self, draft: &Draft) -> Result<Player> {
        build(&self.document, draft, &self.flags_left(draft), self.catalog.registry())
    }

    /// Starts the runs again from the text. If that does not load, they go on.
    pub(super) fn run_anew(&mut self) {
        match self.build(self.draft()) {
            Ok(player) => {
                let outcome = self.renew_rival();
                self.complain(outcome);
                self.take_up(player);
            }
            Err(error) => self.refuse(error),
        }
    }

    /// Before the first frame, the actions of an earlier text would undo a switch.
    pub(super) fn renew_actions(&mut self) {
        if self.world().frame() == 0 && self.player.has_switched() {
            self.run_anew();
        }
    }

    pub(super) fn take_up(&mut self, player: Player) {
        self.finish_gif();
        let is_metered = self.player.meter.is_some();
        (self.player, self.clock) = (player, Clock::new());
        self.players_mut().for_each(|player| player.set_metered(is_metered));
        self.revision += 1;
        self.recording.observe(self.player.simulation());
    }

    pub(super) fn reframe(&mut self) {
        self.framing = Framing::foreseen(
            self.player.simulation(),
            &self.player.scene,
            self.catalog.registry(),
        );
    }

    fn follow(&mut self, label: &str, before: &Draft) {
        if before.text.source() == self.draft().text.source() {
            return;
        }
        self.finish_swap(label, before);
        let (old, new, warned) = (before.tuning(), self.draft().tuning(), self.warnings());
        let changed = old.changed_settings(&new);
        let is_live = changed.iter().all(|name| LIVE_SETTINGS.contains(name))
            && before.contents() == self.draft().contents();
        // Whoever edits has seen the error. An empty stage has nothing else to show.
        self.refusal.take_if(|_| self.document.has_text());
        if is_live
            && self.rival.is_none()
            && self.player.failure.is_none()
            && !self.player.is_at_start()
        {
            let outcome = self.retune(&old, &new, &changed);
            self.complain(outcome);
            self.renew_actions();
        } else {
            self.run_anew();
        }
        let camera = |draft: &Draft| draft.text.get(&Path::to("camera")).map(|it| it.compact());
        if camera(before) != camera(self.draft()) {
            self.chosen_view = None;
            self.reframe();
        }
        self.watch_files();
        if let Some(warning) = self.warnings().into_iter().find(|warning| !warned.contains(warning))
        {
            self.notify(Verdict { text: format!("Warning: {warning}"), is_refused: true });
        }
    }

    fn retune(&mut self, old: &Tuning, new: &Tuning, changed: &BTreeSet<&str>) -> Result<()> {
        let fresh = self.build(self.draft())?;
        let (world, schedule) = (fresh.simulation().world(), fresh.simulation().schedule());
        let is_rescheduled = old.schedule != new.schedule;
        if is_rescheduled {
            self.player.change(|simulation| simulation.set_schedule(schedule.clone()))?;
        }
        self.revision += 1;
        // A system that has left the schedule and come back has lost its switch.
        let kept = new.switched_off.iter().filter(|_| is_rescheduled);
        let switched = old.switched_off.symmetric_difference(&new.switched_off).chain(kept);
        self.player.retune(Retuning {
            substeps: changed.contains("substeps").then(|| world.timing().substeps),
            physics: changed.iter().any(|name| *name != "substeps").then(|| Physics::of(world)),
            switches: switched
                .map(|name| (name.clone(), !new.switched_off.contains(name)))
                .collect(),
        })
    }
}
