//! How a simulation looks, whichever renderer shows it.
//!
//! A [`Painter`] turns the world into the few shapes of a [`Canvas`], through a [`View`].

mod bodies;
mod canvas;
mod chamber;
mod framing;
mod grounds;
mod labels;
mod marks;
pub mod mipmaps;
mod particles;
mod rim;
mod round;
pub mod theme;
mod view;

use pbd2d::{Simulation, Sketch, settings::Physics};

pub use canvas::{Canvas, Solid};
pub use framing::Framing;
use grounds::Ground;
pub use marks::paint_fine;
use theme::Theme;
pub use view::View;

/// What every part of a picture is drawn with.
struct Studio<'a> {
    canvas: &'a mut dyn Canvas,
    view: &'a View,
    theme: Theme,
    /// Pixels in a metre, whatever the scene's units are.
    metre: f32,
    /// From 0 for the frame before the last to 1 for the last.
    blend: f64,
}

/// What the library tells only for the present, and so must be kept to draw between frames.
#[derive(Default)]
struct Glimpse {
    grounds: Vec<Ground>,
    sketch: Sketch,
}

/// Draws one simulation.
#[derive(Default)]
pub struct Painter {
    earlier: Glimpse,
    latest: Glimpse,
}

impl Painter {
    /// Takes note of the present frame. Call it before the first painting and after every step.
    pub fn observe(&mut self, simulation: &Simulation) {
        std::mem::swap(&mut self.earlier, &mut self.latest);
        self.latest.grounds = Ground::all(simulation.world());
        simulation.draw(&mut self.latest.sketch);
    }

    /// Draws the moment between the last two frames: at `blend` 0 the earlier, and at 1 the later.
    pub fn paint(
        &self,
        simulation: &Simulation,
        blend: f64,
        with_marks: bool,
        view: &View,
        canvas: &mut dyn Canvas,
    ) {
        let world = simulation.world();
        let (theme, metre) = (Theme::of(world), view.length(Physics::of(world).length_scale));
        canvas.clear(theme.background);
        let studio = &mut Studio { canvas, view, theme, metre, blend };
        particles::paint_fluids(studio, world);
        grounds::paint(studio, &self.earlier.grounds, &self.latest.grounds);
        bodies::paint(studio, simulation);
        labels::paint(studio, world);
        if with_marks {
            marks::paint(studio, &self.earlier.sketch, &self.latest.sketch);
        }
    }
}
