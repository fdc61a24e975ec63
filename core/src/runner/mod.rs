//! Runs one frame of a schedule: on which threads, in which sweeps, and how long each call took.

pub(crate) mod columns;
pub(crate) mod threads;
pub(crate) mod watch;
pub(crate) mod workload;

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    sync::Arc,
};

use crate::{
    Error, ErrorKind, Id, Profile, Result, Schedule, Stage, Step, Stride, World,
    schedule::order::Order, system::AnySystem,
};
use columns::Sweep;
use watch::Findings;

/// A place in a stage, with repeats written out.
struct Slot {
    name: &'static str,
    label: Option<Arc<str>>,
    system: Arc<dyn AnySystem>,
    /// The first slot of the stage with the same system, which counts the passes.
    first: usize,
    pass: u32,
    passes: u32,
    is_on: bool,
    /// Whether the schedule only implies it. A profile then leaves it out while it is idle.
    is_implied: bool,
    idle: bool,
}

/// One thing to do in a frame.
#[derive(Clone, Copy)]
enum Task {
    Call {
        slot: usize,
        step: Step,
    },
    /// Checks that the state is finite, blaming a slot if it is not.
    Check {
        after: Option<usize>,
    },
}

#[derive(Default)]
pub(crate) struct Runner {
    slots: Vec<Slot>,
    /// For each stage, its first slot and the order of its slots.
    stages: [(usize, Order); 3],
    tasks: Vec<Task>,
    /// The next task, while a frame is under way.
    next: Option<usize>,
    sweep: Sweep,
    findings: Findings,
    /// Numbers have grown so large that every call is followed by a check.
    checks_every_call: bool,
    /// Whether the last substep of each frame is watched.
    pub is_watched: bool,
    /// The length of the substeps in the last frame that began.
    pub dt: f64,
}

impl Runner {
    /// `schedule` is the `given` one, with what that leaves out and must run all the same.
    pub fn plan(&mut self, [given, schedule]: [&Schedule; 2], switched_off: &BTreeSet<String>) {
        self.slots.clear();
        for stage in Stage::ALL {
            let (calls, order) = Order::of(schedule, stage);
            self.stages[stage as usize] = (self.slots.len(), order);
            let mut firsts = HashMap::new();
            for listed in calls {
                let (name, system) = (listed.name, listed.value.clone());
                let first = *firsts.entry(name).or_insert(self.slots.len());
                let is_on = !listed.names().any(|name| switched_off.contains(name));
                let is_implied = system.role().is_implied && !given.contains(name);
                let slot = Slot {
                    name,
                    label: listed.label.clone(),
                    system,
                    first,
                    pass: 0,
                    passes: 0,
                    is_on,
                    is_implied,
                    idle: false,
                };
                self.slots.push(slot);
                self.slots[first].passes += u32::from(is_on);
            }
        }
    }

    /// Checks state that was changed from outside, so that no system is blamed for it.
    pub fn inspect(&mut self, world: &mut World, threaded: bool) -> Result<()> {
        self.tasks.clear();
        self.tasks.push(Task::Check { after: None });
        self.sweep(world, 0..1, threaded);
        self.checks_every_call = self.findings.take_huge();
        match self.findings.take_fault() {
            Some((_, body)) => Err(diverged(world, body, "before the first system ran")),
            None => Ok(()),
        }
    }

    /// The most calls in a substep of any system that serves a component.
    pub fn passes_serving(&self, component: &str) -> u32 {
        let serving =
            self.slots.iter().filter(|slot| slot.system.role().serves.contains(&component));
        serving.map(|slot| slot.passes).max().unwrap_or(0)
    }

    pub fn is_in_frame(&self) -> bool {
        self.next.is_some()
    }

    /// Begins a frame or goes on with one. Returns the last call that it made.
    pub fn advance(
        &mut self,
        world: &mut World,
        stride: Stride,
        threaded: bool,
        mut profile: Option<&mut Profile>,
    ) -> Result<Option<(&'static str, Step)>> {
        let mut first = self.next.take().unwrap_or_else(|| {
            self.list_tasks(world, threaded, profile.is_some(), stride);
            0
        });
        let end = self.end_of(stride, first);
        let last = (first..end).rev().find_map(|task| self.call_at(task));
        while first < end {
            // A profile needs each call on its own. That changes the time taken, never the result.
            let sweepable = self.tasks[first..end].iter().take_while(|task| self.is_per_body(task));
            let count = if profile.is_some() { 1 } else { sweepable.count().max(1) };
            let started = profile.as_deref().map(Profile::now);
            self.run_tasks(world, first..first + count, threaded);
            world.edits.touch_all();
            if let (Some(profile), Some(started), Task::Call { slot, step }) =
                (profile.as_deref_mut(), started, self.tasks[first])
            {
                let Slot { name, ref label, idle, .. } = self.slots[slot];
                profile.record((name, label, step.stage), started, idle);
            }
            if let Some((task, body)) = self.findings.take_fault() {
                return Err(self.blame(world, task, body));
            }
            first += count;
        }
        if end < self.tasks.len() {
            self.next = Some(end);
        } else {
            self.checks_every_call = self.findings.take_huge();
        }
        Ok(last)
    }

