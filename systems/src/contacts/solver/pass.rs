//! One pass over some manifolds: each is prepared and loaded, and then all are solved.

use std::cell::Cell;

use fearless_simd::Level;
use glam::DVec2;
use pbd2d_components::body::PointsMut;
use pbd2d_components::contacts::{ContactPoint, Manifold, Progress};
use pbd2d_core::Id;

use super::kernel::{self, Alarm};
use super::lift::lift;
use super::prepare::prepare;
use super::side::opening_speed;
use super::side::{Side, facing};
use crate::contacts::Margins;
use crate::contacts::batches::{Entry, ORIGIN};
use crate::contacts::cells::CellPlaces;
use crate::contacts::plan::Plan;

/// Something whose points contacts may move.
pub trait Member {
    /// `None` if it is gone.
    fn points(&mut self) -> Option<PointsMut<'_>>;
}

/// A manifold, and where the two bodies of it are among the members. A fixed surface has no place.
pub trait Holder {
    fn manifold(&mut self) -> &mut Manifold;
    fn places(&self, among: CellPlaces<'_>) -> (usize, Option<usize>);
}

#[derive(Default)]
pub struct PassRoom {
    /// The contacts that need a colour. They wait until all others have taken theirs.
    unpainted: Vec<Entry>,
    /// The manifolds that are loaded for this pass alone.
    visitors: Vec<usize>,
    alarms: Vec<Alarm>,
}

pub struct Pass<'a, M, H> {
    pub members: &'a mut [M],
    pub holders: &'a mut [H],
    pub places: CellPlaces<'a>,
    pub plan: &'a mut Plan,
    pub room: &'a mut PassRoom,
    /// Whether it works on the plan's steady batches.
    pub is_steady: bool,
    pub margins: &'a Margins,
}

