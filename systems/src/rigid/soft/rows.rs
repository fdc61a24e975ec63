//! Rows between a place on a rigid body and a place between two points, on another node, or in the world.

use glam::{DMat2, DVec2};
use pbd2d_components::body::Points;
use pbd2d_components::contacts::Surface;
use pbd2d_components::rigid::RigidContacts;
use pbd2d_core::{Id, World};

use crate::contacts::Margins;
use crate::rigid::members::Members;
use crate::rigid::nodes::Nodes;

/// A node that cannot move does not push on an edge within this share of an end that cannot move either. The other
/// end would be levered away without bound.
const LEAST_LEVER: f64 = 0.1;

/// A place on a rigid member.
#[derive(Clone, Copy)]
pub struct Hold {
    pub member: u32,
    pub node: u32,
    pub arm: DVec2,
}

#[derive(Clone, Copy)]
pub enum Other {
    /// A place between two points of a body.
    Edge(Id, [u32; 2], f64),
    Rigid(Hold),
    Nothing,
}

#[derive(Clone, Copy)]
pub enum Demand {
    /// It opens along the normal at `least` or more. The impulse is along that normal, and across it.
    Contact {
        pair: u32,
        point: usize,
        normal: DVec2,
        least: f64,
        friction: f64,
        surface_velocity: DVec2,
        grip: f64,
    },
    /// The two places meet, which takes the relative velocity `wanted`. The softness is the compliance over h².
    Pin { wanted: DVec2, softness: f64, most: f64 },
}

struct Row {
    own: Hold,
    other: Other,
    /// For an edge, its points among the guests.
    guests: [usize; 2],
    demand: Demand,
    impulse: DVec2,
}

/// A point of a soft body.
struct Guest {
    key: (Id, u32),
    weight: f64,
    velocity: DVec2,
    gained: DVec2,
    /// How far other systems moved it after the last solve, over the substep.
    slipped: DVec2,
}

#[derive(Default)]
pub struct Rows {
    list: Vec<Row>,
    /// By key.
    guests: Vec<Guest>,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.guests.clear();
    }

    pub fn add(&mut self, own: Hold, other: Other, demand: Demand) {
        self.list.push(Row { own, other, guests: [0; 2], demand, impulse: DVec2::ZERO });
    }

    /// Reads the points that the rows name.
    pub fn invite(&mut self, world: &World, left: &[((Id, u32), DVec2)], margins: &Margins) {
        let (Self { list, guests }, h) = (self, margins.dt);
        let keys = |row: &Row| {
            if let Other::Edge(id, ends, _) = row.other {
                Some(ends.map(|end| (id, end)))
            } else {
                None
            }
        };
        guests.extend(list.iter().filter_map(keys).flatten().map(|key| Guest {
            key,
            weight: 0.0,
            velocity: DVec2::ZERO,
            gained: DVec2::ZERO,
            slipped: DVec2::ZERO,
        }));
        guests.sort_unstable_by_key(|guest| guest.key);
        guests.dedup_by_key(|guest| guest.key);
        for same in guests.chunk_by_mut(|a, b| a.key.0 == b.key.0) {
            let Some(points) = world.get::<Points>(same[0].key.0) else { continue };
            for guest in same {
                let point = guest.key.1 as usize;
                (guest.weight, guest.velocity) = (
                    points.inverse_masses()[point],
                    (points.positions()[point] - points.previous()[point]) / h,
                );
                let known = left.binary_search_by_key(&guest.key, |own| own.0);
                let slip =
                    known.map_or(DVec2::ZERO, |index| points.previous()[point] - left[index].1);
                guest.slipped = if slip.length() < margins.skin { slip / h } else { DVec2::ZERO };
            }
        }
        for row in list {
            row.guests = keys(row).map_or([0; 2], |keys| {
                keys.map(|key| guests.partition_point(|guest| guest.key < key))
            });
        }
    }

    /// One pass. With `only`, it is for the rows of the nodes that are marked there.
    pub fn solve(&mut self, nodes: &mut Nodes, only: Option<&[bool]>) {
        for row in
            self.list.iter_mut().filter(|row| only.is_none_or(|marks| marks[row.own.node as usize]))
        {
            row.solve(nodes, &mut self.guests);
        }
    }

    /// Moves the points by what they have gained, notes what the rows have given, and drops the contacts. With
    /// `is_last` the pins go too.
    pub fn settle(
        &mut self,
        world: &mut World,
        (members, nodes): (&mut Members, &Nodes),
        RigidContacts { soft: pairs, left, .. }: &mut RigidContacts,
        margins: &Margins,
        is_last: bool,
    ) {
        if is_last {
            left.clear();
        }
        for same in self.guests.chunk_by_mut(|a, b| a.key.0 == b.key.0) {
            let Some(entity) = world.entity(same[0].key.0) else { continue };
            let Ok((points, surface)) =
                world.ecs_mut().query_one_mut::<(&mut Points, Option<&mut Surface>)>(entity)
            else {
                continue;
            };
            if let Some(surface) = surface {
                surface.displaced |=
                    same.iter().any(|guest| guest.gained.length() * margins.dt > margins.skin);
            }
            for Guest { key, gained, .. } in same {
                if *gained != DVec2::ZERO {
                    points.arrays_mut().positions[key.1 as usize] +=
                        std::mem::take(gained) * margins.dt;
                }
                left.extend(is_last.then(|| (*key, points.positions()[key.1 as usize])));
            }
        }
        for row in
            self.list.extract_if(.., |row| is_last || matches!(row.demand, Demand::Contact { .. }))
        {
            let mut impulse = row.impulse;
            if let Demand::Contact { pair, point, normal, .. } = row.demand
                && let Some(pair) = pairs.get_mut(pair as usize)
            {
                pair.points[point].load += impulse.x / margins.dt;
                pair.friction_impulse += impulse.y;
                pair.points[point].impulse += impulse.x;
                impulse = normal.rotate(impulse);
            }
            let other =
                if let Other::Rigid(hold) = row.other { Some((hold, -impulse)) } else { None };
            for (Hold { member, node, arm }, impulse) in
                other.into_iter().chain([(row.own, impulse)])
            {
                let pose = nodes.get(node).0.pose;
                members.list[member as usize].receive(pose, impulse, pose.at + arm, 0.0);
            }
        }
    }
}

