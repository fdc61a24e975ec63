//! Moving and turning entities, with the ends of the joints that hold them.

use pbd2d::{Result, glam::DVec2};

use super::{
    Draft, Path,
    entities::{Component, Entity},
    names::leads_into,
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
        if self.degrees == 0.0 {
            return place + self.shift;
        }
        rounded(self.pivot + self.turn(place - self.pivot) + self.shift)
    }

    fn turn(self, direction: DVec2) -> DVec2 {
        DVec2::from_angle(self.degrees.to_radians()).rotate(direction)
    }
}

/// To a hundred-thousandth of a unit, so that a file can still be read.
pub fn rounded(place: DVec2) -> DVec2 {
    (place * 1e5).round() / 1e5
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
struct Changes(Motion, Vec<(Path, String)>);

impl Changes {
    fn place(&mut self, path: Path, old: DVec2) {
        let new = self.0.apply(old);
        self.1.extend((new != old).then(|| (path, pair(new))));
    }

    fn angle(&mut self, path: Path, old: Option<f64>) {
        let new = 180.0 - (180.0 - old.unwrap_or(0.0) - self.0.degrees).rem_euclid(360.0);
        self.1.extend((self.0.degrees != 0.0).then(|| (path, number(new))));
    }

    fn directions(&mut self, component: &Component<'_>) {
        for (_, field, default) in DIRECTIONS.iter().filter(|(kind, ..)| *kind == component.name) {
            let new = rounded(self.0.turn(component.pair(field).unwrap_or(*default)));
            self.1
                .extend((self.0.degrees != 0.0).then(|| (component.path.field(field), pair(new))));
        }
    }
}

impl Draft {
    /// Moves these entities. The end of a joint goes with the body that it is on.
    pub fn displace(&mut self, names: &[String], motion: Motion) -> Result<()> {
        let mut changes = Changes(motion, Vec::new());
        for (name, entity) in self.entities() {
            let is_chosen = names.iter().any(|chosen| chosen == name);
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
                    let is_among = |body: String| names.iter().any(|name| leads_into(&body, name));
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
        changes.1.iter().try_for_each(|(path, value)| self.text.set(path, value))
    }
}
