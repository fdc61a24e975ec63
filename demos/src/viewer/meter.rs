//! What the profiler has lately measured. While there is no meter, nothing is measured.

use std::collections::{BTreeMap, VecDeque};

use pbd2d::Simulation;

use crate::energy::Energy;

pub const MOST_SAMPLES: usize = 120;
const FRAMES_A_SAMPLE: u32 = 3;
/// The samples over which a time is averaged, to be steady enough to read.
const RECENT: usize = 20;

pub struct Sample {
    /// Milliseconds a frame, by system.
    pub times: BTreeMap<&'static str, f64>,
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
        let mut times = BTreeMap::new();
        for time in simulation.profile().iter().flat_map(|profile| profile.systems()) {
            *times.entry(time.name()).or_default() += time.total().as_secs_f64() * 1e3 / frames;
        }
        simulation.start_profile();
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        let (errors, energy) = (simulation.errors(), Energy::of(simulation.world()));
        self.samples.push_back(Sample { times, errors, energy });
    }

    /// The milliseconds a frame of each system that has lately had work.
    pub fn recent_times(&self) -> BTreeMap<&'static str, f64> {
        let recent = self.samples.iter().rev().take(RECENT);
        let (count, mut times) = (recent.len() as f64, BTreeMap::new());
        for (name, time) in recent.flat_map(|sample| &sample.times) {
            *times.entry(*name).or_default() += time / count;
        }
        times
    }
}
