//! The window: what is on show, and what the user's input does to it.
//!
//! [`Player`] runs a scene and knows nothing of macroquad. [`Panels`] is everything around the
//! picture.

mod clock;
mod hand;
mod input;
mod keys;
mod menu;
mod mesh_canvas;
mod panels;
mod player;
mod popup;
mod text;
mod uploads;
mod window;
#[cfg(target_os = "linux")]
mod xdnd;

use std::{ops::ControlFlow, path::PathBuf};

use macroquad::input::{KeyCode, MouseButton};
use pbd2d::{Error, Result, glam::DVec2};

use crate::{
    catalog::Catalog,
    draw::View,
    export::Trace,
    failure::{Failure, Outcome},
    overrides::Overrides,
    terminal,
};
use input::{Event, Input};
use menu::Menu;
use mesh_canvas::MeshCanvas;
use panels::{Entry, Layout, Panels, Status};
use player::Player;
use popup::Popup;
use window::Frames;

/// How much closer one notch of the wheel, or one key, brings the view.
const ZOOM_STEP: f64 = 1.15;
/// How far an arrow key moves the view, in pixels.
const PAN_STEP: f64 = 40.0;
/// How far the cursor may slip during a click, in pixels.
const CLICK_SLACK: f64 = 4.0;

pub struct Viewer {
    catalog: Catalog,
    overrides: Overrides,
    entries: Vec<Entry>,
    /// The entry that is playing.
    current: usize,
    player: Player,
    paused: bool,
    trace: Option<Trace>,
    /// Why the scene that was last asked for is not the one that is playing.
    refusal: Option<Error>,
    /// The view that the user has made by panning or zooming.
    chosen_view: Option<View>,
    /// In pixels of the window.
    cursor: DVec2,
    panning: bool,
    /// Where the right button went down, until the cursor leaves there.
    right_click: Option<DVec2>,
    popup: Popup,
}

impl Viewer {
    /// Loads the first scene, so that a bad one is refused before any window opens.
    pub fn new(catalog: Catalog, scene: PathBuf, overrides: Overrides) -> Result<Self> {
        let player = Player::load(&scene, &catalog, &overrides)?;
        let mut entries: Vec<_> = catalog.listings().iter().map(Entry::listed).collect();
        let current = entries.iter().position(|entry| entry.scene == scene).unwrap_or_else(|| {
            entries.insert(0, Entry::file(scene));
            0
        });
        Ok(Self {
            catalog,
            overrides,
            entries,
            current,
            player,
            paused: false,
            trace: None,
            refusal: None,
            chosen_view: None,
            cursor: DVec2::ZERO,
            panning: false,
            right_click: None,
            popup: Popup::default(),
        })
    }

    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Writes the frames that are played to `trace`.
    pub fn tracing(self, trace: Option<Trace>) -> Self {
        Self { trace, ..self }
    }

    /// Opens the window, and returns when it is closed.
    pub fn show(self) -> Outcome {
        window::open(self.run())?
    }

