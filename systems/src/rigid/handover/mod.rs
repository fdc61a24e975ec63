//! Rows that reach a delegated body, rigid or not, are left to its solver.
//!
//! The nodes move as if those rows were not there, and then as that solver says. One that is not delegated itself is given
//! beforehand what the rows lastingly bear, so that what lies on it is carried too, and brings its contacts with scenery along.

mod contacts;
mod joints;
mod soft;

use glam::{DVec2, DVec3};
use pbd2d_components::geometry::Pose;
use pbd2d_components::rigid::{HandedRow, Handover, RigidContacts, Unknown, Whole};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Id, Step, World};

use super::bodies::Bodies;
use super::joints::JointPlan;
use super::members::Members;
use super::nodes::{Node, Nodes, Twist};
use super::soft::Rows;
use super::touching::Touching;
use crate::contacts::Margins;

type Terms = [Option<(Unknown, DVec2)>; 2];

/// What a row stands for.
#[derive(Clone, Copy)]
enum Source {
    /// A point of a pair, or with 2 its rolling.
    Pair(u32, usize),
    /// A point of a pair that also has a lane.
    Support(u32, usize),
    /// A row of a joint, or with 3 its first two as one.
    Joint(usize, usize),
    Soft(usize),
}

#[derive(Default)]
pub struct Handing {
    /// One for each row.
    sources: Vec<Source>,
    /// For each node in a block: its first body, and its velocity without what the rows have been foreseen to bear.
    ids: Vec<Option<Id>>,
    free: Vec<Twist>,
    /// The nodes that have been given that.
    aided: Vec<(u32, Twist)>,
    /// The node of each whole.
    wholes: Vec<u32>,
    borne: Vec<(Id, [DVec3; 2])>,
}

/// What rows are made from and added to.
struct Desk<'a> {
    members: &'a Members,
    nodes: &'a Nodes,
    ids: &'a [Option<Id>],
    free: &'a [Twist],
    margins: &'a Margins,
    rows: &'a mut Vec<HandedRow>,
    sources: &'a mut Vec<Source>,
}

impl Desk<'_> {
    fn end_of(&self, node: u32) -> Pose {
        self.free[node as usize].carry(self.nodes.get(node).0.pose, self.margins.dt)
    }

    /// The terms of a node's origin and heading with these weights. There are none if nothing can push it.
    fn terms(&self, node: u32, [origin, heading]: [DVec2; 2]) -> Terms {
        let id = self
            .ids
            .get(node as usize)
            .copied()
            .flatten()
            .filter(|_| self.nodes.get(node).0.yields());
        [id.map(|id| (Unknown::Origin(id), origin)), id.map(|id| (Unknown::Heading(id), heading))]
    }

    /// Those of the place at the end of an arm, as the substep ends, times `sign`.
    fn place(&self, node: u32, arm: DVec2, sign: f64) -> Terms {
        self.terms(node, [DVec2::X * sign, self.end_of(node).turn_back(arm) * sign])
    }

    /// Those of an x that grows by `shift` with the node's origin, and by `turn` with its angle.
    fn line(&self, node: u32, shift: DVec2, turn: f64) -> Terms {
        self.terms(
            node,
            [shift, self.end_of(node).heading.perp() * turn]
                .map(|gradient| gradient * DVec2::new(1.0, -1.0)),
        )
    }

    fn add(
        &mut self,
        source: Source,
        [[a, b], [c, d]]: [Terms; 2],
        row: impl FnOnce([Option<(Unknown, DVec2)>; 4]) -> HandedRow,
    ) {
        if a.or(c).is_some() {
            self.rows.push(row([a, b, c, d]));
            self.sources.push(source);
        }
    }
}

impl Handing {
    /// Gives nodes the least of what they were borne by in the last two substeps. A blow does not come again.
    pub fn aid(
        &mut self,
        Bodies { members, nodes, .. }: &mut Bodies,
        contacts: &RigidContacts,
        h: f64,
    ) {
        self.aided.clear();
        for &(id, [last, before]) in &contacts.borne {
            let Some(index) =
                members.find_rigid(id).map(|member| members.list[member as usize].node)
            else {
                continue;
            };
            let ((node, velocity), gain) = (
                nodes.get_mut(index),
                last.clamp(before.min(DVec3::ZERO), before.max(DVec3::ZERO)) * h,
            );
            if node.is_awake && node.yields() && !node.is_delegated {
                *velocity =
                    Twist::new(velocity.linear + gain.truncate(), velocity.angular + gain.z);
                self.aided.push((index, Twist::new(gain.truncate(), gain.z)));
            }
        }
    }

