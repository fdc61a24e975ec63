//! A browser as the host. The workbench runs in a worker, so that the page can end it whatever it is doing.
//!
//! The page, in `demos/web/site`, has the text area, the links and all that outlasts a reload.

mod bridge;
mod files;
mod headless;
mod messages;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use macroquad::{Window, window::next_frame};
use pbd2d::{Error, FileSource, Result};

use super::{Session, Viewer, session::Question, tools::Tool};
use crate::{
    catalog::Catalog,
    editor::{Document, Store},
    failure::Failure,
    overrides::Overrides,
};
pub use bridge::now;
pub use files::Export;
use files::Files;
use messages::{Problem, Report, Request, State};

/// What stands in for a text that has not loaded.
const BLANK: &str = "Scene()";

/// Does what the page has asked so far. What follows a `Start` is left for the frames.
pub fn serve(mut catalog: Catalog) {
    catalog.registry_mut().set_files(Files);
    while let Some(request) = receive() {
        let outcome = match request {
            Request::Start { scene, is_blank } => {
                return open(catalog, scene, is_blank).map_or_else(fail, show);
            }
            Request::List => headless::list(&catalog),
            Request::Run { scene, frames, picture } => {
                headless::run(&scene, frames, picture, &catalog)
            }
            _ => Ok(()),
        };
        outcome.unwrap_or_else(fail);
    }
}

/// The next request that is not about files, which are seen to here.
fn receive() -> Option<Request> {
    loop {
        match bridge::receive()? {
            (Request::Put { name }, bytes) => Files::put(&name, &bytes),
            (Request::Remove { name }, _) => Files.remove(&name),
            (request, _) => return Some(request),
        }
    }
}

fn fail(cause: impl ToString) {
    Report::Failed { message: cause.to_string() }.post(&[]);
}

/// A file that does not load gives a blank scene. The page then sends its text, which the user can mend.
fn open(catalog: Catalog, scene: Option<PathBuf>, is_blank: bool) -> Result<Session> {
    let (overrides, store) = (Overrides::default, || Box::new(Files));
    if let Some(scene) = scene.as_ref().filter(|_| !is_blank) {
        match Session::new(catalog.clone(), scene.clone(), overrides(), store()) {
            Ok(session) if session.document().has_text() => return Ok(session),
            Err(error) if Files.locate(scene).is_err() => return Err(error),
            _ => {}
        }
    }
    let document = match &scene {
        Some(scene) => {
            Document::unsaved(scene.with_extension("ron"), BLANK.as_bytes(), catalog.registry())
        }
        None => Document::new(catalog.registry()),
    };
    Session::showing(catalog, scene, (document?, None), overrides(), store())
}

fn show(session: Session) {
    let mut viewer = Viewer::new(session);
    if viewer.session.current.is_none() {
        viewer.workshop.take(Tool::Box, &mut viewer.session);
    }
    Window::from_config(super::config(Default::default()), async {
        if let Err(Failure::Machine(cause)) = viewer.run().await {
            fail(cause);
        }
    });
}

/// The frames that the page asks for.
pub struct Frames {
    last: Option<Duration>,
    /// As the page knows it.
    told: Option<State>,
}

impl Frames {
    pub fn new() -> Self {
        Self { last: None, told: None }
    }

    /// Shows what has been drawn, tells the page what has changed, and returns the time since the frame before.
    pub(super) async fn next(&mut self, viewer: &mut Viewer) -> Duration {
        if self.last.is_some() {
            if viewer.session.question == Some(Question::WhatToOpen) {
                viewer.session.ask(None);
                Report::Choose.post(&[]);
            }
            let state = state(viewer);
            if self.told.as_ref() != Some(&state) {
                Report::State(self.told.insert(state)).post(&[]);
            }
            next_frame().await;
        }
        let now = now();
        now - self.last.replace(now).unwrap_or(now)
    }

    /// Hands over what the user has typed since the frame before.
    pub fn deliver(&mut self, session: &mut Session) {
        while let Some(request) = receive() {
            if let Request::Type { opening, text, is_restored } = request
                && opening == session.openings
            {
                session.retype(
                    text.as_deref().map_err(|cause| Error::input(cause.clone())),
                    is_restored,
                );
                // The page waits for the verdict, even if it is the same as the last.
                self.told = None;
            }
        }
    }
}

fn state(Viewer { session, panels, .. }: &Viewer) -> State {
    let document = session.document();
    let problem = |error: &Error| {
        let place = error.location().filter(|place| Path::new(&place.file) == document.name());
        Problem { message: error.to_string(), line: place.map(|place| place.line) }
    };
    let scene = session.current.map(|entry| session.entries[entry].scene.to_string_lossy());
    State {
        opening: session.openings,
        scene: scene.unwrap_or_default().into_owned(),
        title: session.player.scene.title().to_owned(),
        text: document.draft().text.source().clone(),
        saved: Some(document.saved().text.source().clone()).filter(|text| **text != *BLANK),
        problem: session.error().map(problem),
        is_typing: panels.is_typing(),
    }
}