    async fn run(mut self) -> Outcome {
        let (mut input, mut frames) = (Input::subscribe(), Frames::new());
        let (mut canvas, mut panels) = (MeshCanvas::new(), Panels::new()?);
        terminal::warn(&self.player.simulation().warnings());
        self.trace_present()?;
        'frames: while let Some(elapsed) = frames.next().await {
            let layout = panels.layout(self.player.scene());
            for event in input.take() {
                if self.handle(event, &layout, &mut panels)?.is_break() {
                    break 'frames;
                }
            }
            frames.dropped_files().into_iter().try_for_each(|file| self.open(file))?;
            if !self.paused {
                self.player.play(elapsed, self.trace.as_mut())?;
            }

            let layout = panels.layout(self.player.scene());
            let view = self.view(&layout);
            canvas.draw(layout.stage.min, |canvas| self.player.paint(&view, canvas));
            panels.draw(&layout, &self.status());
            let world = self.player.simulation().world();
            self.popup.draw(world, self.cursor, &layout.stage, panels.lettering());
        }
        self.close_trace().map_err(Failure::from)
    }

    fn handle(
        &mut self,
        event: Event,
        layout: &Layout,
        panels: &mut Panels,
    ) -> Result<ControlFlow<()>> {
        let view = self.view(layout);
        let on_stage = |pixel: DVec2| pixel - layout.stage.min;
        match event {
            Event::Key(KeyCode::Escape) if self.popup.is_open() => self.popup.close(),
            Event::Key(key) if keys::press(self.player.simulation().world(), key) => {}
            Event::KeyUp(key) => keys::release(self.player.simulation().world(), key),
            Event::Blur => keys::release_all(self.player.simulation().world()),
            Event::Key(KeyCode::Escape | KeyCode::Q) => return Ok(ControlFlow::Break(())),
            Event::Key(KeyCode::Tab) => panels.toggle(),
            Event::Key(key) => self.press_key(key, &view)?,
            Event::Move(to) => {
                // A click that may still open the menu does not pan, but a drag counts from its start.
                let slipped = self.right_click.take_if(|from| from.distance(to) > CLICK_SLACK);
                if self.panning && self.right_click.is_none() {
                    self.chosen_view = Some(view.panned(to - slipped.unwrap_or(self.cursor)));
                }
                self.cursor = to;
            }
            Event::Press(MouseButton::Left) if self.popup.is_open() => {
                self.player.edit(|world| self.popup.click(self.cursor, world));
            }
            Event::Press(button) if layout.stage.contains(self.cursor) => match button {
                MouseButton::Left => self.player.hand().press(view.place(on_stage(self.cursor))),
                _ => {
                    self.panning = true;
                    self.right_click = (button == MouseButton::Right).then_some(self.cursor);
                    self.popup.close();
                }
            },
            Event::Press(button) => {
                let clicked = panels.entry_at(self.cursor, layout, &self.entries);
                if let Some(entry) = clicked.filter(|_| button == MouseButton::Left) {
                    self.start(entry)?;
                }
            }
            Event::Release(MouseButton::Left) => self.player.hand().release(),
            Event::Release(_) => {
                self.panning = false;
                let world = self.player.simulation().world();
                let click = self.right_click.take().filter(|_| self.player.failure().is_none());
                if let Some(menu) = click.and_then(|at| Menu::at(world, view.place(on_stage(at)))) {
                    self.popup.open(menu, self.cursor, &layout.stage);
                }
            }
            Event::Wheel(notches) if self.player.hand().may_hold() => {
                self.player.hand().turn(notches);
            }
            Event::Wheel(notches) if layout.stage.contains(self.cursor) => {
                let zoomed = view.zoomed(ZOOM_STEP.powf(notches), on_stage(self.cursor));
                self.chosen_view = Some(zoomed);
            }
            Event::Wheel(notches) => panels.scroll(notches, layout, &self.entries),
        }
        // The place under the cursor also changes when the view does.
        let place = self.view(layout).place(on_stage(self.cursor));
        self.player.hand().move_to(place);
        Ok(ControlFlow::Continue(()))
    }

    fn press_key(&mut self, key: KeyCode, view: &View) -> Result<()> {
        let count = self.entries.len();
        let pan = |x: f64, y: f64| Some(view.panned(DVec2::new(x, y) * PAN_STEP));
        let zoom = |factor| Some(view.zoomed(factor, view.size() / 2.0));
        match key {
            KeyCode::Space => self.paused = !self.paused,
            KeyCode::S | KeyCode::Period => {
                self.paused = true;
                self.player.step_once(self.trace.as_mut())?;
            }
            KeyCode::R => self.start(self.current)?,
            KeyCode::N | KeyCode::PageDown => self.start((self.current + 1) % count)?,
            KeyCode::P | KeyCode::PageUp => self.start((self.current + count - 1) % count)?,
            KeyCode::F | KeyCode::Home => self.chosen_view = None,
            KeyCode::Left => self.chosen_view = pan(1.0, 0.0),
            KeyCode::Right => self.chosen_view = pan(-1.0, 0.0),
            KeyCode::Up => self.chosen_view = pan(0.0, 1.0),
            KeyCode::Down => self.chosen_view = pan(0.0, -1.0),
            KeyCode::Equal | KeyCode::KpAdd => self.chosen_view = zoom(ZOOM_STEP),
            KeyCode::Minus | KeyCode::KpSubtract => self.chosen_view = zoom(1.0 / ZOOM_STEP),
            _ => {}
        }
        Ok(())
    }

    /// Plays a file, and lists it. One that does not load is listed too, to be tried again.
    fn open(&mut self, file: PathBuf) -> Result<()> {
        let entry =
            self.entries.iter().position(|entry| entry.scene == file).unwrap_or_else(|| {
                self.entries.insert(0, Entry::file(file));
                self.current += 1;
                0
            });
        self.start(entry)
    }

    /// Plays an entry from its beginning. If it does not load, the present scene goes on.
    fn start(&mut self, entry: usize) -> Result<()> {
        match Player::load(&self.entries[entry].scene, &self.catalog, &self.overrides) {
            Ok(player) => {
                terminal::warn(&player.simulation().warnings());
                self.chosen_view = self.chosen_view.filter(|_| entry == self.current);
                (self.player, self.current, self.refusal) = (player, entry, None);
                self.popup = Popup::default();
                self.trace_present()
            }
            Err(error) => {
                terminal::remark("error", &error);
                self.refusal = Some(error);
                Ok(())
            }
        }
    }

    fn view(&self, layout: &Layout) -> View {
        let size = layout.stage.size();
        match self.chosen_view {
            Some(view) => View::new(view.center(), view.scale(), size),
            None => self.player.framing().view(size),
        }
    }

    fn status(&self) -> Status<'_> {
        Status {
            entries: &self.entries,
            current: self.current,
            player: &self.player,
            paused: self.paused,
            error: self.refusal.as_ref().or(self.player.failure()),
            cursor: self.cursor,
        }
    }

    fn trace_present(&mut self) -> Result<()> {
        let world = self.player.simulation().world();
        self.trace.as_mut().map_or(Ok(()), |trace| trace.observe(world))
    }

    fn close_trace(self) -> Result<()> {
        match self.trace {
            // A failed step has left the world in mid-frame.
            Some(trace) if self.player.failure().is_some() => trace.commit(),
            Some(trace) => trace.finish(self.player.simulation().world()),
            None => Ok(()),
        }
    }
}
