//! The rows between rigid bodies and points, and what soft locks and the pointer ask of delegated ones.

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::rigid::{Demand, HandedRow, RigidPair, Unknown};
use pbd2d_core::World;

use super::{Desk, Source, contacts};
use crate::rigid::bodies::Bodies;
use crate::rigid::members::Members;
use crate::rigid::soft::{self, Hold, Other, Rows, key};

type Listed = (Hold, Other, soft::Demand, [u32; 2]);

/// The pair of a contact, and its point there.
fn find(
    &(own, other, demand, parts): &Listed,
    members: &Members,
    pairs: &[RigidPair],
) -> Option<(usize, usize)> {
    let (Other::Edge(body, ..), soft::Demand::Contact { point, .. }) = (other, demand) else {
        return None;
    };
    Some((
        pairs
            .binary_search_by_key(&(body, members.list[own.member as usize].id, parts), key)
            .ok()?,
        point,
    ))
}

pub fn unload(rows: &Rows, members: &Members, pairs: &mut [RigidPair]) {
    for row in &rows.handed {
        find(row, members, pairs).inspect(|(pair, _)| contacts::unload(&mut pairs[*pair]));
    }
}

pub fn note(
    row @ &(own, other, ..): &Listed,
    Bodies { members, nodes, .. }: &mut Bodies,
    pairs: &mut [RigidPair],
    load: DVec2,
    h: f64,
) {
    let mut impulse = load * h;
    if let Some((pair, point)) = find(row, members, pairs) {
        contacts::note(&mut pairs[pair], point, load, h);
        impulse = pairs[pair].normal.rotate(impulse);
    }
    own.receive(members, nodes, impulse);
    if let Other::Rigid(hold) = other {
        hold.receive(members, nodes, -impulse);
    }
}

impl Desk<'_> {
    pub fn add_soft(&mut self, world: &World, rows: &Rows, pairs: &[RigidPair]) {
        let h = self.margins.dt;
        for (index, row @ &(own, other, demand, _)) in rows.handed.iter().enumerate() {
            // A pin stays with the material, and a contact where it is while that turns.
            let is_pin = matches!(demand, soft::Demand::Pin { .. });
            let terms_of = |Hold { node, arm, .. }: Hold, sign| match is_pin {
                true => self.terms(
                    node,
                    [DVec2::X * sign, self.nodes.get(node).0.pose.turn_back(arm) * sign],
                ),
                false => self.place(node, arm, sign),
            };
            let way_of = |hold: Hold| self.free[hold.node as usize].at(hold.arm) * h;
            let (mut terms, mut way) = ([terms_of(own, 1.0), [None; 2]], way_of(own));
            match other {
                Other::Rigid(hold) => (terms[1], way) = (terms_of(hold, -1.0), way - way_of(hold)),
                Other::Edge(body, ends, along) => {
                    let Some(points) = world.get::<Points>(body) else { continue };
                    let shares = [(ends[0], 1.0 - along), (ends[1], along)];
                    // Against what cannot yield, a point with too small a share would be levered away without bound.
                    let can_move = shares.iter().any(|&(point, share)| {
                        share >= 0.1 && points.inverse_masses()[point as usize] > 0.0
                    });
                    if !can_move && terms[0][0].is_none() {
                        continue;
                    }
                    terms[1] = shares.map(|(point, share)| {
                        Some((Unknown::Point(body, point), DVec2::NEG_X * share))
                    });
                    way -= shares
                        .iter()
                        .map(|&(point, share)| {
                            (points.positions()[point as usize] - points.previous()[point as usize])
                                * share
                        })
                        .sum::<DVec2>();
                }
                Other::Nothing => {}
            }
            let (start, way, demand) = match demand {
                soft::Demand::Contact {
                    normal,
                    separation,
                    rebound,
                    friction,
                    surface_velocity,
                    ..
                } => (
                    normal * separation,
                    way - surface_velocity * h,
                    Demand::Contact { normal, friction, rebound },
                ),
                soft::Demand::Pin { wanted, most, .. } if most.is_finite() => {
                    (-wanted * h, way, Demand::Pull { most: most / h })
                }
                soft::Demand::Pin { wanted, softness, .. } => {
                    (-wanted * h, way, Demand::Tie { compliance: softness * h * h })
                }
            };
            let load = find(row, self.members, pairs)
                .map_or(DVec2::ZERO, |(pair, point)| contacts::load(&pairs[pair], point));
            self.add(Source::Soft(index), terms, |terms| HandedRow {
                terms,
                values: [start, start + way],
                demand,
                load,
            });
        }
    }
}
