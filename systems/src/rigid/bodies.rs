//! Rigid bodies as nodes for the length of a frame.

use glam::DVec2;
use hecs::{Query, Satisfies};
use pbd2d_components::body::{Dynamics, Points, RestMesh, RigidBody, mark_predicted};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::{Fit, Pose};
use pbd2d_components::settings::Physics;
use pbd2d_core::{Asleep, Id, Step, World};

use super::exchange::add_pins;
use super::members::{Body, Member, Members, Seat};
use super::nodes::{Node, Nodes, Twist};
use super::sharing::for_each_share;
use crate::maths::fetch::{AHEAD, fetch, fetch_start, for_each_fetched};

/// Hard locks whose spread is below this share of a node's own count as one.
const ONE_PIN: f64 = 1e-14;

/// A node that hard locks hold.
struct Pinned {
    group: usize,
    /// With a single lock: its mass times the place of its centre, in its own coordinates.
    moment: Option<DVec2>,
}

#[derive(Default)]
pub struct Bodies {
    pub members: Members,
    pub nodes: Nodes,
    /// The members whose points follow in every substep, in order.
    pub live: Vec<u32>,
    /// Those whose points were asked for in the last frame, or have not had the chance.
    pub watched: Vec<u32>,
    /// The members of assemblies.
    pub assembled: Vec<u32>,
    pinned: Vec<Pinned>,
    /// The groups that are assemblies, or have locks.
    compound: Vec<u32>,
}

fn invert(value: f64) -> f64 {
    if value.is_normal() { 1.0 / value } else { 0.0 }
}

impl Member {
    /// The node of a lone body without locks.
    #[inline(always)]
    fn plain_node(&mut self) -> Node {
        let Body { mass, inertia, kept, gain, pose, rest_center, is_asleep, is_delegated, .. } =
            self.body;
        self.local = Pose { at: -rest_center, ..Pose::IDENTITY };
        Node {
            pose: Pose { at: self.body.center(), ..pose },
            inverse_mass: 1.0 / mass,
            inverse_inertia: invert(inertia),
            kept,
            gain: (gain.linear, gain.angular),
            is_plain: true,
            is_awake: !is_asleep,
            is_delegated,
            ..Node::FIXED
        }
    }
}

