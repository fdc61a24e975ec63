//! A world and a schedule, stepped frame by frame.

use std::{collections::BTreeSet, fmt, sync::Arc};

use crate::{
    Error, ErrorKind, Profile, Registry, Result, Scene, Schedule, Sketch, Snapshot, Value, Warning,
    World, action::Timed, check, limits, runner::Runner,
};

/// Below this many points, waking other threads costs more than they save.
const LEAST_THREADED_WORKLOAD: u64 = 2000;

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
        self.world.events.drop_delivered();
        for action in self.actions.clone().iter() {
            action.apply_if_due(self)?;
        }

        let Self { world, runner, profile, edited, threads, .. } = self;
        let threaded =
            !matches!(threads, Threads::One) && world.workload() >= LEAST_THREADED_WORKLOAD;
        let mut frame = |threaded| {
            if *edited {
                runner.inspect(world, threaded)?;
            }
            runner.run_frame(world, threaded, profile.as_mut())
        };
        // Entering the pool once keeps its threads awake from one system to the next.
        let outcome = match threads {
            Threads::Own(pool) if threaded => pool.install(|| frame(true)),
            Threads::Ambient if threaded && rayon::current_num_threads() > 1 => {
                rayon::scope(|_| frame(true))
            }
            _ => frame(false),
        };
        self.edited = outcome.is_err();
        outcome?;

        self.world.frame += 1;
        let outcome = self.world.apply_deferred();
        self.world.events.mark_delivered();
        outcome
    }

    /// The world, to read between frames.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between frames.
    pub fn world_mut(&mut self) -> &mut World {
        self.edited = true;
        &mut self.world
    }

    /// The schedule, including systems that are switched off.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Runs another schedule from the next frame on.
    pub fn set_schedule(&mut self, schedule: Schedule) -> Result<()> {
        schedule.check(self.world.timing.substeps)?;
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

    /// Switches every listed system called `name` on or off. Snapshots keep the switches.
    pub fn switch(&mut self, name: &str, on: bool) -> Result<()> {
        self.schedule.expect(name)?;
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
        self.runner.plan(&self.schedule, &self.switched_off);
    }

    /// Changes the number of substeps in a frame.
    pub fn set_substeps(&mut self, substeps: u32) -> Result<()> {
        let timing = self.world.timing.clone().substeps(substeps);
        timing.check()?;
        self.schedule.check(substeps)?;
        self.world.timing = timing;
        Ok(())
    }

    /// Gives the simulation its own threads. Until then it uses rayon's global pool.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        let rule = format_args!("threads must be from 1 to {}", limits::THREADS);
        check::require((1..=limits::THREADS).contains(&threads), rule, &threads)?;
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
        warnings.extend(self.world.remarks.warnings(&self.schedule, self.world.registry()));
        warnings
    }

    /// Replaces the contents of `sketch` with the marks of the systems that are switched on.
    pub fn draw(&self, sketch: &mut Sketch) {
        sketch.clear();
        let mut drawn = BTreeSet::new();
        for (_, listed) in self.schedule.listed() {
            let name = listed.system.name();
            if !self.switched_off.contains(name) && drawn.insert(name) {
                listed.system.draw(&self.world, sketch);
            }
        }
    }

    /// Times every system call from now on. Results keep their bits, but frames take a little
    /// longer, since each call then sweeps over all bodies on its own.
    pub fn start_profile(&mut self) {
        self.profile = Some(Profile::new());
    }

    /// The times so far, if a profile has been started.
    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// Stops timing, and returns the times.
    pub fn stop_profile(&mut self) -> Option<Profile> {
        self.profile.take()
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
            return Err(Error::input("the snapshot was taken of another scene"));
        }
        if snapshot.timing.substeps > self.world.timing.substeps {
            self.schedule.check(snapshot.timing.substeps)?;
        }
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
