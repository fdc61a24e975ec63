//! The points of rigid bodies as a view of their nodes: written when asked for, and read back when changed.

use glam::DVec3;
use pbd2d_components::body::{Points, RestMesh, RigidBody};
use pbd2d_components::geometry::Pose;
use pbd2d_core::{Asleep, Step, World};

use super::bodies::Bodies;
use super::exchange::{Edits, Showing};
use super::members::{Body, Member, Seat};
use super::nodes::{Node, Twist};
use super::sharing::{SHARE, for_each_share};
use crate::maths::fetch::{AHEAD, fetch, fetch_start, for_each_fetched};

/// Whose points are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Live,
    /// The live ones, and those that may turn out to be.
    Watched,
    All,
}

impl Body {
    pub fn momentum(&self) -> DVec3 {
        (self.motion.linear * self.mass).extend(self.motion.angular * self.inertia)
    }
}

impl Member {
    /// Has its points show a node with this pose and velocity, that began the substep at `start`.
    #[inline(always)]
    fn show(
        &self,
        (points, mesh): (&mut Points, &RestMesh),
        [start, now]: [Pose; 2],
        velocity: &Twist,
    ) -> Showing {
        let pose = now.nest(self.local);
        let center = pose.apply(self.body.rest_center);
        let showing = Showing {
            pose,
            center,
            motion: Twist::new(velocity.at(center - now.at), velocity.angular),
        };
        showing.write(points, mesh.positions(), start.nest(self.local));
        showing
    }
}

impl Bodies {
    /// Makes the members live whose points have been asked for, or with `is_all` every one.
    pub fn find_live(&mut self, world: &mut World, is_all: bool) {
        let count = self.live.len();
        for (seat, points) in world.ecs_mut().query_mut::<(&Seat, &Points)>().without::<&Asleep>() {
            if (is_all || points.is_touched())
                && let Some(member) = self.members.list.get_mut(seat.0 as usize)
                && !std::mem::replace(&mut member.body.is_live, true)
            {
                self.live.push(seat.0);
            }
        }
        if self.live.len() > count {
            self.live.sort_unstable();
        }
    }

    /// Takes up what has been done to the points of live members. Once the nodes `have_moved`, a shift moves them too.
    pub fn absorb(&mut self, world: &mut World, h: f64, have_moved: bool) {
        for member in &self.live {
            let member = &mut self.members.list[*member as usize];
            let Ok((points, mesh)) =
                world.ecs_mut().query_one_mut::<(&mut Points, &RestMesh)>(member.entity)
            else {
                continue;
            };
            let (node, velocity) = self.nodes.get_mut(member.node);
            if !points.is_touched() || !node.is_awake {
                continue;
            }
            let Edits { impulse, shift } = member.body.take_edits(points, mesh.positions());
            let arm = node.pose.turn(member.local.apply(member.body.rest_center));
            let (linear, angular) =
                (impulse.linear + shift.linear / h, impulse.angular + shift.angular / h);
            node.push(velocity, linear, arm, angular);
            member.receive(node.pose, linear, node.pose.at + arm, angular);
            if have_moved && shift.top_speed(1.0) > 0.0 {
                let mut by = Twist::default();
                node.push(&mut by, shift.linear, arm, shift.angular);
                node.jump(by);
            }
        }
    }

    /// Writes the points of the members that are awake, among some. `poses` gives those of a node
    /// as the substep begins and as it ends.
    pub fn show(
        &mut self,
        world: &mut World,
        (among, step): (Among, &Step),
        poses: impl Fn(u32, &Node, &Twist) -> [Pose; 2] + Sync,
    ) {
        let Self { members, nodes, live, watched, assembled, .. } = self;
        let show = |member: &Member, parts: (&mut Points, &RestMesh)| {
            let (node, velocity) = nodes.get(member.node);
            node.is_awake.then(|| member.show(parts, poses(member.node, node, velocity), velocity))
        };
        if among == Among::All {
            let bodies = world.ecs_mut().query_mut::<(&Seat, (&mut Points, &RestMesh))>();
            let fetch_points = |(_, (points, _)): &(_, (&mut Points, _))| {
                let arrays = [points.positions(), points.previous(), points.velocities()];
                arrays.into_iter().for_each(fetch_start);
            };
            for_each_share(bodies.into_iter_batched(SHARE as u32 / 2), step, &|bodies| {
                for_each_fetched(bodies, fetch_points, |(seat, parts)| {
                    fetch(&members.list, seat.0 as usize + AHEAD);
                    members.list.get(seat.0 as usize).and_then(|member| show(member, parts));
                });
            });
        }
        // Only these need to know what their points show.
        let others: &[u32] = match among {
            Among::Live => &[],
            Among::Watched => watched,
            Among::All => assembled,
        };
        for index in live.iter().chain(others) {
            let member = &mut members.list[*index as usize];
            let parts = world.ecs_mut().query_one_mut::<(&mut Points, &RestMesh)>(member.entity);
            if let Some(Showing { pose, motion, .. }) =
                parts.ok().and_then(|parts| show(member, parts))
            {
                (member.body.pose, member.body.motion) = (pose, motion);
            }
        }
    }

    /// Notes for the next frame whose points have been asked for.
    pub fn note_left_alone(&self, world: &mut World) {
        for member in
            self.watched.iter().chain(&self.live).map(|index| &self.members.list[*index as usize])
        {
            if let Ok(rigid) = world.ecs_mut().query_one_mut::<&mut RigidBody>(member.entity) {
                rigid.is_left_alone = !member.body.is_live;
            }
        }
    }

    pub fn has_assemblies(&self) -> bool {
        !self.assembled.is_empty()
    }

    /// Tells the members of assemblies what the others have exerted on them. Their points must be up to date.
    pub fn report_support(&self, world: &mut World, step: &Step) {
        for member in self.assembled.iter().map(|member| &self.members.list[*member as usize]) {
            let (node, velocity) = self.nodes.get(member.node);
            if let Some(unaided) = member.body.unaided.filter(|_| node.is_awake)
                && let Ok(rigid) = world.ecs_mut().query_one_mut::<&mut RigidBody>(member.entity)
            {
                // The mean force is that of the middle of the frame, since when the body has turned.
                let support = (member.body.momentum() - unaided) / step.frame_dt();
                rigid.support = velocity
                    .carry(Pose::IDENTITY, step.frame_dt() / 2.0)
                    .turn(support.truncate())
                    .extend(support.z);
            }
        }
    }
}
