//! Rigid bodies as points of an island.
//!
//! A place on a rigid body is c + z·r in complex numbers, with its origin c and its unit heading z. So the body is two
//! points, c and ρ·z, and a rigid bar that keeps the second at the distance ρ from zero. With the radius of gyration for ρ,
//! both have its mass.

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::direct::{ContactLoad, History};
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{Demand, HandedRow, Handover, Unknown, Whole};
use pbd2d_core::{Id, World};

use crate::contacts::Margins;
use crate::direct::implicit::{Bar, Coupling, Law, Node, NodeKind, SLOP, least_compliance};

/// The numbers that stand for a point in a [`Coupling`]: the origin, the heading, and the zero that the heading keeps from.
pub(super) const ORIGIN: u32 = u32::MAX - 2;
pub(super) const HEADING: u32 = u32::MAX - 1;
pub(super) const ZERO: u32 = u32::MAX;
/// The error in the length of a heading that is accepted.
const TOLERANCE: f64 = 5e-7;

pub(super) fn find(handover: &Handover, id: Id) -> usize {
    handover.wholes.partition_point(|whole| whole.id < id)
}

/// ρ.
fn radius(whole: &Whole) -> f64 {
    Some((whole.weights[0] / whole.weights[1]).sqrt()).filter(|own| own.is_normal()).unwrap_or(1.0)
}

pub(super) fn node(whole: &Whole, point: u32) -> Node {
    let ([start, free], weight) = match point {
        ORIGIN => (whole.course.map(|pose| pose.at), whole.weights[0]),
        HEADING => (
            whole.course.map(|pose| pose.heading * radius(whole)),
            whole.weights[1] * radius(whole).powi(2),
        ),
        _ => ([DVec2::ZERO; 2], 0.0),
    };
    let kind = if weight > 0.0 { NodeKind::Guest } else { NodeKind::Fixed };
    Node {
        kind,
        mass: 1.0 / weight,
        start,
        free,
        past: History::default(),
        position: start,
        velocity: DVec2::ZERO,
    }
}

/// The bar between the node of a heading and the next.
pub(super) fn bar(whole: &Whole, heading: u32, mass: f64, h: f64) -> Bar {
    let stiffness = if mass.is_finite() { 1.0 / least_compliance(&[mass], h) } else { 0.0 };
    Bar::new(
        [heading, heading + 1],
        radius(whole),
        [stiffness; 2],
        TOLERANCE * radius(whole),
        0.0,
        false,
    )
}

/// Takes on the nodes of its origin and its heading.
pub(super) fn write(whole: &mut Whole, [origin, heading]: [&Node; 2]) {
    let pose = |place: fn(&Node) -> DVec2| Pose {
        at: place(origin),
        heading: place(heading).normalize_or(DVec2::X),
    };
    (whole.course, whole.end) =
        ([pose(|node| node.start), pose(|node| node.free)], pose(|node| node.position));
}

pub(super) fn coupling(
    world: &World,
    handover: &Handover,
    row: &HandedRow,
    margins: &Margins,
) -> Coupling {
    let (mut terms, mut aims) = ([None; 4], row.values.map(|value| -value));
    for (term, &(unknown, weight)) in terms.iter_mut().zip(row.terms.iter().flatten()) {
        let (id, point, weight, places) = match unknown {
            Unknown::Origin(id) | Unknown::Heading(id) => {
                let whole = &handover.wholes[find(handover, id)];
                let (point, scale) = if unknown == Unknown::Origin(id) {
                    (ORIGIN, 1.0)
                } else {
                    (HEADING, radius(whole))
                };
                let Node { start, free, .. } = node(whole, point);
                (id, point, weight / scale, [start, free])
            }
            Unknown::Point(id, point) => {
                let Some(points) = world.get::<Points>(id) else { continue };
                (
                    id,
                    point,
                    weight,
                    [points.previous(), points.positions()].map(|places| places[point as usize]),
                )
            }
        };
        *term = Some((id, point, weight));
        aims = [0, 1].map(|end| aims[end] + weight.rotate(places[end]));
    }
    let mut load = ContactLoad { push: row.load.x, drag: row.load.y, slide: 0 };
    let law = match row.demand {
        Demand::Tie { compliance } => Law::Spring { compliance },
        Demand::Pull { most } => Law::Pull { most },
        Demand::Line { compliance, forces } => Law::Line { compliance, forces },
        Demand::Contact { normal, friction, rebound } => {
            let slop = margins.skin * SLOP;
            let (relief, recovery) = if row.values[0].dot(normal) < -slop {
                (0.0, margins.recovery)
            } else {
                (slop, 0.0)
            };
            load.slide = if load.drag.abs() < 0.99 * friction * load.push {
                0
            } else {
                -load.drag.signum() as i8
            };
            Law::Contact {
                normal,
                friction,
                relief,
                recovery,
                rebound: rebound.map(|speed| speed * margins.dt),
            }
        }
    };
    Coupling { terms, aims, law, load }
}
