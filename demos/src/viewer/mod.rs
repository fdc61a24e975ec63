//! The window: a scene on a stage, and the workbench around it.
//!
//! A [`Session`] holds the scene and runs it, and a [`Workshop`] turns the pointer's strokes into edits and pokes.
//! [`Panels`] is everything around the picture, and [`Gui`] shows that.
//!
//! `host` is all that differs between a desktop and a browser: the frames, the clock and where files go.

mod clock;
mod controls;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod gui;
mod hand;
mod history;
mod input;
mod keys;
mod menu;
mod mesh_canvas;
mod meter;
mod moves;
mod overlays;
mod panels;
mod player;
mod recording;
mod session;
mod tools;
mod uploads;
mod watch;
#[cfg(target_family = "wasm")]
pub mod web;
mod workshop;
#[cfg(target_os = "linux")]
mod xdnd;

use egui::Rect;
use macroquad::{conf::Conf, miniquad};
use pbd2d::glam::DVec2;

use crate::{
    draw::{Canvas, View},
    failure::{Failure, Outcome},
};
use controls::Gesture;
#[cfg(not(target_family = "wasm"))]
use desktop as host;
use gui::Gui;
use host::Frames;
use input::Input;
use mesh_canvas::{BATCH_INDICES, BATCH_VERTICES, MeshCanvas};
use panels::Panels;
pub use session::Session;
#[cfg(target_family = "wasm")]
use web as host;
use workshop::{Cursor, Workshop};
#[cfg(not(target_family = "wasm"))]
pub use {desktop::show, disk::Disk};

const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");

fn config(window: miniquad::conf::Conf) -> Conf {
    Conf {
        miniquad_conf: miniquad::conf::Conf { high_dpi: true, sample_count: 4, ..window },
        // macroquad wants them strictly larger than what is drawn.
        draw_call_vertex_capacity: BATCH_VERTICES + 1,
        draw_call_index_capacity: BATCH_INDICES + 1,
        ..Default::default()
    }
}

struct Viewer {
    session: Session,
    workshop: Workshop,
    panels: Panels,
    gesture: Gesture,
    wants_screenshot: bool,
}

impl Viewer {
    fn new(session: Session) -> Self {
        let (panels, workshop, gesture) = (Panels::new(), Workshop::default(), Gesture::default());
        Self { session, workshop, panels, gesture, wants_screenshot: false }
    }

    async fn run(mut self) -> Outcome {
        let (mut input, mut frames) = (Input::subscribe(), Frames::new());
        let (mut canvas, mut gui) = (MeshCanvas::new(), Gui::new(self.panels.context())?);
        self.session.begin();
        // The first input needs to know where the stage is.
        self.lay_out(&mut gui);
        while !self.session.is_over && self.session.recording.failure.is_none() {
            let elapsed = frames.next(&mut self).await;
            for event in input.take() {
                if !self.session.is_over {
                    self.handle(event, &mut gui);
                    self.workshop.follow(&mut self.session);
                }
            }
            frames.deliver(&mut self.session);
            if !self.session.is_over {
                self.session.pass(elapsed);
            }

            self.lay_out(&mut gui);
            canvas.draw(&self.stages(), |side, canvas| self.paint(side, canvas));
            gui.draw();
            if std::mem::take(&mut self.wants_screenshot) {
                self.session.announce_file(recording::screenshot());
            }
        }
        self.session.close().map_err(Failure::from)
    }

    fn lay_out(&mut self, gui: &mut Gui) {
        let cursor = self.cursor();
        self.workshop.follow(&mut self.session);
        gui.run(|| self.panels.show(&mut self.session, &mut self.workshop, cursor));
        if let Some(elsewhere) = self.gesture.wants_saving.take() {
            self.session.save(elsewhere);
        }
        self.workshop.follow(&mut self.session);
    }

    fn paint(&self, side: usize, canvas: &mut dyn Canvas) {
        let (view, session) = (self.view(), &self.session);
        if let Some(player) = session.players().nth(side) {
            player.paint(session.blend(), &self.panels.overlays, &view, canvas);
            self.workshop.paint(session, player.simulation().world(), self.cursor(), &view, canvas);
        }
    }

    /// Where each run is seen. They are of one size, and show one view.
    fn stages(&self) -> Vec<Rect> {
        self.panels.stages(&self.session)
    }

    fn view(&self) -> View {
        let size = self.stages()[0].size();
        let size = DVec2::new(size.x.into(), size.y.into()).max(DVec2::ONE);
        match self.session.chosen_view {
            Some(view) => View::new(view.center, view.scale(), size),
            None => self.session.framing.view(size),
        }
    }

    /// The cursor's pixel within the stage that it works on.
    fn pixel(&self) -> DVec2 {
        let stages = self.stages();
        let corner = stages.get(self.gesture.side).unwrap_or(&stages[0]).min;
        self.gesture.cursor - DVec2::new(corner.x.into(), corner.y.into())
    }

    fn cursor(&self) -> Cursor {
        let view = self.view();
        Cursor {
            place: view.place(self.pixel()),
            pixel: 1.0 / view.scale(),
            is_shifted: self.gesture.is_shifted,
        }
    }
}
