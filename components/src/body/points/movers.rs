//! Who has moved a body's points in this substep: its own forces, or something outside it.

use glam::DVec2;

#[derive(Clone, Debug, Default)]
pub(super) struct Movers {
    latest: Latest,
    /// How far each point had come when the body's own forces began, if something else had moved it.
    head_start: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Latest {
    Velocity,
    Outside,
    Own,
    /// The two cannot be told apart any more.
    #[default]
    Mixed,
}

impl Movers {
    #[inline]
    pub fn restart(&mut self) {
        self.latest = Latest::Velocity;
        self.head_start.clear();
    }

    #[inline]
    pub fn admit_outside(&mut self) {
        self.latest = match self.latest {
            Latest::Velocity | Latest::Outside => Latest::Outside,
            Latest::Own | Latest::Mixed => Latest::Mixed,
        };
    }

    #[inline]
    pub fn admit_own(&mut self, positions: &[DVec2], previous: &[DVec2]) {
        if self.latest == Latest::Outside {
            self.head_start.extend(positions.iter().zip(previous).map(|(to, from)| *to - *from));
        }
        if self.latest != Latest::Mixed {
            self.latest = Latest::Own;
        }
    }

    #[inline]
    pub fn is_untouched(&self) -> bool {
        self.latest == Latest::Velocity
    }

    /// The head start if there is one, and otherwise the velocities, which stand for it.
    pub fn given<'a>(&'a mut self, velocities: &'a mut [DVec2]) -> &'a mut [DVec2] {
        if self.head_start.is_empty() { velocities } else { &mut self.head_start }
    }

    /// The head start, if the body's own moves are known.
    #[inline]
    pub fn head_start(&self) -> Option<&[DVec2]> {
        (self.latest == Latest::Own).then_some(&self.head_start)
    }
}
