//! Systems: the logic that a schedule lists.

use std::sync::Arc;

use crate::{
    Bodies, Field, Params, Parts, Result, Sketch, Stage, Step, World,
    params::write_call,
    runner::columns::{Chunk, Column},
};

/// A system with the whole world at its disposal.
///
/// A system is only its parameters. What decides the future belongs in a saved component or
/// resource, and scratch space in an unsaved one.
pub trait System: Params {
    /// Where it belongs in a schedule, and what it serves.
    const ROLE: Role = Role::new();

    /// Does the system's work for one call.
    fn run(&self, world: &mut World, step: &Step);

    /// Refuses a scene, as it has just been built, that it could not run.
    fn admit(&self, _world: &World) -> Result<()> {
        Ok(())
    }

    /// Whether it has nothing to do in the frame about to begin. Skipping it lets the body systems
    /// on either side run back to back.
    fn is_idle(&self, _world: &World) -> bool {
        false
    }

    /// Shows what it acts on, in the viewer and in pictures.
    fn draw(&self, _world: &World, _sketch: &mut Sketch) {}

    /// Shows its inner workings, when a user asks. `level` picks one level of a hierarchy, such as a
    /// tree, and `None` asks for all.
    fn reveal(&self, _world: &World, _level: Option<u32>, _sketch: &mut Sketch) {}

    /// How far what it solves is from being met, as a root mean square, or `None` if it has nothing to
    /// measure. It is called only for a user who watches.
    fn error(&self, _world: &World) -> Option<f64> {
        None
    }

    /// The part of that error which more passes would remove, after a [watched](Step::is_watched) substep of `dt` seconds.
    /// A spring that is solved exactly has none, however far it is stretched. By default it is all of the error.
    fn residual(&self, world: &World, _dt: f64) -> Option<f64> {
        self.error(world)
    }

    /// How much one call has to do, for a profile to give the time for each piece.
    fn work(&self, _world: &World) -> Option<Work> {
        None
    }
}

/// A system that treats each body on its own.
///
/// The runner spreads the bodies over threads, skips those that are asleep, and runs neighbouring
/// body systems back to back on a few bodies while those are in the cache.
pub trait BodySystem: Params {
    /// The components it takes from each body, such as `(&'static mut Points, &'static RestMesh)`.
    /// Entities that lack one are passed over.
    type Parts: Parts;

    /// Where it belongs in a schedule, and what it serves.
    const ROLE: Role = Role::new();

    /// Does the work of one call for some of the bodies, which come in no fixed order.
    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step);

    /// Gathers what the bodies will need into a resource. It may be called for several substeps
    /// of a frame before the first of them is run, so it must not read what body systems write.
    fn prepare(&self, _world: &mut World, _step: &Step) {}

    /// Whether it has nothing to do in the frame about to begin. A system that no body matches is
    /// skipped anyway.
    fn is_idle(&self, _world: &World) -> bool {
        false
    }

    /// Shows what it acts on, in the viewer and in pictures.
    fn draw(&self, _world: &World, _sketch: &mut Sketch) {}

    /// Shows its inner workings, when a user asks. `level` picks one level of a hierarchy, such as a
    /// tree, and `None` asks for all.
    fn reveal(&self, _world: &World, _level: Option<u32>, _sketch: &mut Sketch) {}

    /// How far what it solves is from being met, as a root mean square, or `None` if it has nothing to
    /// measure. It is called only for a user who watches.
    fn error(&self, _world: &World) -> Option<f64> {
        None
    }

    /// The part of that error which more passes would remove, after a [watched](Step::is_watched) substep of `dt` seconds.
    /// A spring that is solved exactly has none, however far it is stretched. By default it is all of the error.
    fn residual(&self, world: &World, _dt: f64) -> Option<f64> {
        self.error(world)
    }

    /// How much one call has to do, for a profile to give the time for each piece.
    fn work(&self, _world: &World) -> Option<Work> {
        None
    }
}

/// What one call of a system works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// How many there are.
    pub count: usize,
    /// What they are, in the plural.
    pub noun: &'static str,
}

impl Work {
    /// So many things, such as `"constraints"`.
    pub fn new(count: usize, noun: &'static str) -> Self {
        Self { count, noun }
    }
}

/// What a schedule is checked against. Breaking a rule is a warning, not an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    pub(crate) stages: &'static [Stage],
    pub(crate) serves: &'static [&'static str],
    pub(crate) needs: &'static [&'static str],
    pub(crate) after: &'static [&'static str],
    pub(crate) before: &'static [&'static str],
    pub(crate) followed_by: Option<&'static str>,
    pub(crate) is_implied: bool,
    pub(crate) keeps_finite: bool,
}

impl Role {
    /// No rules.
    pub const fn new() -> Self {
        Self {
            stages: &[],
            serves: &[],
            needs: &[],
            after: &[],
            before: &[],
            followed_by: None,
            is_implied: false,
            keeps_finite: false,
        }
    }

    /// A system that moves points: it belongs in the substep, between `StepStart` and `StepEnd`.
    pub const fn solver() -> Self {
        Self::new().stages(&[Stage::Substep]).after(&["StepStart"]).before(&["StepEnd"])
    }

    /// A system that changes velocities: it belongs in the substep, before `StepStart`.
    pub const fn force() -> Self {
        Self::new().stages(&[Stage::Substep]).before(&["StepStart"])
    }

    /// The stages in which it makes sense.
    #[must_use]
    pub const fn stages(mut self, stages: &'static [Stage]) -> Self {
        self.stages = stages;
        self
    }