impl Hold {
    #[inline(always)]
    fn velocity(&self, nodes: &Nodes) -> DVec2 {
        nodes.get(self.node).1.at(self.arm)
    }

    /// Its inverse mass.
    #[inline(always)]
    fn response(&self, nodes: &Nodes) -> DMat2 {
        let (node, swing) = (nodes.get(self.node).0, self.arm.perp());
        DMat2::IDENTITY * node.inverse_mass
            + DMat2::from_cols(swing * swing.x, swing * swing.y) * node.inverse_inertia
    }

    #[inline(always)]
    fn push(&self, nodes: &mut Nodes, impulse: DVec2) {
        let (node, velocity) = nodes.get_mut(self.node);
        node.push(velocity, impulse, self.arm, 0.0);
    }
}

impl Row {
    #[inline(always)]
    fn solve(&mut self, nodes: &mut Nodes, guests: &mut [Guest]) {
        let (mut response, mut velocity) = (self.own.response(nodes), self.own.velocity(nodes));
        let mut slipped = DVec2::ZERO;
        match self.other {
            Other::Edge(.., along) => {
                let [from, to] = self.guests.map(|guest| &guests[guest]);
                let weight =
                    from.weight * (1.0 - along) * (1.0 - along) + to.weight * along * along;
                let is_levered = from.weight.min(to.weight) == 0.0
                    && weight < LEAST_LEVER * (from.weight * (1.0 - along) + to.weight * along);
                if is_levered && !nodes.get(self.own.node).0.yields() {
                    return;
                }
                response += DMat2::IDENTITY * weight;
                slipped = from.slipped.lerp(to.slipped, along);
                velocity -= (from.velocity + from.gained).lerp(to.velocity + to.gained, along);
            }
            Other::Rigid(hold) => {
                (response, velocity) =
                    (response + hold.response(nodes), velocity - hold.velocity(nodes))
            }
            Other::Nothing => {}
        }

        let old = self.impulse;
        let change = match self.demand {
            Demand::Contact { normal, least, friction, surface_velocity, grip, .. } => {
                let (tangent, opened) = (normal.perp(), response * normal);
                let mass = |weight: f64| if weight > 0.0 { 1.0 / weight } else { 0.0 };
                let push =
                    (old.x + (least - normal.dot(velocity)) * mass(normal.dot(opened))).max(-grip);
                let (sliding, limit) = (
                    tangent.dot(velocity - surface_velocity - slipped + opened * (push - old.x)),
                    friction * (push + grip),
                );
                self.impulse = DVec2::new(
                    push,
                    (old.y - sliding * mass(tangent.dot(response * tangent)))
                        .min(limit)
                        .max(-limit),
                );
                normal.rotate(self.impulse - old)
            }
            Demand::Pin { wanted, softness, most } => {
                // A node that can only turn has no mass along its arm.
                let trace = response.x_axis.x + response.y_axis.y;
                let response = response + DMat2::IDENTITY * (softness + 1e-6 * trace);
                let free = if trace > 0.0 {
                    old + response.inverse() * (wanted - velocity - old * softness)
                } else {
                    old
                };
                // With one mass for both axes, a limited pull ends up along what is lacking.
                self.impulse = if free.length() <= most {
                    free
                } else {
                    (old + (wanted - velocity) / trace).clamp_length_max(most)
                };
                self.impulse - old
            }
        };

        self.own.push(nodes, change);
        match self.other {
            Other::Edge(.., along) => {
                for (guest, share) in self.guests.into_iter().zip([1.0 - along, along]) {
                    guests[guest].gained -= change * (guests[guest].weight * share);
                }
            }
            Other::Rigid(hold) => hold.push(nodes, -change),
            Other::Nothing => {}
        }
    }
}
