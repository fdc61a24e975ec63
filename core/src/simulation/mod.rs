//! A world and a schedule, stepped frame by frame.

mod measures;

use std::{collections::BTreeSet, fmt, sync::Arc};

pub use measures::Convergence;

use crate::{
    Error, ErrorKind, Profile, Registry, Result, Scene, Schedule, Sketch, Snapshot, Step, Stride,
    Value, Warning, World,
    action::Timed,
    check, limits,
    listed::Listed,
    platform,
    runner::{Runner, threads::with_helpers},
    system::AnySystem,
};

/// Each further thread costs more than it saves, unless there are this many points for it.
const WORKLOAD_PER_HELPER: u64 = 2000;

enum Threads {
    /// Whichever rayon pool the caller is in, which is usually the global one.
    Ambient,
    One,
    Own(rayon::ThreadPool),
}

/// A running scene.
///
/// The same scene and the same edits give the same bits, at any thread count and after a restore.
pub struct Simulation {
    world: World,
    schedule: Schedule,
    switched_off: BTreeSet<String>,
    actions: Arc<[Timed]>,
    runner: Runner,
    threads: Threads,
    profile: Option<Profile>,
    /// A checksum of the names of the scene's entities.
    scene: u32,
    /// The world may have changed since the last frame checked it.
    edited: bool,
    /// Why a frame failed that was finished for the sake of an edit.
    failure: Option<Error>,
}

impl Simulation {
    /// Builds the scene. See [`Simulation::warnings`] for what is doubtful but allowed.
    pub fn new(scene: &Scene, registry: &Registry) -> Result<Self> {
        registry.check()?;
        let (world, schedule) = scene.build(registry)?;
        let mut names = crc32fast::Hasher::new();
        for (_, member) in world.roster.members() {
            names.update(member.name.as_bytes());
            names.update(&[0]);
        }
        let mut simulation = Self {
            world,
            schedule,
            switched_off: BTreeSet::new(),
            actions: scene.actions().into(),
            runner: Runner::default(),
            threads: Threads::Ambient,
            profile: None,
            scene: names.finalize(),
            edited: true,
            failure: None,
        };
        simulation.plan();
        scene.actions().iter().try_for_each(|action| action.verify(&simulation))?;
        Ok(simulation)
    }

    /// Advances one frame.
    ///
    /// If the state stops being finite, the error names the frame, the body and the system. The
    /// world is then left in mid-frame; restore a snapshot or remove the body to go on.
    pub fn step(&mut self) -> Result<()> {
        self.advance(Stride::Frame).map(|_| ())
    }

    /// Goes on by one system, one substep or to the end of the frame, and returns the last call made.
    /// However a frame is divided, it gives the same bits.
    ///
    /// Until the frame is over, the world can be read but a snapshot of it is not complete. Whatever
    /// changes the world or the schedule finishes the frame first.
    pub fn advance(&mut self, stride: Stride) -> Result<Option<(&'static str, Step)>> {
        self.failure.take().map_or(Ok(()), Err)?;
        if !self.is_in_frame() {
            self.world.events.drop_delivered();
            for action in self.actions.clone().iter() {
                action.apply_if_due(self)?;
            }
        }

        let Self { world, runner, profile, edited, threads, .. } = self;
        let wanted =
            (world.awake_workload() / WORKLOAD_PER_HELPER).min(limits::THREADS as u64) as usize;
        let helpers = match threads {
            Threads::Own(pool) => wanted.min(pool.current_num_threads() - 1),
            Threads::Ambient if wanted > 0 => wanted.min(platform::ambient_threads() - 1),
            _ => 0,
        };
        let mut frame = |threaded| {
            if *edited {
                runner.inspect(world, threaded)?;
            }
            runner.advance(world, stride, threaded, profile.as_mut())
        };
        let outcome = match threads {
            _ if helpers == 0 => frame(false),
            Threads::Own(pool) => pool.install(|| with_helpers(helpers, || frame(true))),
            _ => with_helpers(helpers, || frame(true)),
        };
        self.edited = outcome.is_err();
        let last = outcome?;
        if self.is_in_frame() {
            return Ok(last);
        }

        self.world.frame += 1;
        let outcome = self.world.apply_deferred();
        self.world.events.mark_delivered();
        self.world.edits.touch_all();
        self.world.registry().step_hooks().for_each(|hook| hook(&self.world));
        outcome.map(|()| last)
    }

    /// Whether [`Simulation::advance`] has stopped within a frame.
    pub fn is_in_frame(&self) -> bool {
        self.runner.is_in_frame()
    }

    /// The next step reports an error of this.
    fn finish_frame(&mut self) {
        if self.is_in_frame() {
            self.failure = self.step().err();
        }
    }

    /// The world, to read between frames.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between frames.
    pub fn world_mut(&mut self) -> &mut World {
        self.finish_frame();
        self.edited = true;
        &mut self.world
    }

