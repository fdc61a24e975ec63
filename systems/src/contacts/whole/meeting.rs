//! The rows that a manifold makes.

use glam::DVec2;
use pbd2d_components::contacts::{ContactPoint, Manifold, Progress};

use super::members::{Aim, Member, Side};
use super::rows::{Row, Term, Touch};
use crate::contacts::Margins;

/// Two normals count as one if the cosine between them is above this.
const PARALLEL: f64 = 0.9998;

/// The speed at which a body that flexes may be pushed back, as a share of that at which old overlap goes.
const PARTING: f64 = 0.05;

/// A manifold that concerns a pass.
pub struct Meeting<'a> {
    pub manifold: &'a mut Manifold,
    /// Its bodies among the members. A fixed surface is none.
    pub members: [Option<usize>; 2],
    /// Whether its contacts with solids, and those with bare edges, have been found in this substep.
    pub is_found: [bool; 2],
    /// Whether the solver has left those with no depth.
    pub is_solved: [bool; 2],
    /// Whether its bodies may only be stopped, and not pushed back.
    pub only_stops: bool,
}

/// A contact, as a pass finds it.
struct Reading {
    /// Its point, and the place on the edge.
    places: [DVec2; 2],
    along: f64,
    normal: DVec2,
    /// How far the first has moved along the second.
    slip: f64,
    /// How far it is past its give.
    excess: f64,
    /// The most that it is made to open in this substep.
    most: f64,
}

impl Meeting<'_> {
    /// Whether the pass is for one of two different things, and may move both.
    #[inline(always)]
    pub fn is_wanted(&self, members: &[Option<Member<'_>>]) -> bool {
        let mut is_wanted = false;
        for place in self.members.into_iter().flatten() {
            match members.get(place) {
                Some(Some(member)) if !member.is_delegated => is_wanted |= member.is_wanted(),
                _ => return false,
            }
        }
        is_wanted && self.members[0] != self.members[1]
    }

    /// Calls `visit` with each contact that counts, its index, and its sides with the point's first.
    #[inline(always)]
    fn for_each_contact(
        &self,
        members: &[Option<Member<'_>>],
        aim: Aim,
        margins: &Margins,
        mut visit: impl FnMut(u32, &ContactPoint, [&Side<'_>; 2], Reading),
    ) {
        let side = |end: usize| {
            self.members[end]
                .and_then(|place| members[place].as_ref())
                .map_or(Side::FIXED, Member::side)
        };
        let (first, second) = (side(0), side(1));
        let give = first.traits.give.min(second.traits.give);
        let parting = match (self.only_stops, first.may_flex() || second.may_flex()) {
            (true, _) => 0.0,
            (_, true) => margins.recovery * PARTING,
            _ => f64::INFINITY,
        };
        for (index, contact) in (0..).zip(&self.manifold.contacts) {
            let kind = usize::from(contact.is_bare);
            let is_due =
                aim != Aim::Bounce || contact.prepared == margins.now && contact.rebound > 0.0;
            if is_due
                && self.is_found[kind]
                && contact.progress != Progress::Dropped
                && !contact.is_inherited
            {
                let sides = if contact.is_flipped { [&second, &first] } else { [&first, &second] };
                let give = Some(give).filter(|_| aim != Aim::Stop || !self.is_solved[kind]);
                visit(index, contact, sides, read(contact, sides, aim, give, parting, margins));
            }
        }
    }

    /// Whether it may have anything to do. It is asked before its bodies have nodes.
    #[inline]
    pub fn is_deep(&self, members: &[Option<Member<'_>>], aim: Aim, margins: &Margins) -> bool {
        let mut is_deep = false;
        self.for_each_contact(
            members,
            aim,
            margins,
            #[inline(always)]
            |_, _, _, reading| is_deep |= aim == Aim::Bounce || reading.excess > 0.0,
        );
        is_deep
    }

    /// Adds its rows, as those of the meeting `owner`.
    #[inline]
    pub fn add_rows(
        &self,
        owner: u32,
        members: &[Option<Member<'_>>],
        aim: Aim,
        margins: &Margins,
        (rows, touches): (&mut Vec<Row>, &mut Vec<Touch>),
    ) {
        // The first contact of a row that others may join: where it is, and whether it is flipped.
        let mut open: Option<(DVec2, bool)> = None;
        self.for_each_contact(
            members,
            aim,
            margins,
            #[inline(always)]
            |index,
             contact,
             [own, other],
             Reading { places, along, normal, slip, excess, most }| {
                let (depth, friction) = if aim == Aim::Bounce {
                    (most, 0.0)
                } else {
                    (excess.min(most), contact.friction)
                };
                if let (Some((origin, is_flipped)), Some(last)) = (open, rows.last_mut())
                    && last.normal.dot(if is_flipped == contact.is_flipped {
                        normal
                    } else {
                        -normal
                    }) > PARALLEL
                    && last.friction == friction
                {
                    last.touches.end += 1;
                    let offset = last.normal.perp_dot(places[0] - origin);
                    return touches.push(Touch { offset, depth, most, contact: index });
                }
                let ([point, _], own_softness) = own.terms([contact.point; 2], 0.0, places[0]);
                let ([from, to], other_softness) = other.terms(contact.ends, along, places[1]);
                let terms = [
                    point,
                    Term { weight: -from.weight, ..from },
                    Term { weight: -to.weight, ..to },
                ];
                let softness = own_softness + other_softness;
                open = (own.traits.is_whole && other.traits.is_whole && softness == 0.0)
                    .then_some((places[0], contact.is_flipped));
                let own_touches = touches.len()..touches.len() + 1;
                rows.push(Row {
                    terms,
                    normal,
                    touches: own_touches,
                    slip,
                    friction,
                    softness,
                    owner,
                    solution: Default::default(),
                });
                // A spring is loaded by all of its depth.
                let depth = if softness > 0.0 { excess } else { depth };
                touches.push(Touch { offset: 0.0, depth, most, contact: index });
            },
        );
    }
}

#[inline(always)]
fn read(
    contact: &ContactPoint,
    [own, other]: [&Side<'_>; 2],
    aim: Aim,
    give: Option<f64>,
    parting: f64,
    margins: &Margins,
) -> Reading {
    let (point, [from, to]) = (contact.point as usize, contact.ends);
    // What the solver has loaded is as old as its batch.
    let (along, normal) = contact.tracked(
        own.positions[point],
        other.positions[from as usize],
        other.positions[to as usize],
    );
    let between =
        |all: &[DVec2]| all[from as usize] + (all[to as usize] - all[from as usize]) * along;
    let (places, starts) = (
        [own.positions[point], between(other.positions)],
        [own.previous[point], between(other.previous)],
    );
    let carried = contact.surface_velocity * margins.dt;
    let moved = own.moved(places[0], starts[0]) - other.moved(places[1], starts[1]) - carried;
    let closing = -normal.dot(moved);
    let depth_at = |gap: DVec2| contact.radius - normal.dot(gap);
    let now = depth_at(places[0] - places[1]);
    let excess = match give {
        // Overlap from before the substep is the solver's to take out, a little at a time.
        Some(give) => now - depth_at(starts[0] - starts[1] + carried).max(0.0) - give,
        // What the solver has left is its own error. Moving a whole body by that would set it rocking.
        None => now.min(0.0),
    };
    let most = closing + if aim == Aim::Bounce { contact.rebound * margins.dt } else { parting };
    Reading { places, along, normal, slip: normal.perp_dot(moved), excess, most }
}
