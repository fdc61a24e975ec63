//! Fixed steps in real time, whatever the rate at which the window is drawn.

use std::time::Duration;

/// The most real time that one drawing makes up for. A longer stall is forgotten.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub struct Clock {
    /// How far the moment on show is past the frame before the last, in frames.
    ahead: f64,
}

impl Clock {
    /// A clock that shows the last frame.
    pub fn new() -> Self {
        Self { ahead: 1.0 }
    }

    /// Lets real time pass, and returns how many steps are due at `rate` frames a second.
    pub fn advance(&mut self, elapsed: Duration, rate: f64) -> u32 {
        self.ahead += elapsed.min(LONGEST_GAP).as_secs_f64() * rate;
        let due = self.ahead.floor();
        self.ahead -= due;
        due as u32
    }

    /// The moment to show, from 0 for the frame before the last to 1 for the last.
    pub fn blend(&self) -> f64 {
        self.ahead
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moment_on_show_keeps_real_time_at_any_drawing_rate() {
        for drawings in [24, 60, 144, 1000] {
            let (mut clock, mut steps) = (Clock::new(), 0);
            for drawing in 1..=3 * drawings {
                steps += clock.advance(Duration::from_secs(1) / drawings, 60.0);
                let shown = (f64::from(steps) - 1.0 + clock.blend()) / 60.0;
                assert!((shown - f64::from(drawing) / f64::from(drawings)).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_stall_leaves_no_backlog() {
        let mut clock = Clock::new();
        assert!(clock.advance(Duration::from_secs(3600), 60.0) <= 7);
        assert_eq!(clock.advance(Duration::ZERO, 60.0), 0);
    }
}
