//! One scene, played in real time.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use pbd2d::{Error, Result, Scene, Simulation, Stride, state::Pointer};

use super::{
    clock::Clock,
    edits::Edits,
    hand::Hand,
    history::History,
    meter::Meter,
    moves::Moves,
    overlays::{Overlays, paint_arrows},
    recording::Recording,
};
use crate::{
    catalog::Catalog,
    draw::{Canvas, Framing, Painter, View},
    overrides::Overrides,
    terminal,
    troubles::Troubles,
};

/// After this long, the steps still due are dropped and the window is drawn. A heavy scene then runs
/// in slow motion, and does not fall ever further behind.
const STEPPING_BUDGET: Duration = Duration::from_millis(25);
/// The weight of the newest step in the time that is shown.
const SMOOTHING: f64 = 0.05;

pub struct Player {
    pub scene: Scene,
    simulation: Simulation,
    pub framing: Framing,
    painter: Painter,
    clock: Clock,
    edits: Edits,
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
}

impl Player {
    /// `scene` is a path or a name in the catalog.
    pub fn load(scene: &Path, catalog: &Catalog, overrides: &Overrides) -> Result<Self> {
        let (scene, simulation) = overrides.start(scene, None, catalog)?;
        let mut painter = Painter::default();
        painter.observe(&simulation);
        let mut history = History::default();
        history.keep(&simulation, false);
        Ok(Self {
            framing: Framing::foreseen(&simulation, &scene, catalog.registry()),
            edits: Edits::none(&simulation),
            scene,
            simulation,
            painter,
            clock: Clock::new(),
            hand: Hand::default(),
            history,
            meter: None,
            moves: None,
            failure: None,
            step_time: None,
            troubles: Troubles::default(),
            warnings: Vec::new(),
        })
    }

    /// Takes the steps that `elapsed` real time calls for. Only writing the trace can fail.
    pub fn play(&mut self, elapsed: Duration, recording: &mut Recording) -> Result<()> {
        let started = Instant::now();
        let due = self.clock.advance(elapsed, self.simulation.world().timing().rate);
        for steps_left in (1..=due).rev() {
            self.step(steps_left, recording)?;
            if steps_left > 1 && started.elapsed() > STEPPING_BUDGET {
                self.clock = Clock::new();
                break;
            }
        }
        Ok(())
    }

    /// Goes on by one stride, and shows its end.
    pub fn step_once(&mut self, stride: Stride, recording: &mut Recording) -> Result<()> {
        self.clock = Clock::new();
        if matches!(stride, Stride::Frame) || self.failure.is_some() {
            return self.step(1, recording);
        }
        let outcome = Moves::of(&mut self.simulation, stride).map(|moves| self.moves = Some(moves));
        self.conclude(outcome, recording)
    }

    fn step(&mut self, steps_left: u32, recording: &mut Recording) -> Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        self.moves = None;
        let started = Instant::now();
        let outcome = self.hand.step(&mut self.simulation, steps_left);
        let taken = started.elapsed().as_secs_f64();
        let usual = self.step_time.get_or_insert(taken);
        *usual += (taken - *usual) * SMOOTHING;
        self.conclude(outcome, recording)
    }

    /// Takes note of where a stride has led.
    fn conclude(&mut self, outcome: Result<()>, recording: &mut Recording) -> Result<()> {
        if let Err(error) = outcome {
            terminal::remark("error", &error);
            self.failure = Some(error);
            return Ok(());
        }
        self.painter.observe(&self.simulation);
        self.history.observe(&self.simulation, self.hand.is_in_use());
        if self.simulation.is_in_frame() {
            return Ok(());
        }
        for trouble in self.troubles.new_in(self.simulation.world()) {
            terminal::remark("warning", &trouble);
            self.warnings.push(trouble);
        }
        self.meter.iter_mut().for_each(|meter| meter.observe(&mut self.simulation));
        recording.observe(&self.simulation)
    }

    pub fn paint(&self, overlays: &Overlays, view: &View, canvas: &mut dyn Canvas) {
        // Overlays know only the present, so the bodies must not lag behind it.
        let is_exact = self.failure.is_some() || !overlays.systems.is_empty();
        let blend = if is_exact { 1.0 } else { self.clock.blend() };
        self.painter.paint(&self.simulation, blend, !overlays.hides_marks, view, canvas);
        overlays.paint(&self.simulation, view, canvas);
        self.moves.iter().for_each(|moves| paint_arrows(moves, view, canvas));
    }

    /// Changes the simulation between steps, and shows the change at once, even if paused.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Simulation) -> T) -> T {
        let outcome = change(&mut self.simulation);
        if self.failure.is_none() {
            self.history.observe(&self.simulation, self.hand.is_in_use());
        }
        self.show_present();
        outcome
    }

    /// Turns every system of that name off if it is on, and on if it is off.
    pub fn toggle(&mut self, system: &'static str) -> Result<()> {
        self.edits.note_switch(system);
        self.change(|simulation| simulation.switch(system, !simulation.is_on(system)))
    }

    /// Whether the user has changed the schedule, or switched a system off.
    pub fn is_edited(&self) -> bool {
        self.edits.any_in(&self.simulation)
    }

    /// Takes over those edits from an earlier start of the scene, and returns whether it could.
    pub fn inherit(&mut self, earlier: &Self) -> Result<bool> {
        let edits = self.change(|fresh| earlier.edits.repeat(&earlier.simulation, fresh))?;
        Ok(edits.map(|edits| self.edits = edits).is_some())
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
        (self.hand, self.clock, self.failure) = (Hand::default(), Clock::new(), None);
        self.show_present();
        Ok(())
    }

    fn show_present(&mut self) {
        self.moves = None;
        (0..2).for_each(|_| self.painter.observe(&self.simulation));
    }

    /// Starts or stops the profiler.
    pub fn set_metered(&mut self, is_metered: bool) {
        self.meter = is_metered.then(Meter::default);
        if is_metered {
            self.simulation.start_profile();
        } else {
            self.simulation.stop_profile();
        }
    }

    /// Changes go through [`Player::change`], which keeps the history and the picture in step.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }
}