impl<M: Member, H: Holder> Pass<'_, M, H> {
    /// Lends out a manifold with its two sides.
    #[inline(always)]
    pub fn with_sides<R>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut H, [&Side<'_>; 2], (&mut Plan, &mut PassRoom)) -> R,
    ) -> Option<R> {
        let (holder, origin) = (&mut self.holders[index], Cell::default());
        let (first, second) = match holder.places(self.places) {
            (only, None) => (Side::of(self.members[only].points()?), Side::fixed(&origin)),
            (only, Some(same)) if only == same => {
                [Side::of(self.members[only].points()?); 2].into()
            }
            (first, Some(second)) => {
                let [first, second] = self.members.get_disjoint_mut([first, second]).ok()?;
                (Side::of(first.points()?), Side::of(second.points()?))
            }
        };
        Some(work(holder, [&first, &second], (self.plan, self.room)))
    }

    /// Takes a substep's worth of inherited overlap out of a manifold. This comes before any is loaded, as
    /// it changes how deep the others were when the substep began.
    pub fn lift(&mut self, index: usize, wanted: [bool; 2]) {
        let margins = self.margins;
        self.with_sides(index, |holder, sides, _| lift(holder.manifold(), sides, wanted, margins));
    }

    /// Loads those of a manifold's contacts with solids, and with bare edges, that are `wanted`.
    #[inline(always)]
    pub fn load(&mut self, index: usize, wanted: [bool; 2]) {
        let (margins, is_steady, (first, second)) =
            (self.margins, self.is_steady, self.holders[index].places(self.places));
        self.with_sides(index, |holder, sides, (plan, room)| {
            let starts = [
                plan.start_of(first, sides[0].positions.len()),
                second.map_or(ORIGIN, |second| plan.start_of(second, sides[1].positions.len())),
            ];
            let batches = if is_steady { &mut plan.steady } else { &mut plan.passing };
            batches.reach(plan.positions.len());
            let Manifold { contacts, is_bouncing, is_loaded, .. } = holder.manifold();
            let mut may_stay = is_steady;
            for (place, contact) in (0..).zip(contacts) {
                if !wanted[usize::from(contact.is_bare)] || contact.progress == Progress::Dropped {
                    continue;
                }
                let (point, [from, to], [own, other]) =
                    (contact.point, contact.ends, facing(contact, sides));
                let (mut grip, mut alarm) = (0.0, contact.safe_push);
                if contact.progress != Progress::Prepared || contact.is_special {
                    prepare(contact, [own, other], margins);
                    may_stay &= !contact.is_special;
                    if contact.restitution > 0.0 || contact.adhesion > 0.0 {
                        *is_bouncing |= contact.restitution > 0.0;
                        (grip, alarm) = (
                            (contact.adhesion - contact.pulled).max(0.0) * margins.dt * margins.dt,
                            0.0,
                        );
                    }
                }
                let [own_start, other_start] = facing(contact, starts);
                let points = [own_start + point, other_start + from, other_start + to];
                let weights = [
                    own.inverse_masses[point as usize],
                    other.inverse_masses[from as usize],
                    other.inverse_masses[to as usize],
                ];
                let entry = Entry { owner: [index as u32, place], points, weights, grip, alarm };
                if batches.has_room(contact, &entry) {
                    batches.load(contact, &entry);
                } else {
                    room.unpainted.push(entry);
                }
            }
            *is_loaded = true;
            room.visitors.extend((!may_stay).then_some(index));
        });
    }

    /// Solves all that is loaded, and tells `displaced` the bodies of each manifold that has moved a point far.
    pub fn solve(&mut self, level: Level, mut displaced: impl FnMut([Id; 2])) {
        let (Plan { steady, passing, positions, members, .. }, room) =
            (&mut *self.plan, &mut *self.room);
        let batches = if self.is_steady { steady } else { passing };
        for entry in room.unpainted.drain(..) {
            let [index, place] = entry.owner.map(|index| index as usize);
            let contact = &mut self.holders[index].manifold().contacts[place];
            batches.paint(contact, &entry);
            batches.load(contact, &entry);
        }
        if !batches.is_empty() {
            exchange(members, self.members, positions, |copy, own| copy.copy_from_slice(own));
            batches.by_color().for_each(|batches| {
                kernel::solve(level, batches, positions, self.margins.dt, &mut room.alarms)
            });
            exchange(members, self.members, positions, |copy, own| own.copy_from_slice(copy));
        }
        room.visitors
            .drain(..)
            .for_each(|index| batches.unload(self.holders[index].manifold(), self.is_steady));
        if !self.is_steady {
            batches.clear();
        }

        let margins = self.margins;
        while let Some(Alarm { owner: [index, place], push, mass }) = self.room.alarms.pop() {
            self.with_sides(index as usize, |holder, sides, _| {
                let Manifold { contacts, bodies, .. } = holder.manifold();
                let Some(contact) = contacts.get_mut(place as usize) else { return };
                let [own, other] = facing(contact, sides);
                if push < 0.0 {
                    contact.pulled -= push * mass / (margins.dt * margins.dt);
                } else if contact.restitution > 0.0 {
                    // Velocities are still those from before the solve.
                    let closing = -opening_speed(contact, own.velocities, other.velocities);
                    if closing > margins.least_bounce {
                        contact.rebound = contact.restitution * closing;
                    }
                }
                if push > contact.safe_push && strays(contact, [own, other]) {
                    displaced(*bodies);
                }
            });
        }
    }
}

/// Calls `copy` with each member's stretch of `positions`, and with its own.
#[inline(always)]
fn exchange(
    members: &[u32],
    all: &mut [impl Member],
    positions: &mut [DVec2],
    copy: impl Fn(&mut [DVec2], &mut [DVec2]),
) {
    let mut start = ORIGIN as usize + 1;
    for member in members {
        if let Some(PointsMut { positions: own, .. }) = all[*member as usize].points() {
            copy(&mut positions[start..][..own.len()], own);
            start += own.len();
        }
    }
}

/// Under a load, constraints push the points of a solid far in and contacts merely bring them back to
/// where they began. That is not straying.
fn strays(contact: &ContactPoint, [own, other]: [&Side<'_>; 2]) -> bool {
    let moved = |side: &Side<'_>, point: u32| {
        (side.positions[point as usize].get() - side.previous[point as usize].get())
            .dot(contact.normal)
    };
    contact.is_bare
        || moved(own, contact.point) > contact.safe_push
        || contact.ends.iter().any(|end| -moved(other, *end) > contact.safe_push)
}
