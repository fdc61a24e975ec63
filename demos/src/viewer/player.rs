//! One run of a scene.

use std::collections::BTreeMap;

use pbd2d::{Error, Result, Scene, Simulation, Stride, settings::Physics, state::Pointer};

use super::{
    hand::Hand,
    history::History,
    host::now,
    meter::Meter,
    moves::Moves,
    overlays::{Overlays, paint_arrows},
};
use crate::{
    draw::{Canvas, Painter, View},
    terminal,
    troubles::Troubles,
};

/// The weight of the newest step in the time that is shown.
const SMOOTHING: f64 = 0.05;

pub struct Player {
    pub scene: Scene,
    simulation: Simulation,
    painter: Painter,
    pub hand: Hand,
    pub history: History,
    pub meter: Option<Meter>,
    /// Of the last stride, if that was less than a frame.
    pub moves: Option<Moves>,
    /// What stopped the simulation.
    pub failure: Option<Error>,
    /// Of recent steps, in seconds.
    pub step_time: Option<f64>,
    troubles: Troubles,
    /// What the scene has said while running, until that is shown.
    pub warnings: Vec<String>,
    /// It has been changed since it was built.
    is_changed: bool,
    retuning: Retuning,
}

/// The edits that a run has taken up on its way. Its snapshots from before them know nothing of these.
#[derive(Clone, Default)]
pub struct Retuning {
    pub substeps: Option<u32>,
    pub physics: Option<Physics>,
    pub switches: BTreeMap<String, bool>,
}

impl Retuning {
    pub fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        self.substeps.map_or(Ok(()), |substeps| simulation.set_substeps(substeps))?;
        if let Some(physics) =
            self.physics.clone().filter(|new| *new != Physics::of(simulation.world()))
        {
            let world = simulation.world_mut();
            world.insert_resource(physics);
            Vec::from_iter(world.ids()).into_iter().for_each(|id| world.wake(id));
        }
        for (system, is_on) in &self.switches {
            if simulation.schedule().contains(system) {
                simulation.switch(system, *is_on)?;
            }
        }
        Ok(())
    }
}

impl Player {
    pub fn new(scene: Scene, simulation: Simulation) -> Self {
        let mut painter = Painter::default();
        painter.observe(&simulation);
        let mut history = History::default();
        history.keep(&simulation, false);
        Self {
            scene,
            simulation,
            painter,
            hand: Hand::default(),
            history,
            meter: None,
            moves: None,
            failure: None,
            step_time: None,
            troubles: Troubles::default(),
            warnings: Vec::new(),
            is_changed: false,
            retuning: Retuning::default(),
        }
    }

    /// Whether the world is just as the scene's text says.
    pub fn is_at_start(&self) -> bool {
        let has_begun = self.simulation.world().frame() > 0 || self.simulation.is_in_frame();
        !(has_begun || self.is_changed || self.failure.is_some())
    }

    /// Whether it has taken up a switch, which the actions that it was built with know nothing of.
    pub fn has_switched(&self) -> bool {
        !self.retuning.switches.is_empty()
    }

    /// Goes on by one stride, and returns whether that has ended a frame. The cursor's way is shared out over
    /// `steps_left` frames.
    pub fn advance(&mut self, stride: Stride, steps_left: u32) -> bool {
        if self.failure.is_some() {
            return false;
        }
        self.moves = None;
        let outcome = if stride == Stride::Frame {
            let started = now();
            let outcome = self.hand.step(&mut self.simulation, steps_left);
            let taken = (now() - started).as_secs_f64();
            let usual = self.step_time.get_or_insert(taken);
            *usual += (taken - *usual) * SMOOTHING;
            outcome
        } else {
            Moves::of(&mut self.simulation, stride).map(|moves| self.moves = Some(moves))
        };
        if let Err(error) = outcome {
            terminal::remark("error", &error);
            self.failure = Some(error);
            return false;
        }
        self.painter.observe(&self.simulation);
        self.history.observe(&self.simulation, self.hand.is_in_use());
        if self.simulation.is_in_frame() {
            return false;
        }
        for trouble in self.troubles.new_in(self.simulation.world()) {
            terminal::remark("warning", &trouble);
            self.warnings.push(trouble);
        }
        self.meter.iter_mut().for_each(|meter| meter.observe(&mut self.simulation));
        true
    }

    /// `blend` goes from 0 for the frame before the last to 1 for the last.
    pub fn paint(&self, blend: f64, overlays: &Overlays, view: &View, canvas: &mut dyn Canvas) {
        // Overlays know only the present, so the bodies must not lag behind it.
        let is_exact = self.failure.is_some() || !overlays.systems.is_empty();
        let blend = if is_exact { 1.0 } else { blend };
        self.painter.paint(&self.simulation, blend, !overlays.hides_marks, view, canvas);
        overlays.paint(&self.simulation, view, canvas);
        self.moves.iter().for_each(|moves| paint_arrows(moves, view, canvas));
    }

    /// Changes the simulation between steps, and shows the change at once, even if paused.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Simulation) -> T) -> T {
        let outcome = change(&mut self.simulation);
        self.is_changed = true;
        if self.failure.is_none() {
            self.history.observe(&self.simulation, self.hand.is_in_use());
        }
        self.show_present();
        outcome
    }

    /// Takes up edits without starting again. They outlast a rewind.
    pub fn retune(&mut self, new: Retuning) -> Result<()> {
        self.change(|simulation| new.apply(simulation))?;
        let all = &mut self.retuning;
        (all.substeps, all.physics) =
            (new.substeps.or(all.substeps), new.physics.or(all.physics.take()));
        all.switches.extend(new.switches);
        Ok(())
    }

    /// Goes to the moment of the history that is nearest before `frame`, even after a failure.
    pub fn rewind(&mut self, frame: u64) -> Result<()> {
        if self.failure.is_none() {
            self.history.keep(&self.simulation, self.hand.is_in_use());
        }
        let Some(moment) = self.history.visit(frame) else { return Ok(()) };
        self.simulation.restore(&moment.snapshot)?;
        if moment.is_held {
            self.simulation.world_mut().resource_or_default::<Pointer>().release();
        }
        (self.hand, self.failure) = (Hand::default(), None);
        let outcome = self.retuning.apply(&mut self.simulation);
        self.show_present();
        outcome
    }

    fn show_present(&mut self) {
        self.moves = None;
        (0..2).for_each(|_| self.painter.observe(&self.simulation));
    }

    /// Starts or stops the profiler.
    pub fn set_metered(&mut self, is_metered: bool) {
        self.meter = is_metered.then(Meter::default);
        if is_metered {
            self.simulation.start_profile_with(now);
        } else {
            self.simulation.stop_profile();
        }
    }

    /// Changes go through [`Player::change`], which keeps the history and the picture in step.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }
}
