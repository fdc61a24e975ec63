//! What is selected, and what can be done with it.

use std::collections::HashMap;

use pbd2d::{Id, World, glam::DVec2, state::HalfPlane};

use super::{Cursor, KNOB_REACH, Session, Tool, Workshop};
use crate::editor::{
    Marker, Motion,
    picking::{built_from, extent, places_of, things_at},
};

/// How far above the selection its knob is, in pixels.
const KNOB_HEIGHT: f64 = 26.0;

/// For the label of an edit.
pub fn described(names: &[String]) -> String {
    match names {
        [only] => format!("{only:?}"),
        _ => format!("{} entities", names.len()),
    }
}

impl Workshop {
    pub fn selection(&self) -> &[String] {
        &self.selection
    }

    pub fn select(&mut self, names: Vec<String>) {
        self.focus = if names.len() == 1 { names.clone() } else { Vec::new() };
        self.selections += u64::from(!names.is_empty());
        (self.selection, self.clicked) = (names, None);
    }

    pub fn select_all(&mut self, session: &mut Session) {
        self.take(Tool::Select, session);
        self.select(session.draft().names().map(str::to_owned).collect());
    }

    /// Selects the entity that something in the run was built from, and inspects that.
    pub(super) fn select_thing(&mut self, thing: Option<Id>, session: &Session) {
        let route =
            thing.and_then(|id| session.draft().route_of(session.world(), id)).unwrap_or_default();
        self.select(route.iter().take(1).cloned().collect());
        self.selections += u64::from(thing.is_some());
        (self.focus, self.clicked) =
            (route, thing.and_then(|id| session.world().name(id)).map(str::to_owned));
    }

    /// Adds an entity to the selection, or takes it out.
    pub fn toggle(&mut self, name: &str) {
        let mut names = self.selection.clone();
        names.retain(|own| own != name);
        names.extend((names.len() == self.selection.len()).then(|| name.to_owned()));
        self.select(names);
    }

    /// Selects what lies wholly within a box.
    pub(super) fn select_within(&mut self, corners: [DVec2; 2], adds: bool, session: &Session) {
        let (world, [min, max]) =
            (session.world(), [corners[0].min(corners[1]), corners[0].max(corners[1])]);
        let built = built_from(world, session.draft().names()).into_iter();
        let places = built.flat_map(|(name, id)| {
            places_of(world, id).into_iter().map(move |place| (name, place))
        });
        let mut is_inside = HashMap::new();
        for (name, place) in
            places.chain(self.markers.iter().map(|marker| (&*marker.entity, marker.place)))
        {
            *is_inside.entry(name).or_insert(true) &=
                place.cmpge(min).all() && place.cmple(max).all();
        }
        is_inside.extend(self.selection.iter().filter(|_| adds).map(|name| (name.as_str(), true)));
        let names = session.draft().names().filter(|name| is_inside.get(name) == Some(&true));
        self.select(names.map(str::to_owned).collect());
    }

    /// What has been built from the selection.
    pub(super) fn selected_in(&self, world: &World) -> Vec<Id> {
        built_from(world, self.selection.iter().map(String::as_str))
            .into_iter()
            .map(|(_, id)| id)
            .collect()
    }

    pub(super) fn marker_at(&self, cursor: Cursor) -> Option<&Marker> {
        self.markers.iter().rfind(|marker| cursor.is_within(KNOB_REACH, marker.place))
    }

    pub(super) fn thing_at(cursor: Cursor, session: &Session) -> Option<Id> {
        things_at(session.world(), cursor.place, cursor.reach()).first().copied()
    }

    /// The middle of the selection, and the knob by which it is turned.
    pub(super) fn knob(&self, pixel: f64, session: &Session) -> Option<[DVec2; 2]> {
        let world = session.world();
        let built = self.selected_in(world);
        let ground =
            || built.iter().find_map(|id| Some(world.get::<HalfPlane>(*id)?.surface(world, *id)));
        match extent(built.iter().flat_map(|id| places_of(world, *id))) {
            Some([min, max]) => Some([
                min.midpoint(max),
                DVec2::new(min.x.midpoint(max.x), max.y + KNOB_HEIGHT * pixel),
            ]),
            None => ground().map(|(at, normal)| [at, at + normal * 2.0 * KNOB_HEIGHT * pixel]),
        }
    }

    pub(super) fn displace(&mut self, motion: Motion, session: &mut Session) {
        let label = format!(
            "{} {}",
            if motion.degrees == 0.0 { "moving" } else { "turning" },
            described(&self.selection)
        );
        session.try_edit(&label, |draft, _| draft.displace(&self.selection, motion));
    }

    /// Takes back the last corner of a polygon, or else deletes what is selected.
    pub fn delete(&mut self, session: &mut Session) {
        if self.corners.pop().is_none() && !self.selection.is_empty() {
            let label = format!("deleting {}", described(&self.selection));
            if session.try_edit(&label, |draft, _| draft.delete(&self.selection)).is_some() {
                self.select(Vec::new());
            }
        }
    }

    pub fn copy(&mut self, session: &mut Session) {
        if !self.selection.is_empty() {
            (self.clip, self.pastes) = (session.draft().copy(&self.selection), 0);
        }
    }

    /// Each copy is a little further from the original.
    pub fn paste(&mut self, cursor: Cursor, session: &mut Session) {
        if self.clip.is_empty() {
            return;
        }
        self.take(Tool::Select, session);
        self.pastes += 1;
        let shift = cursor.snap(DVec2::splat(24.0 * cursor.pixel)) * f64::from(self.pastes);
        let names = session.try_edit("pasting", |draft, _| {
            let names = draft.paste(&self.clip)?;
            draft.displace(&names, Motion::shift(shift)).map(|()| names)
        });
        names.into_iter().for_each(|names| self.select(names));
    }

    /// Copies and pastes, and leaves the clip as it was.
    pub fn duplicate(&mut self, cursor: Cursor, session: &mut Session) {
        let kept = (std::mem::take(&mut self.clip), self.pastes);
        self.copy(session);
        self.paste(cursor, session);
        (self.clip, self.pastes) = kept;
    }
}
