//! Rows between a place on a rigid body and a place between two points, on another node, or in the world.

use glam::{DMat2, DVec2};
use pbd2d_components::rigid::RigidContacts;
use pbd2d_core::{Id, World};

use super::guests::{Between, Guests, Key};
use crate::contacts::Margins;
use crate::rigid::bracing::Bracing;
use crate::rigid::members::Members;
use crate::rigid::nodes::Nodes;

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
    /// It opens along the normal at −`separation`/h or more, and at any `rebound`. The impulse is along that normal, and across it.
    Contact {
        pair: u32,
        point: usize,
        normal: DVec2,
        separation: f64,
        rebound: Option<f64>,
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
    /// For an edge, its place among the guests.
    between: Between,
    demand: Demand,
    impulse: DVec2,
}

#[derive(Default)]
pub struct Rows {
    list: Vec<Row>,
    guests: Guests,
    h: f64,
    pub bracing: Bracing,
    /// Those that are for another solver. A contact names the parts of its pair, as the list of those may be made anew.
    pub handed: Vec<(Hold, Other, Demand, [u32; 2])>,
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.guests.clear();
        self.handed.clear();
        self.bracing.clear();
    }

    pub fn add(&mut self, own: Hold, other: Other, demand: Demand) {
        self.list.push(Row {
            own,
            other,
            between: Between::default(),
            demand,
            impulse: DVec2::ZERO,
        });
    }

    /// Reads the points that the rows name.
    pub fn invite(&mut self, world: &World, left: &[(Key, DVec2)], margins: &Margins) {
        let keys = |row: &Row| {
            if let Other::Edge(id, ends, _) = row.other {
                Some(ends.map(|end| (id, end)))
            } else {
                None
            }
        };
        self.h = margins.dt;
        self.guests.invite(world, self.list.iter().filter_map(keys).flatten(), left, margins);
        for row in &mut self.list {
            if let Other::Edge(id, ends, along) = row.other {
                row.between =
                    Between { guests: ends.map(|end| self.guests.find((id, end))), along };
            }
        }
    }

    /// One pass. With `only`, it is for the rows of the nodes that are marked there.
    pub fn solve(&mut self, nodes: &mut Nodes, only: Option<&[bool]>) {
        for row in
            self.list.iter_mut().filter(|row| only.is_none_or(|marks| marks[row.own.node as usize]))
        {
            let share = match row.demand {
                Demand::Contact { separation, .. } => self.bracing.share(row.own.node, -separation),
                Demand::Pin { .. } => 1.0,
            };
            row.solve(nodes, &mut self.guests, share, self.h);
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
        self.guests.settle(world, is_last.then_some(left), margins);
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
            row.own.receive(members, nodes, impulse);
            if let Other::Rigid(hold) = row.other {
                hold.receive(members, nodes, -impulse);
            }
        }
    }
}

impl Hold {
    /// Tells its member of an impulse.
    pub fn receive(&self, members: &mut Members, nodes: &Nodes, impulse: DVec2) {
        let pose = nodes.get(self.node).0.pose;
        members.list[self.member as usize].receive(pose, impulse, pose.at + self.arm, 0.0);
    }

    #[inline(always)]
    fn velocity(&self, nodes: &Nodes) -> DVec2 {
        nodes.get(self.node).1.at(self.arm)
    }

    /// Its inverse mass.
    #[inline(always)]
    fn response(&self, nodes: &Nodes) -> DMat2 {
        nodes.get(self.node).0.response(self.arm)
    }

    #[inline(always)]
    fn push(&self, nodes: &mut Nodes, impulse: DVec2) {
        let (node, velocity) = nodes.get_mut(self.node);
        node.push(velocity, impulse, self.arm, 0.0);
    }
}

impl Row {
    /// Its own node yields by this `share` of its inverse mass.
    #[inline(always)]
    fn solve(&mut self, nodes: &mut Nodes, guests: &mut Guests, share: f64, h: f64) {
        let (mut response, mut velocity) =
            (self.own.response(nodes) * share, self.own.velocity(nodes));
        let mut slipped = DVec2::ZERO;
        match self.other {
            Other::Edge(..) => {
                if guests.is_levered(self.between) && !nodes.get(self.own.node).0.yields() {
                    return;
                }
                let theirs = guests.answer(self.between);
                (response, velocity, slipped) =
                    (response + theirs.0, velocity - theirs.1, guests.slipped(self.between));
            }
            Other::Rigid(hold) => {
                (response, velocity) =
                    (response + hold.response(nodes), velocity - hold.velocity(nodes))
            }
            Other::Nothing => {}
        }

        let old = self.impulse;
        let change = match self.demand {
            Demand::Contact {
                normal,
                separation,
                rebound,
                friction,
                surface_velocity,
                grip,
                ..
            } => {
                let least = (-separation / h).max(rebound.unwrap_or(f64::NEG_INFINITY));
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

        self.own.push(nodes, change * share);
        match self.other {
            Other::Edge(..) => guests.push(self.between, -change),
            Other::Rigid(hold) => hold.push(nodes, -change),
            Other::Nothing => {}
        }
    }
}