    /// The task, if it calls a system that has work to do.
    fn call_at(&self, task: usize) -> Option<(&'static str, Step)> {
        let Task::Call { slot, step } = self.tasks[task] else { return None };
        (!self.slots[slot].idle).then(|| (self.slots[slot].name, step))
    }

    /// The task before which a stride from `first` stops.
    fn end_of(&self, stride: Stride, first: usize) -> usize {
        let mut calls =
            (first..self.tasks.len()).filter_map(|task| Some((task, self.call_at(task)?.1)));
        let stop = match stride {
            Stride::Frame => None,
            Stride::System => calls.nth(1),
            Stride::Substep => {
                let mut in_substeps = calls.filter(|(_, step)| step.stage == Stage::Substep);
                let now = in_substeps.next().map(|(_, step)| step.substep);
                in_substeps.find(|(_, step)| Some(step.substep) != now)
            }
        };
        stop.map_or(self.tasks.len(), |(task, _)| task)
    }

    fn list_tasks(&mut self, world: &World, threaded: bool, with_idle: bool, stride: Stride) {
        for slot in &mut self.slots {
            slot.idle = !slot.is_on || slot.system.is_idle(world);
        }
        self.tasks.clear();
        let (frame, rate) = (world.frame(), world.timing().rate);
        self.dt = 1.0 / (rate * f64::from(world.substeps()));
        for stage in Stage::ALL {
            let substeps = if stage == Stage::Substep { world.substeps() } else { 1 };
            for substep in 0..substeps {
                let (base, order) = &mut self.stages[stage as usize];
                for &(call, shuffle) in order.turns(frame, substep) {
                    let index = *base + call;
                    let Slot { first, is_on, .. } = self.slots[index];
                    if !is_on {
                        continue;
                    }
                    let Slot { pass, passes, .. } = self.slots[first];
                    self.slots[first].pass = if pass + 1 == passes { 0 } else { pass + 1 };
                    let slot = &self.slots[index];
                    if slot.idle && (slot.is_implied || !with_idle) {
                        continue;
                    }
                    let step = Step {
                        frame,
                        rate,
                        stage,
                        substep,
                        substeps,
                        pass,
                        passes,
                        threaded,
                        is_watched: stride != Stride::Frame
                            || self.is_watched && substep + 1 == substeps,
                        shuffle,
                    };
                    self.tasks.push(Task::Call { slot: index, step });
                    if !slot.idle && (self.checks_every_call || !slot.system.role().keeps_finite) {
                        self.tasks.push(Task::Check { after: Some(index) });
                    }
                }
            }
        }
        self.tasks.push(Task::Check { after: None });
    }

    fn is_per_body(&self, task: &Task) -> bool {
        match *task {
            Task::Call { slot, .. } => {
                !self.slots[slot].idle && self.slots[slot].system.is_per_body()
            }
            Task::Check { .. } => true,
        }
    }

    /// Runs one call of a world system, or any number of tasks that treat bodies one by one.
    fn run_tasks(&mut self, world: &mut World, tasks: Range<usize>, threaded: bool) {
        for task in &self.tasks[tasks.clone()] {
            if let Task::Call { slot, step } = task {
                if self.slots[*slot].idle {
                    return;
                }
                self.slots[*slot].system.run_on_world(world, step);
            }
        }
        if self.is_per_body(&self.tasks[tasks.start]) {
            self.sweep(world, tasks, threaded);
        }
    }

    fn sweep(&mut self, world: &mut World, tasks: Range<usize>, threaded: bool) {
        let registry = world.registry().clone();
        let watches = &registry.tables().watches;
        let Self { slots, sweep, findings, .. } = self;
        let mut include = |column| sweep.include(column);
        for task in &self.tasks[tasks.clone()] {
            match *task {
                Task::Call { slot, .. } => slots[slot].system.columns(&mut include),
                Task::Check { .. } => watches.iter().for_each(|watch| watch.columns(&mut include)),
            }
        }
        sweep.run(world, threaded, |chunk| {
            for index in tasks.clone() {
                match &self.tasks[index] {
                    Task::Call { slot, step } => slots[*slot].system.run_on_bodies(chunk, step),
                    Task::Check { .. } => {
                        watches.iter().for_each(|it| it.check(chunk, index, threaded, findings));
                    }
                }
            }
        });
    }

    fn blame(&self, world: &World, task: usize, body: Id) -> Error {
        let culprit = match self.tasks[task] {
            Task::Check { after: Some(slot) } => format!("in the system {}", self.slots[slot].name),
            _ => {
                let ran: BTreeSet<_> =
                    self.slots.iter().filter(|slot| !slot.idle).map(|slot| slot.name).collect();
                format!("in one of the systems {}", Vec::from_iter(ran).join(", "))
            }
        };
        diverged(world, body, &culprit)
    }
}

fn diverged(world: &World, body: Id, when: &str) -> Error {
    let (frame, body) = (world.frame() + 1, world.name(body).unwrap_or_default());
    Error::new(
        ErrorKind::Diverged,
        format!("frame {frame}: body {body:?} stopped being finite {when}"),
    )
}
