//! The pictures on the tools' buttons, as strokes around the origin, with y down and about 16 pixels across.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

use crate::viewer::tools::Tool;

enum Part {
    Line(&'static [(f32, f32)]),
    /// A centre, a radius, and the degrees from and to which it runs clockwise.
    Arc((f32, f32), f32, [f32; 2]),
    Dot((f32, f32), f32),
}

const WHOLE: [f32; 2] = [0.0, 360.0];
const PADLOCK: Part = Part::Line(&[(-6., -1.), (6., -1.), (6., 8.), (-6., 8.), (-6., -1.)]);

#[rustfmt::skip]
fn parts(tool: Tool) -> &'static [Part] {
    use Part::{Arc, Dot, Line};
    match tool {
        Tool::Grab => &[Dot((-5., 5.), 3.), Line(&[(-5., 5.), (7., -7.)]), Line(&[(1., -7.), (7., -7.), (7., -1.)])],
        Tool::Lock => &[PADLOCK, Arc((0., -3.), 4., [150., 390.]), Dot((0., 3.5), 1.5)],
        Tool::Unlock => &[PADLOCK, Arc((0., -5.), 4., [120., 350.])],
        Tool::Cut => &[
            Line(&[(-5., -8.), (3., 3.)]), Line(&[(5., -8.), (-3., 3.)]),
            Arc((-4.5, 5.5), 2.6, WHOLE), Arc((4.5, 5.5), 2.6, WHOLE),
        ],
        Tool::Delete => &[
            Line(&[(-7., -5.), (7., -5.)]), Line(&[(-2., -7.5), (2., -7.5)]),
            Line(&[(-5., -5.), (-4., 8.), (4., 8.), (5., -5.)]),
        ],
        Tool::Select => &[Line(&[(-4., -8.), (6., 2.), (1., 2.5), (3.5, 8.), (1., 2.5), (-4., 6.), (-4., -8.)])],
        Tool::Box => &[Line(&[(-8., -6.), (8., -6.), (8., 6.), (-8., 6.), (-8., -6.)])],
        Tool::Disc => &[Arc((0., 0.), 7.5, WHOLE)],
        Tool::Polygon => &[Line(&[(-8., -1.), (-1., -8.), (8., -4.), (5., 7.), (-5., 7.), (-8., -1.)])],
        Tool::Rope => &[Arc((0., -2.), 7.5, [-15., 195.]), Dot((-7.2, -4.), 2.), Dot((7.2, -4.), 2.)],
        Tool::Balloon => &[Arc((0., -3.), 5.5, WHOLE), Line(&[(0., 2.5), (-1.5, 5.), (1., 7.), (0., 9.)])],
        Tool::Water => &[Arc((0., 2.5), 5.5, [-30., 210.]), Line(&[(-4.8, -0.3), (0., -8.), (4.8, -0.3)])],
        Tool::Pin => &[Dot((3., -3.5), 4.), Line(&[(3., -3.5), (-6., 8.)])],
        Tool::Hinge => &[Arc((-3., 3.), 4., WHOLE), Line(&[(1., 3.), (8., 3.)]), Line(&[(-2., -1.), (1., -8.)])],
        Tool::Motor => &[Arc((0., 0.), 7., [50., 340.]), Line(&[(2.5, -3.), (7., -2.), (8., -7.)]), Dot((0., 0.), 2.)],
        Tool::Spring => &[Line(&[(-9., 0.), (-6., 0.), (-4.5, -5.), (-1.5, 5.), (1.5, -5.), (4.5, 5.), (6., 0.), (9., 0.)])],
        Tool::Weld => &[Arc((0., 0.), 7.5, WHOLE), Line(&[(-3.5, -3.5), (3.5, 3.5)]), Line(&[(3.5, -3.5), (-3.5, 3.5)])],
    }
}

pub fn paint(painter: &Painter, tool: Tool, center: Pos2, color: Color32) {
    let (stroke, place) =
        (Stroke::new(1.4, color), |offset: &(f32, f32)| center + Vec2::from(offset));
    painter.extend(parts(tool).iter().flat_map(|part| {
        match part {
            // One by one, as a sharp corner of a path would grow a spike.
            Part::Line(corners) => Vec::from_iter(
                corners
                    .array_windows()
                    .map(|[from, to]| Shape::line_segment([place(from), place(to)], stroke)),
            ),
            Part::Dot(at, radius) => vec![Shape::circle_filled(place(at), *radius, color)],
            Part::Arc(at, radius, [from, to]) => {
                let angles =
                    (0..=24).map(|step| (from + (to - from) * step as f32 / 24.0).to_radians());
                vec![Shape::line(
                    angles.map(|angle| place(at) + *radius * Vec2::angled(angle)).collect(),
                    stroke,
                )]
            }
        }
    }));
}