    /// Fills the handover, just before the nodes move.
    pub fn give(
        &mut self,
        world: &mut World,
        (bodies, touching, plan, soft): (&Bodies, &mut Touching, &mut JointPlan, &Rows),
        contacts: &RigidContacts,
        (step, margins): (&Step, &Margins),
    ) {
        let (Self { sources, ids, free, aided, wholes, .. }, Bodies { members, nodes, .. }) =
            (self, bodies);
        sources.clear();
        wholes.clear();
        if touching.handed.is_empty()
            && plan.handed.is_empty()
            && soft.handed.is_empty()
            && aided.is_empty()
        {
            return;
        }
        ids.clear();
        ids.resize(nodes.in_blocks(), None);
        for leader in
            members.groups.iter().map(|group| &members.list[members.grouped[group.start] as usize])
        {
            ids[leader.node as usize] = Some(leader.id);
        }
        free.clone_from(&nodes.velocities);
        for (node, gain) in &*aided {
            let velocity = &mut free[*node as usize];
            *velocity = Twist::new(velocity.linear - gain.linear, velocity.angular - gain.angular);
        }
        world.with_resource(|world, handover: &mut Handover| {
            handover.moment = Some((step.frame(), step.substep()));
            handover.rows.clear();
            let mut desk =
                Desk { members, nodes, ids, free, margins, rows: &mut handover.rows, sources };
            desk.add_pairs(touching, &contacts.pairs);
            plan.handed
                .iter_mut()
                .enumerate()
                .for_each(|(index, joint)| desk.add_joint(index, joint));
            desk.add_soft(world, soft, &contacts.soft);

            let named = desk.rows.iter().flat_map(|row| row.terms).filter_map(|term| match term? {
                (Unknown::Origin(id), _) => {
                    Some(members.list[members.find_rigid(id)? as usize].node)
                }
                _ => None,
            });
            wholes.extend(named.chain(aided.iter().map(|own| own.0)));
            wholes.sort_unstable_by_key(|node| ids[*node as usize]);
            wholes.dedup();
            if wholes.iter().any(|node| !nodes.get(*node).0.is_delegated) {
                let is_whole = |node: u32| {
                    ids.get(node as usize).is_some_and(|id| {
                        wholes.binary_search_by_key(id, |own| ids[*own as usize]).is_ok()
                    })
                };
                desk.add_supports(touching, &contacts.pairs, is_whole);
            }
            handover.wholes.clear();
            handover.wholes.extend(wholes.iter().filter_map(|&index| {
                let node = nodes.get(index).0;
                let end = free[index as usize].carry(node.pose, margins.dt);
                let (is_delegated, weights) =
                    (node.is_delegated, [node.inverse_mass, node.inverse_inertia]);
                Some(Whole {
                    id: ids[index as usize]?,
                    is_delegated,
                    weights,
                    course: [node.pose, end],
                    end,
                })
            }));
        });
    }

    /// Takes up the answer, once the nodes have moved along their `courses`.
    pub fn take(
        &mut self,
        world: &World,
        (bodies, touching, plan, soft): (&mut Bodies, &mut Touching, &mut JointPlan, &Rows),
        contacts: &mut RigidContacts,
        courses: &mut [Twist],
        step: &Step,
    ) {
        std::mem::swap(&mut contacts.borne, &mut self.borne);
        contacts.borne.clear();
        let Some(handover) = world
            .resource::<Handover>()
            .filter(|_| !self.wholes.is_empty() || !self.sources.is_empty())
        else {
            return;
        };
        let h = step.dt();
        for (&index, whole) in self.wholes.iter().zip(&handover.wholes) {
            let ((node, velocity), gain) =
                (bodies.nodes.get_mut(index), Twist::between(whole.course[1], whole.end, h));
            let (course, free) = (&mut courses[index as usize], self.free[index as usize]);
            let moved = Twist::new(free.linear + gain.linear, free.angular + gain.angular);
            *velocity = Twist::new(
                velocity.linear + moved.linear - course.linear,
                velocity.angular + moved.angular - course.angular,
            );
            node.go_to(whole.end, Twist::between(node.pose, whole.end, 1.0).top_speed(node.reach));
            *course = moved;
            let before = self
                .borne
                .binary_search_by_key(&whole.id, |own| own.0)
                .map_or(DVec3::ZERO, |place| self.borne[place].1[0]);
            let now = gain.linear.extend(gain.angular) / h;
            contacts.borne.extend(
                (now != DVec3::ZERO && !whole.is_delegated).then_some((whole.id, [now, before])),
            );
        }
        touching
            .handed
            .iter()
            .for_each(|index| contacts::unload(&mut contacts.pairs[*index as usize]));
        plan.handed
            .iter_mut()
            .flat_map(|joint| &mut joint.lines)
            .for_each(|line| line.impulse = 0.0);
        soft::unload(soft, &bodies.members, &mut contacts.soft);
        for (source, HandedRow { load, .. }) in self.sources.drain(..).zip(&handover.rows) {
            match source {
                Source::Pair(pair, row) => {
                    contacts::note(&mut contacts.pairs[pair as usize], row, *load, h)
                }
                Source::Support(pair, point) => {
                    touching.credit((pair, &mut contacts.pairs[pair as usize]), point, *load * h)
                }
                Source::Joint(joint, row) => joints::note(&mut plan.handed[joint], row, *load * h),
                Source::Soft(row) => {
                    soft::note(&soft.handed[row], bodies, &mut contacts.soft, *load, h)
                }
            }
        }
        self.wholes.clear();
        for joint in &mut plan.handed {
            let of = |end: usize| {
                (bodies.nodes.get(joint.nodes[end]), courses[joint.nodes[end] as usize])
            };
            // Frames are moved on only as the next substep begins.
            let moved = |((node, _), course): ((&Node, _), Twist), end: usize| {
                if (joint.nodes[end] as usize) < bodies.nodes.in_blocks() {
                    node.pose
                } else {
                    course.carry(node.pose, h)
                }
            };
            let ahead = (
                [0, 1].map(|end| moved(of(end), end).nest(joint.locals[end])),
                [0, 1].map(|end| of(end).1.angular * h),
            );
            joint.follow(ahead, h, Physics::of(world).length_scale);
            joint.record([h, step.frame_dt()]);
        }
    }
}
