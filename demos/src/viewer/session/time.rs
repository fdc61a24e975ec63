//! Playing, stepping and rewinding. Two runs side by side keep to the same frame.

use std::time::Duration;

use pbd2d::{Result, Stride};

use super::{Clock, Session, Verdict};
use crate::viewer::host::now;

/// Each with its name.
pub const SPEEDS: [(f64, &str); 5] =
    [(1.0, "1×"), (0.5, "1/2×"), (0.25, "1/4×"), (0.1, "1/10×"), (0.02, "1/50×")];
/// After this long, the steps still due are dropped and the window is drawn. A heavy scene then runs
/// in slow motion, and does not fall ever further behind.
const STEPPING_BUDGET: Duration = Duration::from_millis(25);

impl Session {
    /// Lets real time pass.
    pub fn pass(&mut self, elapsed: Duration) {
        self.notice.iter_mut().for_each(|(_, shown)| *shown += elapsed);
        self.back_up(elapsed);
        if self.recording.is_gif_full() {
            self.finish_gif();
        }
        if self.question.is_none() && self.watch.has_changed(elapsed) {
            self.restart();
        }
        if self.paused || self.question.is_some() {
            self.clock = Clock::new();
        } else {
            self.play(elapsed);
        }
        if let Some(text) =
            self.players_mut().flat_map(|player| std::mem::take(&mut player.warnings)).last()
        {
            self.notify(Verdict { text, is_refused: true });
        }
    }

    fn play(&mut self, elapsed: Duration) {
        let (started, rate) = (now(), self.world().timing().rate);
        for steps_left in (1..=self.clock.advance(elapsed, rate * self.speed)).rev() {
            self.advance(Stride::Frame, steps_left);
            if steps_left > 1 && now() - started > STEPPING_BUDGET {
                self.clock = Clock::new();
                break;
            }
        }
    }

    /// The rival follows by whole frames, since its frames need not divide alike.
    fn advance(&mut self, stride: Stride, steps_left: u32) {
        let has_ended_frame = self.player.advance(stride, steps_left);
        if has_ended_frame {
            self.recording.observe(self.player.simulation());
        }
        // By time, as the two may have different rates.
        let (time, has_failed) = (self.world().time(), self.player.failure.is_some());
        if let Some(rival) = self.rival.as_mut().filter(|_| has_ended_frame && !has_failed) {
            let is_behind = |world: &pbd2d::World| world.time() + 0.5 / world.timing().rate <= time;
            while is_behind(rival.player.simulation().world())
                && rival.player.advance(Stride::Frame, steps_left)
            {}
        }
    }

    /// The moment to draw, from 0 for the frame before the last to 1 for the last.
    pub fn blend(&self) -> f64 {
        if self.paused { 1.0 } else { self.clock.blend() }
    }

    /// Pauses, and goes on by one stride.
    pub fn step(&mut self, stride: Stride) {
        // The note on what has moved goes where a notice would be.
        (self.paused, self.notice) = (true, None);
        self.advance(stride, 1);
    }

    /// Pauses at the moment of the history that is nearest before `frame`.
    pub fn rewind(&mut self, frame: u64) {
        self.finish_gif();
        self.paused = true;
        let time = frame as f64 / self.world().timing().rate;
        let rewind = |player: &mut super::Player| {
            player.rewind((time * player.simulation().world().timing().rate).round() as u64)
        };
        let outcome = self.players_mut().map(rewind).fold(Ok(()), Result::and);
        self.complain(outcome);
        self.renew_actions();
    }

    /// Goes to the next slower of the speeds, or else the next faster.
    pub fn shift_speed(&mut self, is_slower: bool) {
        let mut speeds = SPEEDS.into_iter().map(|(speed, _)| speed);
        let next = if is_slower {
            speeds.find(|it| *it < self.speed)
        } else {
            speeds.rfind(|it| *it > self.speed)
        };
        self.speed = next.unwrap_or(self.speed);
    }
}
