//! Moving and turning entities, with the ends of the joints that hold them.

use std::collections::HashSet;

use pbd2d::{Result, glam::DVec2};

use super::{
    Draft, Path,
    entities::{Component, Entity},
    names::stems,
    number, pair,
};

/// For each kind of joint, its fields that hold a place, each with the field that names the body which that is on.
pub const ENDS: [(&str, &[(&str, &str)]); 7] = [
    ("Hinge", &[("at", "body")]),
    ("Slider", &[("at", "body")]),
    ("Wheel", &[("at", "body")]),
    ("Weld", &[("at", "a")]),
    ("Spring", &[("from", "a"), ("to", "b")]),
    ("Rope", &[("from", "a"), ("to", "b")]),
    ("Gear", &[("from", "a"), ("to", "b")]),
];
/// The components whose `at` is in the entity's frame, and the origin if it is left out.
const PLACED: [&str; 6] = ["Body", "Obstacle", "Ground", "Emitter", "Drain", "Attractor"];
/// The fields that hold a direction, with their defaults.
const DIRECTIONS: [(&str, &str, DVec2); 4] = [
    ("Ground", "normal", DVec2::Y),
    ("Emitter", "velocity", DVec2::NEG_Y),
    ("Slider", "axis", DVec2::X),
    ("Wheel", "axis", DVec2::Y),
];

/// A turn about a pivot, and then a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub pivot: DVec2,
    /// Counter-clockwise.
    pub degrees: f64,
    pub shift: DVec2,
}

impl Motion {
    pub fn shift(shift: DVec2) -> Self {
        Self { shift, ..Self::default() }
    }

    pub fn apply(self, place: DVec2) -> DVec2 {
        self.pivot + self.turn(place - self.pivot) + self.shift
    }

    fn turn(self, direction: DVec2) -> DVec2 {
        DVec2::from_angle(self.degrees.to_radians()).rotate(direction)
    }
}

/// A place as RON, to about a millionth of the length of a `metre`, so that a file can still be read.
pub fn place(at: DVec2, metre: f64) -> String {
    let step = 10_f64.powf(metre.log10().round() - 6.0);
    pair((at / step).round() * step)
}

pub fn ends_of(component: &str) -> &'static [(&'static str, &'static str)] {
    ENDS.iter().find(|(kind, _)| *kind == component).map_or(&[], |(_, ends)| ends)
}

/// Whether it has places that only a `Frame` takes along.
fn needs_frame(entity: &Entity<'_>) -> bool {
    let is_fixed = |component: &Component<'_>| match component.name {
        "Frame" | "Path" | "Tip" | "Joint" | "Posture" => true,
        "Region" => component.get("parent").is_none(),
        _ => ["inside", "target", "positions", "pivot"]
            .iter()
            .any(|field| component.get(field).is_some()),
    };
    !entity.members.is_empty() || entity.components.iter().any(is_fixed)
}

/// The new values of fields.
struct Changes {
    motion: Motion,
    metre: f64,
    all: Vec<(Path, String)>,
}

impl Changes {
    fn place(&mut self, path: Path, old: DVec2) {
        // A shift makes no long numbers, and so may keep those that are there.
        let metre = if self.motion.degrees == 0.0 { 1e-4 * self.metre } else { self.metre };
        let [old, new] = [old, self.motion.apply(old)].map(|at| place(at, metre));
        self.all.extend((new != old).then_some((path, new)));
    }

    fn angle(&mut self, path: Path, old: Option<f64>) {
        let new = 180.0 - (180.0 - old.unwrap_or(0.0) - self.motion.degrees).rem_euclid(360.0);
        self.all.extend((self.motion.degrees != 0.0).then(|| (path, number(new))));
    }

    fn directions(&mut self, component: &Component<'_>) {
        for (_, field, default) in DIRECTIONS.iter().filter(|(kind, ..)| *kind == component.name) {
            let new = self.motion.turn(component.pair(field).unwrap_or(*default));
            let change = (component.path.field(field), place(new, new.length().max(1e-9)));
            self.all.extend((self.motion.degrees != 0.0).then_some(change));
        }
    }
}

impl Draft {
    /// Moves these entities. The end of a joint goes with the body that it is on.
    pub fn displace(&mut self, names: &[String], motion: Motion) -> Result<()> {
        let mut changes = Changes { motion, metre: self.metre(), all: Vec::new() };
        let chosen = HashSet::<_>::from_iter(names.iter().map(String::as_str));
        for (name, entity) in self.entities() {
            let is_chosen = chosen.contains(name);
            if needs_frame(&entity) {
                if is_chosen {
                    let (frame, path) = (entity.get("Frame"), entity.path.call("Frame", 0));
                    changes.place(
                        path.field("at"),
                        frame.and_then(|it| it.pair("at")).unwrap_or_default(),
                    );
                    changes.angle(path.field("angle"), frame.and_then(|it| it.number("angle")));
                }
                continue;
            }
            for component in &entity.components {
                let is_loose_label = component.name == "Label" && entity.get("Body").is_none();
                let mut is_moved =
                    is_chosen && (PLACED.contains(&component.name) || is_loose_label);
                if is_moved {
                    changes.place(
                        component.path.field("at"),
                        component.pair("at").unwrap_or_default(),
                    );
                }
                if is_moved && matches!(component.name, "Body" | "Obstacle") {
                    changes.angle(component.path.field("angle"), component.number("angle"));
                }
                for (field, body) in ends_of(component.name) {
                    let is_among = |body: String| stems(&body).any(|name| chosen.contains(name));
                    is_moved = component.string(body).map_or(is_chosen, is_among);
                    if let Some(old) = component.pair(field).filter(|_| is_moved) {
                        changes.place(component.path.field(field), old);
                    }
                }
                if is_moved {
                    changes.directions(component);
                }
            }
        }
        self.text.set_all(&changes.all)
    }
}
