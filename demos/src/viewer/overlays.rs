//! What is drawn over the bodies: the inner workings of systems, and arrows.

use std::collections::BTreeSet;

use pbd2d::{Color, Simulation, Sketch, glam::Vec2};

use super::moves::Moves;
use crate::draw::{
    Canvas, View, paint_fine,
    theme::{Theme, fade},
};

pub const ARROW: Color = Color::hex(0xd6336c);
/// In pixels. The others are in proportion.
const LONGEST_ARROW: f64 = 36.0;
/// How far the picture fades under an overlay, whose fine lines would be lost on full colours.
const VEIL: f32 = 0.6;

#[derive(Default)]
pub struct Overlays {
    /// The names of the systems that are revealed.
    pub systems: BTreeSet<&'static str>,
    /// The one level of the trees to show.
    pub level: Option<u32>,
    /// Leaves out what systems always draw.
    pub hides_marks: bool,
}

impl Overlays {
    pub fn paint(&self, simulation: &Simulation, view: &View, canvas: &mut dyn Canvas) {
        let (mut sketch, world) = (Sketch::default(), simulation.world());
        let theme = Theme::of(world);
        if !self.systems.is_empty() {
            let size = view.size.as_vec2();
            let corners = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
            canvas.convex(&corners, fade(theme.background, VEIL));
        }
        self.systems.iter().for_each(|name| simulation.reveal(name, self.level, &mut sketch));
        paint_fine(&sketch, view, canvas);
    }
}

pub fn paint_arrows(moves: &Moves, view: &View, canvas: &mut dyn Canvas) {
    let scale = LONGEST_ARROW / moves.longest();
    for (place, shift) in &moves.shifts {
        let (tail, arrow) = (view.pixel(*place), (shift * scale).as_vec2() * Vec2::new(1.0, -1.0));
        if arrow.length() > 1.0 {
            let (tip, head) = (tail + arrow, arrow.clamp_length_max(6.0));
            let (neck, side) = (tip - head, head.perp() * 0.5);
            canvas.stroke(&[tail, neck], 1.4, ARROW);
            canvas.convex(&[tip, neck + side, neck - side], ARROW);
        }
    }
}
