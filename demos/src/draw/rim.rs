//! The very surface of a thing, which lies its radius outside its edges.

use std::f32::consts::{PI, TAU};

use pbd2d::{Color, glam::Vec2, state::RenderMesh};

use super::Studio;

/// The largest turn between two corners of a round end, in radians.
const ARC_STEP: f32 = PI / 24.0;
/// The least distance between a belt's studs, in pens.
const STUD_SPACING: f32 = 7.0;
/// Every so many studs one is larger. Were all alike, a fast belt could seem to stand still.
const STUDS_IN_A_BAR: u32 = 4;
/// Keeps a belt cheap to draw however far the view zooms in.
const MOST_STUDS: u32 = 4096;

/// A loop in pixels that ends where it starts, with the solid on its left to the eye.
pub struct Rim(pub Vec<Vec2>);

impl Rim {
    /// The loops `radius` pixels outside each outline, rope and lone point of a mesh.
    pub fn all(mesh: &RenderMesh, vertices: &[Vec2], radius: f32) -> Vec<Self> {
        let place = |index: &u32| vertices[*index as usize];
        let solids = mesh.outlines().map(|run| run.iter().map(place).collect());
        let ropes =
            mesh.polylines().map(|run| run.iter().chain(run.iter().rev()).map(place).collect());
        solids.chain(ropes).map(|corners| Self::around(corners, radius)).collect()
    }

    fn around(mut corners: Vec<Vec2>, radius: f32) -> Self {
        corners.dedup();
        let outward = |side: &[Vec2]| (side[1] - side[0]).normalize_or(Vec2::X).perp();
        let arc = |center: Vec2, from: Vec2, turn: f32| {
            let steps = (turn / ARC_STEP).ceil().max(1.0);
            (0..=steps as u32).map(move |step| {
                center + Vec2::from_angle(-turn * step as f32 / steps).rotate(from) * radius
            })
        };
        let Some(mut before) = corners.windows(2).next_back().map(outward) else {
            return Self(corners.iter().flat_map(|only| arc(*only, Vec2::X, TAU)).collect());
        };
        let mut rim = Vec::new();
        for side in corners.windows(2) {
            let after = outward(side);
            // The way back along a rope is half a turn, whose sign is down to rounding.
            let turn = if after == -before { PI } else { after.angle_to(before) };
            if turn > 0.0 {
                rim.extend(arc(side[0], before, turn));
            } else {
                // The mitre of a hollow corner, cut short if that is very sharp.
                rim.push(side[0] + (before + after) * radius / (1.0 + before.dot(after)).max(0.2));
            }
            before = after;
        }
        rim.extend(rim.first().copied());
        Self(rim)
    }

    /// Draws the studs of a belt that has run `travel` pixels clockwise.
    pub fn paint_studs(&self, studio: &mut Studio<'_>, travel: f64, pen: f32, color: Color) {
        let length: f32 = self.0.windows(2).map(|side| side[0].distance(side[1])).sum();
        // A power of two, so that zooming adds and drops studs without moving any.
        let Some(power) = ((length / (STUD_SPACING * pen)) as u32).checked_ilog2() else { return };
        let count = MOST_STUDS.min(1 << power);
        let spacing = length / count as f32;
        let shift = (-travel).rem_euclid(length.into()) as f32 / spacing;
        let (mut stud, mut start) = (0, 0.0);
        for side in self.0.windows(2) {
            let end = start + side[0].distance(side[1]);
            let along = |stud: u32| (stud as f32 + shift.fract()) * spacing;
            while stud < count && along(stud) < end {
                let at = side[0].lerp(side[1], (along(stud) - start) / (end - start));
                let is_large = stud % STUDS_IN_A_BAR == shift as u32 % STUDS_IN_A_BAR;
                let radius = pen * if is_large { 2.0 } else { 1.3 };
                if studio.view.shows(at - radius, at + radius) {
                    studio.canvas.disc(at, radius, color);
                }
                stud += 1;
            }
            start = end;
        }
    }
}
