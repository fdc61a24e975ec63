//! Rigid bodies that are round, where their meshes only approach that.

use std::f64::consts::TAU;

use pbd2d::{
    Id, World,
    glam::{DVec2, Vec2},
    shapes::Round,
    state::{RestMesh, RigidBody},
};

const HOOP_SIDES: u32 = 72;

/// A line with round ends, in pixels.
pub struct Stroke {
    pub run: Vec<Vec2>,
    /// `None` for a hoop, which is as wide as a rope.
    pub width: Option<f32>,
    /// For a disc, a line along a radius, without which it would not be seen to turn.
    pub spoke: Option<[Vec2; 2]>,
}

/// The true form of a body whose points are drawn at `vertices`, if it is rigid and round.
pub fn stroke_of(world: &World, id: Id, vertices: &[Vec2]) -> Option<Stroke> {
    let (round, mesh) = (world.get::<RigidBody>(id)?.round()?, world.get::<RestMesh>(id)?);
    let (rest, far) = (mesh.positions(), vertices.len() / 2);
    let (span, drawn) = (*rest.get(far)? - rest[0], vertices[far] - vertices[0]);
    // Pixels run downwards, which mirrors the shape.
    let pixel = |at: DVec2| {
        let offset = at - rest[0];
        vertices[0]
            + drawn.rotate(
                (DVec2::new(span.dot(offset), offset.perp_dot(span)) / span.length_squared())
                    .as_vec2(),
            )
    };
    let width = |radius: f64| Some(drawn.length() * (2.0 * radius / span.length()) as f32);
    match round {
        Round::Solid([from, to], radius) if from == to => {
            let spoke = [0.35, 0.8].map(|share| pixel(from + DVec2::X * radius * share));
            Some(Stroke { run: vec![pixel(from)], width: width(radius), spoke: Some(spoke) })
        }
        Round::Solid(ends, radius) => {
            Some(Stroke { run: ends.map(pixel).into(), width: width(radius), spoke: None })
        }
        Round::Hoop(radius) => {
            let corner = |side| {
                pixel(DVec2::from_angle(TAU * f64::from(side) / f64::from(HOOP_SIDES)) * radius)
            };
            Some(Stroke { run: (0..=HOOP_SIDES).map(corner).collect(), width: None, spoke: None })
        }
        _ => None,
    }
}
