//! One scene, played in real time.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use pbd2d::{Error, Result, Scene, Simulation, World};

use super::{clock::Clock, hand::Hand};
use crate::{
    catalog::Catalog,
    draw::{Canvas, Framing, Painter, View},
    export::Trace,
    overrides::Overrides,
    terminal,
};

/// After this long, the steps still due are dropped and the window is drawn. A heavy scene then runs
/// in slow motion, and does not fall ever further behind.
const STEPPING_BUDGET: Duration = Duration::from_millis(25);
/// The weight of the newest step in the time that is shown.
const SMOOTHING: f64 = 0.05;

pub struct Player {
    scene: Scene,
    simulation: Simulation,
    framing: Framing,
    painter: Painter,
    clock: Clock,
    hand: Hand,
    /// What stopped the simulation.
    failure: Option<Error>,
    /// Of recent steps, in seconds.
    step_time: Option<f64>,
}

impl Player {
    /// `scene` is a path or a name in the catalog.
    pub fn load(scene: &Path, catalog: &Catalog, overrides: &Overrides) -> Result<Self> {
        let scene = overrides.reschedule(catalog.scene(scene)?);
        let mut simulation = Simulation::new(&scene, catalog.registry())?;
        overrides.tune(&mut simulation)?;
        let mut painter = Painter::default();
        painter.observe(&simulation);
        Ok(Self {
            framing: Framing::foreseen(&simulation, &scene, catalog.registry()),
            scene,
            simulation,
            painter,
            clock: Clock::new(),
            hand: Hand::default(),
            failure: None,
            step_time: None,
        })
    }

    /// Takes the steps that `elapsed` real time calls for. Only writing the trace can fail.
    pub fn play(&mut self, elapsed: Duration, mut trace: Option<&mut Trace>) -> Result<()> {
        let started = Instant::now();
        let due = self.clock.advance(elapsed, self.simulation.world().timing().rate);
        for steps_left in (1..=due).rev() {
            self.step(steps_left, trace.as_deref_mut())?;
            if steps_left > 1 && started.elapsed() > STEPPING_BUDGET {
                self.clock = Clock::new();
                break;
            }
        }
        Ok(())
    }

    /// Takes one step, and shows its end.
    pub fn step_once(&mut self, trace: Option<&mut Trace>) -> Result<()> {
        self.clock = Clock::new();
        self.step(1, trace)
    }

    fn step(&mut self, steps_left: u32, trace: Option<&mut Trace>) -> Result<()> {
        if self.failure.is_some() {
            return Ok(());
        }
        let started = Instant::now();
        if let Err(error) = self.hand.step(&mut self.simulation, steps_left) {
            terminal::remark("error", &error);
            self.failure = Some(error);
            return Ok(());
        }
        let taken = started.elapsed().as_secs_f64();
        let usual = self.step_time.get_or_insert(taken);
        *usual += (taken - *usual) * SMOOTHING;
        self.painter.observe(&self.simulation);
        trace.map_or(Ok(()), |trace| trace.observe(self.simulation.world()))
    }

    pub fn paint(&self, view: &View, canvas: &mut dyn Canvas) {
        let blend = if self.failure.is_some() { 1.0 } else { self.clock.blend() };
        self.painter.paint(&self.simulation, blend, view, canvas);
    }

    /// Changes the world between steps, and shows the change at once, even if paused.
    pub fn edit(&mut self, edit: impl FnOnce(&mut World)) {
        edit(self.simulation.world_mut());
        (0..2).for_each(|_| self.painter.observe(&self.simulation));
    }

    pub fn hand(&mut self) -> &mut Hand {
        &mut self.hand
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn framing(&self) -> &Framing {
        &self.framing
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// How long a step has lately taken, in seconds.
    pub fn step_time(&self) -> Option<f64> {
        self.step_time
    }
}
