//! Contacts: the systems that find and solve them, and the doors through which others take part.
//!
//! ```text
//! bounds → pairs → [may these two touch?] → find → [change or drop] → solve → bounce → events
//! ```

mod added;
mod batches;
mod boxes;
mod broad_phase;
mod capsule;
mod cells;
mod contact;
mod contact_events;
mod crossing_guard;
mod crowding;
mod delegated;
mod enclosure;
mod impacts;
mod lasting;
mod margins;
mod narrow_phase;
mod obstacle;
mod obstacle_motion;
mod one_way;
mod overlays;
mod parking;
mod pending;
mod plan;
mod point_line;
mod point_tri_field;
mod reading;
mod restitution;
mod rules;
mod sides;
mod solver;
mod sources;
mod travel;
mod whole;

pub use added::add;
pub use broad_phase::{Bounds, ExternalEdgeTree, PointTree, TreeIntersections, TriangleTree};
pub use capsule::CapsuleCollision;
pub use contact::{Contact, End};
pub use contact_events::{ContactBegan, ContactEnded, ContactEvents};
pub use crossing_guard::CrossingGuard;
pub use crowding::crowded;
pub use delegated::{record, survey};
pub use impacts::{Impact, ImpactEvents, ImpactStart};
pub use margins::Margins;
pub use obstacle::ObstacleCollision;
pub use obstacle_motion::ObstacleMotion;
pub use one_way::OneWayObstacles;
pub use point_line::PointLineCollision;
pub use point_tri_field::PointTriFieldCollision;
pub use reading::{all, find_approached, for_each, for_each_neighbour, of};
pub use restitution::Restitution;
pub use rules::{AddContactRule, ContactRule, Rule, Ruling, is_extended};
pub use solver::ContactSolver;
pub use sources::{ContactSource, Nearness, add_source};
pub use whole::StiffContacts;

use pbd2d_core::{Registry, Role};

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: Bounds, ExternalEdgeTree, PointTree, TreeIntersections, TriangleTree, CapsuleCollision, ContactEvents, ContactSolver, CrossingGuard, ObstacleCollision, ObstacleMotion, PointLineCollision, PointTriFieldCollision, Restitution, StiffContacts);
    add_systems!(registry: ImpactStart, ImpactEvents, OneWayObstacles);
    registry.on_built(parking::derive);
}

/// The role of a system that finds contacts: it belongs among the solvers, and `ContactSolver` follows it.
pub const FINDER: Role = Role::solver().followed_by("ContactSolver");

const ROLE: Role = FINDER.serves(&["Collider"]).keeps_finite();
