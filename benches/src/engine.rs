//! What the race needs from a physics engine.

use glam::DVec2;

/// One engine, loaded with one [`Scene`](crate::scenes::Scene).
///
/// Points are read in scene order: body by body, and within a body in the order of
/// [`Body::positions`](crate::scenes::Body::positions), locked points included.
pub trait Engine {
    /// A short name for the results table.
    fn name(&self) -> &'static str;

    /// The settings that decide its cost and quality, on one line.
    fn settings(&self) -> String;

    /// The collision radius of its points, in metres: the one limit that motion does not reveal.
    fn collision_radius(&self) -> f64 {
        0.0
    }

    /// Advances one frame of [`FRAME_TIME`](crate::scenes::FRAME_TIME). Nothing else is timed.
    fn step(&mut self);

    /// Multiplies the velocities of water, so that it settles once the timed frames are over.
    fn slow_down(&mut self, _kept: f64) {}

    /// Every point's position, in metres.
    fn positions(&self) -> Vec<DVec2>;

    /// Every point's velocity, in metres a second.
    fn velocities(&self) -> Vec<DVec2>;
}
