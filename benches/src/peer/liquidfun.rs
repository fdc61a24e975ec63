//! LiquidFun, for water. It has one thread.
#![allow(unsafe_code, reason = "it is a library of C++")]

use std::ffi::{c_int, c_void};
use std::slice;

use glam::{DVec2, Vec2};

use crate::engine::Engine;
use crate::scenes::{FRAME_TIME, GRAVITY, Scene, WATER_SPACING};

/// The cheapest found. Without static pressure it needs far more.
const ITERATIONS: usize = 7;
/// Its particles rest three quarters of their diameter apart, and a whole one from a wall.
const DIAMETER: f64 = WATER_SPACING / 0.75;

unsafe extern "C" {
    fn tank_new(gravity: Vec2, radius: f32) -> *mut c_void;
    fn tank_free(tank: *mut c_void);
    fn tank_add_wall(tank: *mut c_void, center: Vec2, half: Vec2);
    fn tank_add_particle(tank: *mut c_void, place: Vec2, has_static_pressure: bool);
    fn tank_step(tank: *mut c_void, time: f32, iterations: c_int);
    fn tank_places(tank: *mut c_void) -> *mut Vec2;
    fn tank_velocities(tank: *mut c_void) -> *mut Vec2;
}

/// A LiquidFun world that holds one scene.
pub struct LiquidFun {
    /// It lives until this is dropped, and has `count` particles.
    tank: *mut c_void,
    count: usize,
    iterations: usize,
}

impl LiquidFun {
    /// Loads `scene` at rest, with its walls so far out that the water has the room that it should.
    pub fn new(scene: &Scene, iterations: Option<usize>) -> Self {
        let walls = scene.bin.into_iter().flat_map(|bin| bin.boxes(DIAMETER - WATER_SPACING / 2.0));
        // SAFETY: These take plain values, and the tank that the first has made.
        let tank = unsafe {
            let tank = tank_new(GRAVITY.as_vec2(), DIAMETER as f32 / 2.0);
            walls.for_each(|(center, half)| tank_add_wall(tank, center.as_vec2(), half.as_vec2()));
            scene
                .rest_positions()
                .iter()
                .for_each(|at| tank_add_particle(tank, at.as_vec2(), true));
            tank
        };
        Self { tank, count: scene.point_count(), iterations: iterations.unwrap_or(ITERATIONS) }
    }

    fn read(&self, buffer: unsafe extern "C" fn(*mut c_void) -> *mut Vec2) -> Vec<DVec2> {
        // SAFETY: Each buffer has two floats for each particle.
        unsafe { slice::from_raw_parts(buffer(self.tank), self.count) }
            .iter()
            .map(|own| own.as_dvec2())
            .collect()
    }
}

impl Drop for LiquidFun {
    fn drop(&mut self) {
        // SAFETY: Nothing uses it after this.
        unsafe { tank_free(self.tank) }
    }
}

impl Engine for LiquidFun {
    fn name(&self) -> &'static str {
        "LiquidFun"
    }

    fn settings(&self) -> String {
        format!("static pressure, {} iterations", self.iterations)
    }

    fn step(&mut self) {
        // SAFETY: The tank lives.
        unsafe { tank_step(self.tank, FRAME_TIME as f32, self.iterations as c_int) }
    }

    fn slow_down(&mut self, kept: f64) {
        // SAFETY: As in `read`, and nothing else has the buffer.
        let velocities =
            unsafe { slice::from_raw_parts_mut(tank_velocities(self.tank), self.count) };
        velocities.iter_mut().for_each(|velocity| *velocity *= kept as f32);
    }

    fn positions(&self) -> Vec<DVec2> {
        self.read(tank_places)
    }

    fn velocities(&self) -> Vec<DVec2> {
        self.read(tank_velocities)
    }
}
