//! What systems draw over the bodies: locks, connectors, the grab.

use std::f64::consts::TAU;

use pbd2d::{
    Mark, Sketch,
    glam::{DVec2, Vec2},
};

use super::{Canvas, Studio, View};

/// In metres. It is kept within a few pens, whatever the zoom.
const DOT_RADIUS: f32 = 0.035;
const CIRCLE_SIDES: u32 = 64;
// In pixels.
const FINE_PEN: f32 = 1.2;
const FINE_DOT: f32 = 3.0;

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
                studio.canvas.stroke(&circle(center, radius, view), view.pen(), color);
            }
            Mark::Triangle(corners) => {
                let [a, b, c] = corners.map(|corner| view.pixel(corner));
                studio.canvas.convex(&[a, b, c], color);
                // Or what lies below would show through the seams.
                studio.canvas.stroke(&[a, b, c, a], 1.0, color);
            }
            _ => {}
        }
    }
}

/// Draws marks that may be very many, with a fine pen and plain ends. Bars keep their round ones.
pub fn paint_fine(sketch: &Sketch, view: &View, canvas: &mut dyn Canvas) {
    let line = |canvas: &mut dyn Canvas, from: Vec2, to: Vec2, width: f32, color| {
        if view.shows(from.min(to), from.max(to)) {
            let side = (to - from).normalize_or_zero().perp() * width / 2.0;
            canvas.convex(&[from + side, to + side, to - side, from - side], color);
        }
    };
    for &(mark, color) in sketch.marks() {
        match mark {
            Mark::Dot(at) => {
                let (at, half) = (view.pixel(at), Vec2::X * FINE_DOT / 2.0);
                line(canvas, at - half, at + half, FINE_DOT, color);
            }
            Mark::Line(from, to) => line(canvas, view.pixel(from), view.pixel(to), FINE_PEN, color),
            Mark::Bar(from, to, width) => {
                let width = view.length(width).max(FINE_PEN);
                canvas.stroke(&[view.pixel(from), view.pixel(to)], width, color);
            }
            Mark::Circle(center, radius) => {
                for side in circle(center, radius, view).windows(2) {
                    line(canvas, side[0], side[1], FINE_PEN, color);
                }
            }
            _ => {}
        }
    }
}

fn circle(center: DVec2, radius: f64, view: &View) -> Vec<Vec2> {
    let sides = ((8.0 * view.length(radius).sqrt()) as u32).clamp(6, CIRCLE_SIDES);
    let corner = |side| {
        let angle = TAU * f64::from(side) / f64::from(sides);
        view.pixel(center + radius * DVec2::from_angle(angle))
    };
    (0..=sides).map(corner).collect()
}

fn blend(earlier: Mark, latest: Mark, share: f64) -> Mark {
    match (earlier, latest) {
        (Mark::Dot(a), Mark::Dot(b)) => Mark::Dot(a.lerp(b, share)),
        (Mark::Line(a, c), Mark::Line(b, d)) => Mark::Line(a.lerp(b, share), c.lerp(d, share)),
        (Mark::Bar(a, c, _), Mark::Bar(b, d, width)) => {
            Mark::Bar(a.lerp(b, share), c.lerp(d, share), width)
        }
        (Mark::Circle(a, _), Mark::Circle(b, radius)) => Mark::Circle(a.lerp(b, share), radius),
        (Mark::Triangle(a), Mark::Triangle(b)) => {
            Mark::Triangle([0, 1, 2].map(|corner| a[corner].lerp(b[corner], share)))
        }
        _ => latest,
    }
}
