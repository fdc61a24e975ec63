//! The window: a scene on a stage, and the workbench around it.
//!
//! A [`Session`] runs scenes. [`Panels`] is everything around the picture, and [`Gui`] shows that.

mod clock;
mod controls;
mod edits;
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
mod window;
#[cfg(target_os = "linux")]
mod xdnd;

use std::path::PathBuf;

use pbd2d::{Result, glam::DVec2};

use crate::{
    catalog::Catalog,
    draw::{Canvas, View},
    export::Trace,
    failure::{Failure, Outcome},
    overrides::Overrides,
};
use controls::Gesture;
use gui::Gui;
use input::Input;
use mesh_canvas::MeshCanvas;
use panels::Panels;
use session::Session;
use window::Frames;

pub struct Viewer {
    session: Session,
    panels: Panels,
    gesture: Gesture,
    wants_screenshot: bool,
}

impl Viewer {
    /// Loads the first scene, so that a bad one is refused before any window opens.
    pub fn new(catalog: Catalog, scene: PathBuf, overrides: Overrides) -> Result<Self> {
        let session = Session::new(catalog, scene, overrides)?;
        Ok(Self {
            session,
            panels: Panels::new(),
            gesture: Gesture::default(),
            wants_screenshot: false,
        })
    }

    pub fn paused(mut self, paused: bool) -> Self {
        self.session.paused = paused;
        self
    }

    /// Writes the frames that are played to `trace`.
    pub fn tracing(mut self, trace: Option<Trace>) -> Self {
        self.session.recording.trace = trace;
        self
    }

    /// Reads the schedule from `file` again at each start of a scene, and when it changes.
    pub fn following_schedule(mut self, file: Option<PathBuf>) -> Self {
        self.session.set_schedule_file(file);
        self
    }

    /// Opens the window, and returns when it is closed.
    pub fn show(self) -> Outcome {
        window::open(self.run())?
    }

    async fn run(mut self) -> Outcome {
        let (mut input, mut frames) = (Input::subscribe(), Frames::new());
        let (mut canvas, mut gui) = (MeshCanvas::new(), Gui::new(self.panels.context())?);
        self.session.begin()?;
        // The first input needs to know where the stage is.
        gui.run(|| self.panels.show(&mut self.session))?;
        'frames: while let Some(elapsed) = frames.next().await {
            for event in input.take() {
                gui.feed(event);
                if self.handle(event)?.is_break() {
                    break 'frames;
                }
            }
            frames.dropped_files().into_iter().try_for_each(|file| self.session.open(file))?;
            self.session.pass(elapsed)?;

            gui.run(|| self.panels.show(&mut self.session))?;
            canvas.draw(self.panels.stage_corner(), |canvas| self.paint(canvas));
            gui.draw();
            if std::mem::take(&mut self.wants_screenshot) {
                self.session.announce_file(recording::screenshot());
            }
        }
        self.session.close().map_err(Failure::from)
    }

    fn paint(&self, canvas: &mut dyn Canvas) {
        let view = self.view();
        self.session.player.paint(&self.panels.overlays, &view, canvas);
        if let Some(from) = self.gesture.blade {
            overlays::paint_blade([from, self.place()], &view, canvas);
        }
    }

    fn view(&self) -> View {
        let size = self.panels.stage_size();
        match self.session.chosen_view {
            Some(view) => View::new(view.center(), view.scale(), size),
            None => self.session.player.framing().view(size),
        }
    }

    /// The place in the world that is under the cursor.
    fn place(&self) -> DVec2 {
        self.view().place(self.gesture.cursor - self.panels.stage_corner())
    }
}
