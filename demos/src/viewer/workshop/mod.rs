//! The tool in hand, what is selected, and the stroke that is under way. It needs no window.

mod paint;
mod selection;
mod strokes;

use pbd2d::glam::DVec2;

use super::{session::Session, tools::Tool};
use crate::editor::{Clip, Marker, Preset};
use strokes::Stroke;

/// How far the cursor may slip during a click, or miss a body, in pixels.
pub const CLICK_SLACK: f64 = 4.0;
/// How near it must be to a knob or a joint, in pixels.
const KNOB_REACH: f64 = 8.0;

/// The pointer, in the world.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub place: DVec2,
    /// The length of a pixel.
    pub pixel: f64,
    pub is_shifted: bool,
}

impl Cursor {
    /// A round length of a few pixels. What is drawn or moved keeps to it, so that things line up.
    fn grid(self) -> f64 {
        let least = 3.0 * self.pixel;
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|step| step * power)
            .into_iter()
            .find(|it| *it >= least)
            .unwrap_or(10.0 * power)
    }

    fn snap(self, place: DVec2) -> DVec2 {
        (place / self.grid()).round() * self.grid()
    }

    fn is_within(self, pixels: f64, place: DVec2) -> bool {
        self.place.distance(place) <= pixels * self.pixel
    }

    fn reach(self) -> f64 {
        CLICK_SLACK * self.pixel
    }
}

#[derive(Default)]
pub struct Workshop {
    tool: Tool,
    pub preset: Preset,
    /// Entities at the top of the text.
    selection: Vec<String>,
    /// The route to the entity that is inspected: the only one that is selected, or a member of it.
    pub focus: Vec<String>,
    /// The full name of the body that was clicked, which may be a copy or a piece.
    pub clicked: Option<String>,
    /// Counts the times that something has been selected.
    pub selections: u64,
    clip: Clip,
    /// How often the clip has been pasted.
    pastes: u32,
    stroke: Option<Stroke>,
    /// The corners so far of a polygon that is being drawn.
    corners: Vec<DVec2>,
    markers: Vec<Marker>,
    /// The session's openings and revision, when it was last followed.
    seen: Option<(u64, u64)>,
}

impl Workshop {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// One that builds pauses the scene at its start.
    pub fn take(&mut self, tool: Tool, session: &mut Session) {
        if tool.builds() {
            let has_text = session.document().expect_text();
            if session.complain(has_text).is_none() {
                return;
            }
            session.go_to_start();
        }
        self.tool = tool;
        self.cancel(session);
    }

    /// Keeps up with whatever has happened to the scene.
    pub fn follow(&mut self, session: &mut Session) {
        let now = (session.openings, session.revision);
        let seen = self.seen.replace(now).unwrap_or((now.0, u64::MAX));
        if seen.0 != now.0 {
            self.select(Vec::new());
            self.take(if session.current.is_none() { Tool::Box } else { Tool::Grab }, session);
        }
        if self.tool.builds() && !(session.paused && session.player.is_at_start()) {
            self.take(Tool::Grab, session);
        }
        if seen != now {
            let draft = session.draft();
            self.selection.retain(|name| draft.names().any(|own| own == name));
            while !self.focus.is_empty() && draft.entity(&self.focus).is_none() {
                self.focus.pop();
            }
            self.markers = draft.markers(session.world());
            // It may hold the path of a field that has gone.
            self.stroke.take_if(|stroke| stroke.is_on_marker());
        }
    }

    /// Gives up what is being drawn or dragged, and returns whether there was any.
    pub fn cancel(&mut self, session: &mut Session) -> bool {
        session.players_mut().for_each(|player| player.hand.release());
        self.stroke.take().is_some() | !std::mem::take(&mut self.corners).is_empty()
    }
}