    /// The schedule, including systems that are switched off.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Runs another schedule from the next frame on.
    pub fn set_schedule(&mut self, schedule: Schedule) -> Result<()> {
        schedule.check(self.world.timing.most_substeps())?;
        self.finish_frame();
        self.switched_off.retain(|name| schedule.contains(name));
        self.schedule = schedule;
        self.world.wake_all();
        self.plan();
        Ok(())
    }

    /// Inserts or removes systems from the next frame on. If `edit` fails, nothing changes.
    pub fn edit_schedule(&mut self, edit: impl FnOnce(&mut Schedule) -> Result<()>) -> Result<()> {
        let mut schedule = self.schedule.clone();
        edit(&mut schedule)?;
        self.set_schedule(schedule)
    }

    /// Switches every listed system or call with this `name` on or off. Snapshots keep the switches.
    pub fn switch(&mut self, name: &str, on: bool) -> Result<()> {
        if !self.schedule.contains(name) {
            return Err(Error::unknown("system in the schedule", name, self.schedule.callable()));
        }
        self.finish_frame();
        let changed = if on {
            self.switched_off.remove(name)
        } else {
            self.switched_off.insert(name.to_owned())
        };
        if changed {
            self.world.wake_all();
            self.plan();
        }
        Ok(())
    }

    /// Whether the system called `name` is listed and switched on.
    pub fn is_on(&self, name: &str) -> bool {
        self.schedule.contains(name) && !self.switched_off.contains(name)
    }

    fn plan(&mut self) {
        self.runner.plan(
            [&self.schedule, &self.schedule.completed(self.world.registry())],
            &self.switched_off,
        );
    }

    /// Changes the number of substeps in a frame.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        let timing = self.world.timing.clone().substeps(substeps);
        timing.check()?;
        self.schedule.check(timing.most_substeps())?;
        self.finish_frame();
        self.world.timing = timing;
        Ok(())
    }

    /// Gives the simulation its own threads. Until then it uses rayon's global pool, or only the
    /// calling thread where that pool cannot be started.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        let rule = format_args!("threads must be from 1 to {}", limits::THREADS);
        check::require((1..=limits::THREADS).contains(&threads), rule, &threads)?;
        self.finish_frame();
        self.threads = if threads == 1 {
            Threads::One
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let refused = |cause| {
                Error::new(ErrorKind::Io, format!("cannot start {threads} threads: {cause}"))
            };
            Threads::Own(pool.map_err(refused)?)
        };
        Ok(())
    }

    /// Probable mistakes: components that no listed system serves, an order of systems that makes
    /// no sense, and whatever components reported as they were built.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.schedule.warnings();
        let registry = self.world.registry();
        warnings.extend(self.world.remarks.warnings(
            &self.schedule.completed(registry),
            &self.world,
            |component| self.runner.passes_serving(component),
        ));
        warnings
    }

    /// Replaces the contents of `sketch` with the marks of the systems that are switched on.
    pub fn draw(&self, sketch: &mut Sketch) {
        sketch.clear();
        let on = self.systems().filter(|system| !self.switched_off.contains(system.name));
        on.for_each(|system| system.value.draw(&self.world, sketch));
    }

    /// Adds to `sketch` the inner workings of the listed system called `name`. `level` picks one level
    /// of a tree.
    pub fn reveal(&self, name: &str, level: Option<u32>, sketch: &mut Sketch) {
        let named = self.systems().filter(|system| system.name == name);
        named.for_each(|system| system.value.reveal(&self.world, level, sketch));
    }

    /// The first listed system of each name.
    fn systems(&self) -> impl Iterator<Item = &Listed<dyn AnySystem>> {
        let mut seen = BTreeSet::new();
        let listed = self.schedule.listed().map(|(_, listed)| listed);
        listed.filter(move |system| seen.insert(system.name))
    }

    /// Saves the entities, every registered [`State`](crate::State), the clock and the switches.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.world, self.scene, &self.switched_off)
    }

    /// Goes back, or forward, to a snapshot of the same scene.
    ///
    /// Components that are not registered as state stay as they are on entities that exist both now
    /// and then. Unread events are dropped.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.scene != self.scene {
            return Err(snapshot.blame(Error::input("the snapshot was taken of another scene")));
        }
        if snapshot.timing.most_substeps() > self.world.timing.most_substeps() {
            self.schedule
                .check(snapshot.timing.most_substeps())
                .map_err(|error| snapshot.blame(error))?;
        }
        self.finish_frame();
        self.failure = None;
        snapshot.fill(&mut self.world);
        let roster = self.world.roster.clone();
        self.world_mut().derive(roster.members().map(|(id, _)| id));
        if self.switched_off != snapshot.switched_off {
            self.switched_off.clone_from(&snapshot.switched_off);
            self.plan();
        }
        Ok(())
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("frame", &self.world.frame).finish_non_exhaustive()
    }
}
