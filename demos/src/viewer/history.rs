//! The recent past of a simulation, to rewind to.

use std::collections::VecDeque;

use pbd2d::{Simulation, Snapshot};

/// Frames from one moment to the next.
const SPACING: u64 = 6;
const MOST_MOMENTS: usize = 600;
/// Counted as if each snapshot were saved, though in memory they share what does not change.
const MOST_BYTES: usize = 256 << 20;
/// Saving is slow, so only one snapshot in so many is weighed.
const WEIGHING: usize = 100;

pub struct Moment {
    pub snapshot: Snapshot,
    /// The user was holding something.
    pub is_held: bool,
}

#[derive(Default)]
pub struct History {
    moments: VecDeque<Moment>,
    /// The moment that has been rewound to. Those after it last until something happens.
    visited: Option<usize>,
    taken: usize,
    /// Of one snapshot.
    bytes: usize,
}

impl History {
    /// Call it whenever the simulation has stepped or been changed.
    pub fn observe(&mut self, simulation: &Simulation, is_held: bool) {
        if let Some(visited) = self.visited.take() {
            self.moments.truncate(visited + 1);
        }
        if simulation.world().frame().is_multiple_of(SPACING) {
            self.keep(simulation, is_held);
        }
    }

    /// Keeps the present, unless it is in mid-frame or is itself a visit to the past.
    pub fn keep(&mut self, simulation: &Simulation, is_held: bool) {
        if simulation.is_in_frame() || self.visited.is_some() {
            return;
        }
        let snapshot = simulation.snapshot();
        if self.taken.is_multiple_of(WEIGHING) {
            self.bytes = snapshot.to_bytes().map_or(self.bytes, |bytes| bytes.len());
        }
        self.taken += 1;
        self.moments.pop_back_if(|last| last.snapshot.frame() == snapshot.frame());
        self.moments.push_back(Moment { snapshot, is_held });
        let room = (MOST_BYTES / self.bytes.max(1)).clamp(2, MOST_MOMENTS);
        self.moments.drain(..self.moments.len().saturating_sub(room));
    }

    /// The first and the last frame that are kept.
    pub fn span(&self) -> Option<(u64, u64)> {
        Some((self.moments.front()?.snapshot.frame(), self.moments.back()?.snapshot.frame()))
    }

    /// The last moment that is not after `frame`, or else the first.
    pub fn visit(&mut self, frame: u64) -> Option<&Moment> {
        let later = self.moments.partition_point(|moment| moment.snapshot.frame() <= frame);
        self.moments.get(*self.visited.insert(later.saturating_sub(1)))
    }
}

#[cfg(test)]
mod tests {
    use pbd2d::Scene;

    use super::*;

    #[test]
    fn it_forgets_the_distant_past_and_a_future_that_was_left() {
        let mut simulation = Simulation::new(&Scene::new(), &pbd2d::registry()).unwrap();
        let mut history = History::default();
        for _ in 0..6000 {
            simulation.step().unwrap();
            history.observe(&simulation, false);
        }
        assert_eq!(history.span(), Some((2406, 6000)));
        simulation.restore(&history.visit(3005).unwrap().snapshot).unwrap();
        assert_eq!((simulation.world().frame(), history.span()), (3000, Some((2406, 6000))));
        simulation.step().unwrap();
        history.observe(&simulation, false);
        assert_eq!(history.span(), Some((2406, 3000)));
    }
}