    /// The components that it gives effect to.
    #[must_use]
    pub const fn serves(mut self, components: &'static [&'static str]) -> Self {
        self.serves = components;
        self
    }

    /// The systems without which it does nothing useful.
    #[must_use]
    pub const fn needs(mut self, systems: &'static [&'static str]) -> Self {
        self.needs = systems;
        self
    }

    /// The systems that should run before it, if they are listed.
    #[must_use]
    pub const fn after(mut self, systems: &'static [&'static str]) -> Self {
        self.after = systems;
        self
    }

    /// The systems that should run after it, if they are listed.
    #[must_use]
    pub const fn before(mut self, systems: &'static [&'static str]) -> Self {
        self.before = systems;
        self
    }

    /// The system that finishes its work, as a solver does that of a collision system. Unless that one
    /// comes next, or another system that it follows, it is run straight after this one, with its defaults.
    #[must_use]
    pub const fn followed_by(mut self, system: &'static str) -> Self {
        self.followed_by = Some(system);
        self
    }

    /// Runs it even under a schedule that lists neither it nor any system that it needs, as one does that was written
    /// before it existed. It then stands where the standard schedule has it, before the next system that is listed.
    #[must_use]
    pub const fn implied(mut self) -> Self {
        self.is_implied = true;
        self
    }

    /// Promises that it turns moderate numbers into finite ones. The runner then checks the state
    /// after each of its calls only once numbers have grown huge, rather than always.
    #[must_use]
    pub const fn keeps_finite(mut self) -> Self {
        self.keeps_finite = true;
        self
    }
}

/// A system of either kind, with its type erased.
pub trait AnySystem: Send + Sync {
    fn role(&self) -> Role;
    fn check(&self) -> Result<()>;
    fn fields(&self) -> Vec<Field>;
    fn to_ron(&self) -> String;
    fn is_idle(&self, world: &World) -> bool;
    fn draw(&self, world: &World, sketch: &mut Sketch);
    fn reveal(&self, world: &World, level: Option<u32>, sketch: &mut Sketch);
    fn error(&self, world: &World) -> Option<f64>;
    fn residual(&self, world: &World, dt: f64) -> Option<f64>;
    fn work(&self, world: &World) -> Option<Work>;
    /// All of a world system's work, or a body system's preparation.
    fn run_on_world(&self, world: &mut World, step: &Step);
    fn admit(&self, _world: &World) -> Result<()> {
        Ok(())
    }
    /// The components that a body system borrows, and its work on one chunk of bodies.
    fn columns(&self, _visit: &mut dyn FnMut(Column)) {}
    fn run_on_bodies(&self, _chunk: &mut Chunk<'_>, _step: &Step) {}
    fn is_per_body(&self) -> bool;
}

/// A [`System`] or a [`BodySystem`]. `Kind` tells them apart and is always inferred.
pub trait IntoSystem<Kind>: Params {
    #[doc(hidden)]
    fn erase(self) -> Arc<dyn AnySystem>;
}

pub struct OnWorld<T>(T);
pub struct OnBodies<T>(T);

macro_rules! forward_shared_methods {
    () => {
        fn role(&self) -> Role {
            T::ROLE
        }

        fn check(&self) -> Result<()> {
            self.0.check()
        }

        fn fields(&self) -> Vec<Field> {
            self.0.fields()
        }

        fn to_ron(&self) -> String {
            write_call(&self.0)
        }

        fn draw(&self, world: &World, sketch: &mut Sketch) {
            self.0.draw(world, sketch);
        }

        fn reveal(&self, world: &World, level: Option<u32>, sketch: &mut Sketch) {
            self.0.reveal(world, level, sketch);
        }

        fn error(&self, world: &World) -> Option<f64> {
            self.0.error(world)
        }

        fn residual(&self, world: &World, dt: f64) -> Option<f64> {
            self.0.residual(world, dt)
        }

        fn work(&self, world: &World) -> Option<Work> {
            self.0.work(world)
        }
    };
}

impl<T: System> IntoSystem<OnWorld<()>> for T {
    fn erase(self) -> Arc<dyn AnySystem> {
        Arc::new(OnWorld(self))
    }
}

impl<T: System> AnySystem for OnWorld<T> {
    forward_shared_methods!();

    fn admit(&self, world: &World) -> Result<()> {
        self.0.admit(world)
    }

    fn is_idle(&self, world: &World) -> bool {
        self.0.is_idle(world)
    }

    fn run_on_world(&self, world: &mut World, step: &Step) {
        self.0.run(world, step);
    }

    fn is_per_body(&self) -> bool {
        false
    }
}

impl<T: BodySystem> IntoSystem<OnBodies<()>> for T {
    fn erase(self) -> Arc<dyn AnySystem> {
        Arc::new(OnBodies(self))
    }
}

impl<T: BodySystem> AnySystem for OnBodies<T> {
    forward_shared_methods!();

    fn is_idle(&self, world: &World) -> bool {
        // Sleeping bodies count, as they may be woken in the course of the frame.
        !world.has::<T::Parts>() || self.0.is_idle(world)
    }

    fn run_on_world(&self, world: &mut World, step: &Step) {
        self.0.prepare(world, step);
    }

    fn is_per_body(&self) -> bool {
        true
    }

    fn columns(&self, visit: &mut dyn FnMut(Column)) {
        T::Parts::columns(visit);
    }

    fn run_on_bodies(&self, chunk: &mut Chunk<'_>, step: &Step) {
        if let Some(bodies) = chunk.bodies() {
            self.0.run(bodies, step);
        }
    }
}
