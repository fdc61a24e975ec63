//! What systems draw over the bodies: locks, connectors, the grab.

use std::f64::consts::TAU;

use pbd2d::{Mark, Sketch, glam::DVec2};

use super::Studio;

/// In metres. It is kept within a few pens, whatever the zoom.
const DOT_RADIUS: f32 = 0.035;
const CIRCLE_SIDES: u32 = 64;

pub fn paint(studio: &mut Studio<'_>, earlier: &Sketch, latest: &Sketch) {
    let view = studio.view;
    let radius = (DOT_RADIUS * studio.metre).clamp(0.7 * view.pen(), 2.2 * view.pen());
    // Marks have no identity. While their number stays the same, so does their order.
    let earlier = if earlier.marks().len() == latest.marks().len() { earlier } else { latest };
    for ((before, _), &(mark, color)) in earlier.marks().iter().zip(latest.marks()) {
        match blend(*before, mark, studio.blend) {
            Mark::Dot(at) => studio.canvas.disc(view.pixel(at), radius, color),
            Mark::Line(from, to) => {
                studio.canvas.stroke(&[view.pixel(from), view.pixel(to)], view.pen(), color);
            }
            Mark::Bar(from, to, width) => {
                let width = view.length(width).max(view.pen());
                studio.canvas.stroke(&[view.pixel(from), view.pixel(to)], width, color);
            }
            Mark::Circle(center, radius) => {
                let corner = |side| {
                    let angle = TAU * f64::from(side) / f64::from(CIRCLE_SIDES);
                    view.pixel(center + radius * DVec2::from_angle(angle))
                };
                let corners: Vec<_> = (0..=CIRCLE_SIDES).map(corner).collect();
                studio.canvas.stroke(&corners, view.pen(), color);
            }
            _ => {}
        }
    }
}

fn blend(earlier: Mark, latest: Mark, share: f64) -> Mark {
    match (earlier, latest) {
        (Mark::Dot(a), Mark::Dot(b)) => Mark::Dot(a.lerp(b, share)),
        (Mark::Line(a, c), Mark::Line(b, d)) => Mark::Line(a.lerp(b, share), c.lerp(d, share)),
        (Mark::Bar(a, c, _), Mark::Bar(b, d, width)) => {
            Mark::Bar(a.lerp(b, share), c.lerp(d, share), width)
        }
        (Mark::Circle(a, _), Mark::Circle(b, radius)) => Mark::Circle(a.lerp(b, share), radius),
        _ => latest,
    }
}
