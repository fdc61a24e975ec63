//! Obstacles and grounds as nodes that nothing pushes.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Kinematic, RestMesh, is_carried};
use pbd2d_components::contacts::{HalfPlane, Surface};
use pbd2d_components::geometry::{Pose, pick};
use pbd2d_core::{Asleep, Id, Step, World};

use super::members::{Kind, Member, Members};
use super::nodes::{Nodes, Twist};

#[derive(Default)]
pub struct Scenery {
    /// The members that have moved in this frame.
    moving: Vec<u32>,
}

impl Scenery {
    /// Begins a frame for each. Returns whether any has changed.
    pub fn read(
        &mut self,
        world: &World,
        members: &mut Members,
        nodes: &mut Nodes,
        step: &Step,
    ) -> bool {
        let mut is_changed = false;
        self.moving.clear();
        // The nodes of frames come after these.
        nodes.truncate(nodes.in_blocks() + members.scenery.len());
        for &index in &members.scenery {
            let member = &mut members.list[index as usize];
            let (node, velocity) = nodes.get_mut(member.node);
            (member.body.is_live, node.strayed, *velocity) = (false, 0.0, Twist::default());
            let Some(collider) = &mut member.collider else { continue };
            if member.kind == Kind::Obstacle {
                if let Ok((surface, dynamics)) =
                    world.ecs().query_one::<(&Surface, &Dynamics)>(member.entity).get()
                {
                    is_changed |=
                        collider.update(surface.filter, Some(surface), &dynamics.material);
                }
            } else if let Ok(ground) = world.ecs().get::<&HalfPlane>(member.entity) {
                is_changed |= collider.update(ground.filter, None, ground.material());
                self.moving.extend(
                    (ground.motion.moves() || is_carried(world, member.id)).then_some(index),
                );
            }
            steer(world, member, nodes, step);
        }
        is_changed
    }

    /// Sets the course of those that move in this substep, or did so in the last.
    pub fn follow(&mut self, world: &World, members: &mut Members, nodes: &mut Nodes, step: &Step) {
        for (id, _) in world
            .ecs()
            .query::<(&Id, &Kinematic)>()
            .without::<&Asleep>()
            .iter()
            .filter(|(_, obstacle)| obstacle.is_moving())
        {
            let Ok(index) = members.list.binary_search_by_key(&(*id, false), |member| {
                (member.id, member.kind == Kind::Ground)
            }) else {
                continue;
            };
            if !std::mem::replace(&mut members.list[index].body.is_live, true) {
                self.moving.push(index as u32);
            }
        }
        self.moving
            .iter()
            .for_each(|index| steer(world, &members.list[*index as usize], nodes, step));
    }
}

fn steer(world: &World, member: &Member, nodes: &mut Nodes, step: &Step) {
    if member.kind == Kind::Ground {
        let Ok(ground) = world.ecs().get::<&HalfPlane>(member.entity) else { return };
        let [from, to] =
            [step.start_time(), step.end_time()].map(|time| ground.pose(world, member.id, time));
        return nodes.steer(member.node, from, Twist::between(from, to, step.dt()), false);
    }
    if let Ok((obstacle, mesh, surface)) =
        world.ecs().query_one::<(&Kinematic, &RestMesh, &Surface)>(member.entity).get()
    {
        let [from, to] =
            [obstacle.previous(), obstacle.positions()].map(|places| pose_of(mesh, places));
        let mut velocity = Twist::between(from, to, step.dt());
        if mesh.edges().is_empty() && obstacle.is_moving() {
            velocity.angular = obstacle.spin().to_radians();
        }
        nodes.steer(member.node, from, velocity, obstacle.is_moving() || surface.belt() != 0.0);
    }
}

/// An obstacle is where its corners are, whatever its course says. A single corner shows no angle.
fn pose_of(mesh: &RestMesh, places: &[DVec2]) -> Pose {
    let ends = mesh.edges().first().copied().unwrap_or_default();
    let ([rest, other_rest], [place, other]) = (pick(mesh.positions(), ends), pick(places, ends));
    let heading = Pose { at: DVec2::ZERO, heading: other_rest - rest }
        .turn_back(other - place)
        .normalize_or(DVec2::X);
    Pose { at: place - heading.rotate(rest), heading }
}