impl Bodies {
    /// Reads every rigid body into its node. Lists the sleepers that have been pushed in `driven`, and returns whether
    /// any collider has changed.
    pub fn read(&mut self, world: &mut World, h: f64, driven: &mut Vec<Id>) -> bool {
        let (physics, mut is_changed) = (Physics::of(world), false);
        let gravity = physics.effective_gravity();
        type Parts<'a> = (
            &'a Seat,
            &'a RigidBody,
            &'a mut Points,
            &'a RestMesh,
            &'a Dynamics,
            Option<&'a Surface>,
            Satisfies<&'a Asleep>,
        );
        self.watched.clear();
        self.live.clear();
        let fetch_points = |(_, _, points, ..): &<Parts as Query>::Item<'_>| {
            fetch_start(points.positions());
            fetch_start(points.velocities());
        };
        let bodies = world.ecs_mut().query_mut::<Parts>().into_iter();
        for_each_fetched(bodies, fetch_points, |parts| {
            let (seat, rigid, points, mesh, dynamics, surface, is_asleep) = parts;
            fetch(&self.members.list, seat.0 as usize + AHEAD);
            let Some(member) = self.members.list.get_mut(seat.0 as usize) else { return };
            let Member { id, body, collider, .. } = member;
            driven.extend((is_asleep && points.is_driven()).then_some(*id));
            body.read(points, mesh.positions());
            self.watched.extend((!rigid.is_left_alone && !is_asleep).then_some(seat.0));
            let pushed = if points.pushes().is_empty() {
                Twist::default()
            } else {
                body.fit(points.pushes(), points, mesh.positions())
            };
            points.spend_pushes(0.0, true);
            mark_predicted(points);

            let time = h / dynamics.overdamping(&physics, h);
            body.gain = Twist::new(
                (gravity + dynamics.acceleration + pushed.linear) * time,
                pushed.angular * time,
            );
            (body.kept, body.pins, body.is_asleep) =
                (dynamics.kept_by_damping(&physics, h), points.pinned().len(), is_asleep);
            (body.is_live, body.unaided, body.is_delegated) =
                (body.pins > 0, None, rigid.is_delegated);
            if let Some((collider, surface)) = collider.as_mut().zip(surface) {
                is_changed |= collider.update(surface.filter, Some(surface), &dynamics.material);
            }
            self.live.extend(body.is_live.then_some(seat.0));
            if member.is_lone && member.body.pins == 0 {
                self.nodes.renew(member.node, member.plain_node(), member.body.motion);
            } else {
                self.compound.push(member.group);
            }
        });
        self.live.sort_unstable();

        self.pinned.clear();
        self.assembled.clear();
        self.compound.sort_unstable();
        self.compound.dedup();
        (0..self.compound.len())
            .for_each(|place| self.form_compound(world, self.compound[place] as usize));
        self.compound.clear();
        is_changed
    }

    fn form_compound(&mut self, world: &World, group: usize) {
        let Members { list, grouped, groups, .. } = &mut self.members;
        let own = &grouped[groups[group].clone()];
        let bodies = || own.iter().map(|member| &list[*member as usize].body);
        let mass: f64 = bodies().map(|body| body.mass).sum();
        let mean = |value: fn(&Body) -> DVec2| {
            bodies().map(|body| value(body) * body.mass).sum::<DVec2>() / mass
        };
        let center = mean(Body::center);
        let moment = |value: fn(&Body) -> Twist| -> f64 {
            bodies()
                .map(|body| {
                    body.inertia * value(body).angular
                        + body.mass * (body.center() - center).perp_dot(value(body).linear)
                })
                .sum()
        };
        let inertia: f64 = bodies()
            .map(|body| body.inertia + body.mass * body.center().distance_squared(center))
            .sum();
        let motion = Twist::new(
            mean(|body| body.motion.linear),
            moment(|body| body.motion) * invert(inertia),
        );

        let mut pins = Fit::default();
        for member in
            own.iter().map(|member| &list[*member as usize]).filter(|member| member.body.pins > 0)
        {
            if let Ok((points, mesh)) =
                world.ecs().query_one::<(&Points, &RestMesh)>(member.entity).get()
            {
                add_pins(&mut pins, points, mesh.positions(), member.body.pose);
            }
        }
        let is_pivot = pins.mass() > 0.0 && pins.rest_inertia() <= ONE_PIN * inertia / mass;
        let pose = Pose {
            at: if is_pivot { pins.centers()[0] } else { center },
            ..list[own[0] as usize].body.pose
        };
        let mut velocity = Twist::default();
        let mut node = Node {
            pose,
            is_awake: bodies().any(|body| !body.is_asleep),
            is_delegated: bodies().any(|body| body.is_delegated),
            ..Node::FIXED
        };
        if pins.mass() == 0.0 || is_pivot {
            node.inverse_mass = if is_pivot { 0.0 } else { 1.0 / mass };
            node.inverse_inertia = invert(inertia + mass * center.distance_squared(pose.at));
            node.kept = bodies().map(|body| body.kept * body.mass).sum::<f64>() / mass;
            node.gain =
                (mean(|body| body.gain.linear), moment(|body| body.gain) * node.inverse_inertia);
            velocity = Twist::new(motion.at(pose.at - center), motion.angular);
        }
        // What cannot move has nothing to be solved, and holds others as scenery does.
        node.is_delegated &= node.yields();
        self.nodes.renew(list[own[0] as usize].node, node, velocity);
        self.pinned.extend(
            (pins.mass() > 0.0)
                .then(|| Pinned { group, moment: is_pivot.then(|| pose.undo(center) * mass) }),
        );
        for &place in own {
            let member = &mut list[place as usize];
            member.local = pose.inverse().nest(member.body.pose);
            member.body.unaided = (own.len() > 1).then(|| member.body.momentum());
            self.assembled.extend((own.len() > 1).then_some(place));
        }
    }

    /// Tells each node how far its leaves reach. Returns whether they were measured anew.
    pub fn measure_leaves(&mut self, skin: f64, is_changed: bool) -> bool {
        /// A step is this share of a part's thickness, within these shares of the skin.
        const STEP: (f64, f64, f64) = (0.05, 0.01, 0.5);
        /// The play of a part with flat sides, as a share of its thickness. The normal of a round one changes as it moves.
        const PLAY: f64 = 0.03;
        // Only a plain node is sure to have its origin where it had it.
        let is_sure = self.pinned.is_empty() && self.assembled.is_empty();
        if is_sure && !is_changed {
            return false;
        }
        let Node { reach, slack, play, .. } = Node::FIXED;
        for node in &mut self.nodes.list {
            (node.reach, node.slack, node.play) = (reach, slack, play);
        }
        for index in 0..self.members.leaves.len() {
            let mut leaf = self.members.leaves[index];
            let (member, collider, part) = self.members.of_leaf(&leaf);
            leaf.reach = part
                .corners
                .iter()
                .map(|corner| member.local.apply(corner.at).length_squared())
                .fold(0.0, f64::max)
                .sqrt();
            leaf.step = (STEP.0 * (collider.thickness + 2.0 * collider.radius))
                .clamp(STEP.1 * skin, STEP.2 * skin);
            let is_flat = part.radius + collider.radius == 0.0;
            leaf.play =
                (leaf.step / 2.0).max(if is_flat { PLAY * collider.thickness } else { 0.0 });
            self.members.leaves[index] = leaf;
            let node = &mut self.nodes.list[leaf.node as usize];
            node.play = node.play.min(leaf.play as f32);
            (node.reach, node.slack) =
                (node.reach.max(leaf.reach), node.slack.min(leaf.step / 4.0));
        }
        true
    }

    fn node_of(&self, pinned: &Pinned) -> u32 {
        self.members.list[self.members.grouped[self.members.groups[pinned.group].start] as usize]
            .node
    }

    /// Applies a substep's gravity, forces and damping to the nodes that `is_due` picks among those that are awake.
    pub fn accelerate(&mut self, step: &Step, is_due: impl Fn(usize) -> bool + Sync) {
        for pinned in &self.pinned {
            let index = self.node_of(pinned);
            let (node, velocity) = self.nodes.get_mut(index);
            if let Some(moment) = pinned.moment.filter(|_| node.is_awake && is_due(index as usize))
            {
                // The lock bears the force, and leaves its torque.
                let torque = node.pose.turn(moment).perp_dot(node.gain.0);
                velocity.angular =
                    velocity.angular * node.kept + node.gain.1 + torque * node.inverse_inertia;
            }
        }
        for_each_share(self.nodes.shares(), step, &|(first, (nodes, velocities))| {
            for (index, (node, velocity)) in (*first..).zip(nodes.iter().zip(&mut **velocities)) {
                if node.is_awake && node.inverse_mass > 0.0 && is_due(index) {
                    node.accelerate(velocity);
                }
            }
        });
        for member in &self.assembled {
            let Member { body, node, .. } = &mut self.members.list[*member as usize];
            if self.nodes.get(*node).0.is_awake && is_due(*node as usize) {
                let gained =
                    (body.gain.linear * body.mass).extend(body.gain.angular * body.inertia);
                body.unaided = body.unaided.map(|momentum| momentum * body.kept + gained);
            }
        }
    }

    /// Gives the nodes with hard locks the velocities that take those to where they have been put.
    pub fn follow_pins(&mut self, world: &mut World, h: f64) {
        for pinned in &self.pinned {
            let (mut pins, index) = (Fit::default(), self.node_of(pinned));
            for member in &self.members.grouped[self.members.groups[pinned.group].clone()] {
                let Member { entity, local, .. } = self.members.list[*member as usize];
                if let Ok((points, mesh)) =
                    world.ecs_mut().query_one_mut::<(&Points, &RestMesh)>(entity)
                {
                    add_pins(&mut pins, points, mesh.positions(), local);
                }
            }
            let (node, velocity) = self.nodes.get_mut(index);
            match pinned.moment {
                _ if pins.mass() == 0.0 || !node.is_awake => {}
                Some(moment) => {
                    let gain = (pins.centers()[1] - node.pose.at) / h - velocity.linear;
                    velocity.angular -=
                        node.pose.turn(moment).perp_dot(gain) * node.inverse_inertia;
                    velocity.linear += gain;
                }
                None => *velocity = Twist::between(node.pose, pins.pose(), h),
            }
        }
    }
}
