//! The words of a scene. The typeface is light, so a stroke along its outlines fills it.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use pbd2d::{World, components::Label, glam::Vec2};

use super::{Studio, theme::TYPEFACE};

/// The width of that stroke, as a share of the line's height.
const STROKE: f32 = 0.062;
/// The straight pieces of a curve.
const PIECES: u8 = 4;

pub fn paint(studio: &mut Studio<'_>, world: &World) {
    if !world.has::<&Label>() {
        return;
    }
    let font = FontRef::try_from_slice(TYPEFACE).expect("it is built in");
    for (id, label) in world.ids().filter_map(|id| Some((id, world.get::<Label>(id)?))) {
        let Some(place) = label.place(world, id) else { continue };
        let (height, color) =
            (studio.view.length(label.size), label.color.unwrap_or(studio.theme.ink));
        let (scale, glyphs) = (height / font.height_unscaled(), || {
            label.text.chars().map(|letter| font.glyph_id(letter))
        });
        let half = Vec2::new(
            scale * glyphs().map(|glyph| font.h_advance_unscaled(glyph)).sum::<f32>(),
            height,
        ) / 2.0;
        let middle = studio.view.pixel(place);
        if !studio.view.shows(middle - half, middle + half) {
            continue;
        }
        let mut pen = middle + Vec2::new(-half.x, scale * font.ascent_unscaled() - half.y);
        for glyph in glyphs() {
            let curves = font.outline(glyph).map(|outline| outline.curves).unwrap_or_default();
            let mut line = Vec::new();
            for curve in &curves {
                let mut pieces =
                    flatten(curve).map(|at| pen + at * Vec2::new(scale, -scale)).peekable();
                if line.last().is_some_and(|last| pieces.peek() != Some(last)) {
                    studio.canvas.stroke(&std::mem::take(&mut line), STROKE * height, color);
                }
                line.extend(pieces);
            }
            studio.canvas.stroke(&line, STROKE * height, color);
            pen.x += scale * font.h_advance_unscaled(glyph);
        }
    }
}

fn flatten(curve: &OutlineCurve) -> impl Iterator<Item = Vec2> {
    let (corners, pieces) = match *curve {
        OutlineCurve::Line(from, to) => ([from, from, to], 1),
        // The typeface has no cubic curves.
        OutlineCurve::Quad(from, control, to) | OutlineCurve::Cubic(from, control, _, to) => {
            ([from, control, to], PIECES)
        }
    };
    let [from, control, to] = corners.map(|Point { x, y }| Vec2::new(x, y));
    (0..=pieces).map(move |piece| {
        let share = f32::from(piece) / f32::from(pieces);
        from.lerp(control, share).lerp(control.lerp(to, share), share)
    })
}
