//! What the profiler has lately measured. While there is no meter, nothing is measured.

use std::collections::{BTreeMap, VecDeque};

use pbd2d::{Entry, Simulation, Stage, Step};

use super::host::now;
use crate::energy::Energy;

const MOST_SAMPLES: usize = 120;
const FRAMES_A_SAMPLE: u32 = 3;
/// How far back the samples go.
pub const FRAMES_KEPT: u32 = MOST_SAMPLES as u32 * FRAMES_A_SAMPLE;
/// The samples over which a time is averaged, to be steady enough to read.
const RECENT: usize = 20;

/// A line of the schedule: its system, and how many lines of that name come before it.
pub type Line = (&'static str, usize);

pub struct Sample {
    /// In seconds of the scene.
    pub time: f64,
    /// Milliseconds a frame.
    pub times: BTreeMap<Line, f64>,
    pub errors: Vec<(&'static str, f64)>,
    pub energy: Energy,
}

#[derive(Default)]
pub struct Meter {
    pub samples: VecDeque<Sample>,
    frames: u32,
}

impl Meter {
    /// Call it after every frame of a simulation whose profile has been started.
    pub fn observe(&mut self, simulation: &mut Simulation) {
        self.frames += 1;
        if self.frames < FRAMES_A_SAMPLE {
            return;
        }
        let frames = f64::from(std::mem::take(&mut self.frames));
        let mut times = times_by_line(simulation);
        times.values_mut().for_each(|time| *time /= frames);
        simulation.start_profile_with(now);
        // After a rewind, what came later is no longer the past.
        let time = simulation.world().time();
        self.samples.retain(|sample| sample.time < time);
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        let (errors, energy) = (simulation.errors(), Energy::of(simulation.world()));
        self.samples.push_back(Sample { time, times, errors, energy });
    }

    /// The milliseconds a frame of each line that has lately had work.
    pub fn recent_times(&self) -> BTreeMap<Line, f64> {
        let recent = self.samples.iter().rev().take(RECENT);
        let (count, mut times) = (recent.len() as f64, BTreeMap::new());
        for (line, time) in recent.flat_map(|sample| &sample.times) {
            *times.entry(*line).or_default() += time / count;
        }
        times
    }
}

/// In milliseconds. The profile knows only names, but the calls of a name go round its lines.
fn times_by_line(simulation: &Simulation) -> BTreeMap<Line, f64> {
    let (mut counts, mut rounds) = (BTreeMap::new(), BTreeMap::<_, VecDeque<_>>::new());
    for stage in Stage::ALL {
        for line in calls(simulation.schedule().entries(stage), &mut counts) {
            rounds.entry((stage, line.0)).or_default().push_back(line);
        }
    }
    let mut times = BTreeMap::new();
    for span in simulation.profile().iter().flat_map(|profile| profile.spans()) {
        if let Some(round) = rounds.get_mut(&(span.stage, span.name)) {
            *times.entry(round[0]).or_default() += span.duration.as_secs_f64() * 1e3;
            round.rotate_left(1);
        }
    }
    times
}

/// The line that has made a call.
pub fn line_of(simulation: &Simulation, name: &str, step: &Step) -> Option<Line> {
    let mut counts = BTreeMap::new();
    let stages = Stage::ALL.map(|stage| calls(simulation.schedule().entries(stage), &mut counts));
    let namesakes = stages[step.stage() as usize].iter().filter(|line| line.0 == name);
    namesakes.copied().nth(step.pass() as usize)
}

/// The lines in the order of their calls. `counts` holds how many of each name have been met.
fn calls(entries: Vec<Entry>, counts: &mut BTreeMap<&'static str, usize>) -> Vec<Line> {
    let lines = entries.into_iter().flat_map(|entry| match entry {
        Entry::System { name, .. } => vec![next_line(name, counts)],
        Entry::Repeat { times, members, .. } => calls(members, counts).repeat(times as usize),
        Entry::Shuffle { members, .. } => calls(members, counts),
        _ => Vec::new(),
    });
    lines.collect()
}

/// Numbers the lines of a schedule, if it is called for each from the top down.
fn next_line(name: &'static str, counts: &mut BTreeMap<&'static str, usize>) -> Line {
    (name, *counts.entry(name).and_modify(|count| *count += 1).or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_a_name_gets_the_time_of_its_own_calls() {
        let text = r#"Scene(
            settings: (substeps: 2),
            schedule: Schedule(substep: [
                StepStart(), Repeat(times: 2, systems: [EdgeLength()]), EdgeLength(), StepEnd(),
            ]),
            entities: {"rope": [Body(shape: Line()), EdgeLength()]},
        )"#;
        let registry = pbd2d::registry();
        let scene = pbd2d::Scene::from_ron("test", text, &registry).unwrap();
        let mut simulation = Simulation::new(&scene, &registry).unwrap();
        simulation.start_profile();
        simulation.step().unwrap();

        let spans = simulation.profile().unwrap().spans().iter();
        let spans = Vec::from_iter(spans.filter(|span| span.name == "EdgeLength"));
        let times = times_by_line(&simulation);
        for (line, calls) in [&[0, 1, 3, 4][..], &[2, 5]].into_iter().enumerate() {
            let seconds: f64 = calls.iter().map(|call| spans[*call].duration.as_secs_f64()).sum();
            assert!((times[&("EdgeLength", line)] - seconds * 1e3).abs() < 1e-9);
        }
    }
}
