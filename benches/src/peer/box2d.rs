//! Box2D, built for AVX2, for the scenes of rigid boxes. It is given one thread.
#![allow(unsafe_code, reason = "it is a library of C")]

use boxdd_sys::ffi::*;
use glam::DVec2;

use super::Overrides;
use crate::engine::Engine;
use crate::scenes::{FRAME_TIME, GRAVITY, Scene, SceneName};

/// A Box2D world that holds one scene.
pub struct Box2d {
    /// It lives until this is dropped, and so do the bodies.
    world: b2WorldId,
    /// Each with half its size.
    boxes: Vec<(b2BodyId, DVec2)>,
    substeps: usize,
    frequency: f64,
}

fn to_box2d(vector: DVec2) -> b2Vec2 {
    b2Vec2 { x: vector.x as f32, y: vector.y as f32 }
}

impl Box2d {
    /// Loads `scene` at rest, with the cheapest settings found unless `overrides` has others.
    pub fn new(scene: &Scene, overrides: &Overrides) -> Self {
        let substeps = if scene.name == SceneName::PyramidLarge { 8 } else { 6 };
        let substeps = overrides.peer_substeps.unwrap_or(substeps);
        let frequency = overrides.peer_frequency.unwrap_or(60.0);
        // SAFETY: The definition is the library's own, with sound values.
        let world = unsafe {
            b2CreateWorld(&b2WorldDef {
                gravity: to_box2d(GRAVITY),
                contactHertz: frequency as f32,
                enableSleep: false,
                enableContinuous: false,
                ..b2DefaultWorldDef()
            })
        };
        let friction = scene.bin.map_or(0.0, |bin| bin.friction) as f32;
        let add = |kind, center: DVec2, half: DVec2| {
            // SAFETY: So are these.
            unsafe {
                let body = b2CreateBody(
                    world,
                    &b2BodyDef { type_: kind, position: to_box2d(center), ..b2DefaultBodyDef() },
                );
                let mut shape = b2DefaultShapeDef();
                (shape.density, shape.material.friction) = (1.0, friction);
                b2CreatePolygonShape(body, &shape, &b2MakeBox(half.x as f32, half.y as f32));
                (body, half)
            }
        };
        for (center, half) in scene.bin.into_iter().flat_map(|bin| bin.boxes(0.0)) {
            add(b2BodyType_b2_staticBody, center, half);
        }
        let corners = scene.bodies.iter().map(|body| (body.positions[0], body.positions[3]));
        let boxes = corners.map(|(low, high)| {
            add(b2BodyType_b2_dynamicBody, low.midpoint(high), (high - low) / 2.0)
        });
        Self { world, boxes: boxes.collect(), substeps, frequency }
    }

    fn at_corners(&self, read: unsafe extern "C" fn(b2BodyId, b2Vec2) -> b2Vec2) -> Vec<DVec2> {
        let signs = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0), DVec2::ONE];
        let each = self.boxes.iter().flat_map(|(body, half)| {
            // SAFETY: The bodies live.
            signs.map(|sign| unsafe { read(*body, to_box2d(sign * *half)) })
        });
        each.map(|own| DVec2::new(own.x.into(), own.y.into())).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: Nothing uses it after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}

impl Engine for Box2d {
    fn name(&self) -> &'static str {
        "Box2D"
    }

    fn settings(&self) -> String {
        format!("contacts at {} Hz, {} substeps", self.frequency, self.substeps)
    }

    fn step(&mut self) {
        // SAFETY: The world lives.
        unsafe { b2World_Step(self.world, FRAME_TIME as f32, self.substeps as i32) }
    }

    fn positions(&self) -> Vec<DVec2> {
        self.at_corners(b2Body_GetWorldPoint)
    }

    fn velocities(&self) -> Vec<DVec2> {
        self.at_corners(b2Body_GetLocalPointVelocity)
    }
}
