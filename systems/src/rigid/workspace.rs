//! What the systems for rigid bodies share within a frame. All of it follows from the state as the frame begins, and what
//! is left from the last frame is only what that would give again.

use pbd2d_components::body::{Kinematic, Points, is_carried};
use pbd2d_components::contacts::{HalfPlane, Surface};
use pbd2d_components::rigid::{RigidContacts, RigidPair};
use pbd2d_components::settings::Physics;
use pbd2d_components::sleep::wake_islands;
use pbd2d_core::{Asleep, Id, Step, World};

use super::blocks::{self, Dealer};
use super::bodies::Bodies;
use super::bounce::Bounces;
use super::handover::Handing;
use super::joints::JointPlan;
use super::members::{Member, Seat};
use super::nodes::Twist;
use super::pairs::Setting;
use super::scenery::Scenery;
use super::sharing::for_each_share;
use super::soft::{Rows, Search};
use super::touching::Touching;
use super::view::Among;
use crate::contacts::Margins;

/// How far a substep has come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Progress {
    #[default]
    Started,
    Searched,
    Moved,
}

#[derive(Default)]
pub struct Workspace {
    revision: Option<u64>,
    /// The skin for which the leaves were measured.
    skin: f64,
    dealer: Dealer,
    /// The frame that it is for, and the substep in which that was read.
    loaded: Option<(u64, u32)>,
    pub progress: Progress,
    /// Whether contacts have been looked for in this frame.
    pub has_searched: bool,
    pub bodies: Bodies,
    pub scenery: Scenery,
    pub touching: Touching,
    pub joints: JointPlan,
    pub bounces: Bounces,
    pub soft: Search,
    pub rows: Rows,
    pub handing: Handing,
    /// For each node, the velocity for which its contacts were found, and in the end that with which it has moved.
    pub courses: Vec<Twist>,
    /// How many rigid bodies were awake when that was last looked at.
    awake: usize,
}

fn count_awake(world: &World) -> usize {
    world.ecs().query::<&Seat>().without::<&Asleep>().iter().len()
}

/// Whether anything could move a rigid body, or come to touch one.
fn is_anything_moving(world: &World) -> bool {
    let stirs =
        |(obstacle, surface): (&Kinematic, &Surface)| obstacle.is_moving() || surface.belt() != 0.0;
    let mut grounds = world.ecs().query::<(&Id, &HalfPlane)>();
    world.has_awake::<&Points>()
        || world.ecs().query::<(&Kinematic, &Surface)>().without::<&Asleep>().iter().any(stirs)
        || grounds.iter().any(|(id, ground)| ground.motion.moves() || is_carried(world, *id))
}

impl Workspace {
    /// Lends it with the contacts, if it has been loaded for this frame. With `may_load` it is, unless all is at rest.
    pub fn with(
        world: &mut World,
        step: &Step,
        may_load: bool,
        work: impl FnOnce(&mut World, &mut Self, &mut RigidContacts, &Margins),
    ) {
        let margins = Margins::new(&Physics::of(world), step);
        world.with_resource(|world, own: &mut Self| {
            world.with_resource(|world, contacts: &mut RigidContacts| {
                own.loaded.take_if(|(frame, _)| {
                    *frame != step.frame() || may_load && step.substep() == 0
                });
                let counts = (own.touching.broad_phase.links.len(), own.bodies.members.boxed);
                if own.loaded.is_some() && counts != (contacts.pairs.len(), contacts.boxes.len()) {
                    // A system has removed a body in the middle of the frame.
                    own.bodies.show(world, (Among::All, step), |_, node, _| [node.pose; 2]);
                    let is_awake =
                        |pair: &&mut RigidPair| world.get::<Asleep>(pair.bodies[0]).is_none();
                    contacts.pairs.iter_mut().filter(is_awake).for_each(RigidPair::begin_frame);
                    own.loaded = None;
                }
                if own.loaded.is_none() && may_load && is_anything_moving(world) {
                    own.load(world, contacts, step, &margins);
                }
                if own.loaded.is_some() {
                    work(world, own, contacts, &margins);
                }
            });
        });
    }

    /// Whether the bodies were read in this substep.
    pub fn is_fresh(&self, step: &Step) -> bool {
        self.loaded == Some((step.frame(), step.substep()))
    }

    fn load(
        &mut self,
        world: &mut World,
        contacts: &mut RigidContacts,
        step: &Step,
        margins: &Margins,
    ) {
        let Self { bodies, scenery, touching, dealer, .. } = self;
        let is_revised = self.revision.replace(world.revision()) != Some(world.revision());
        if is_revised {
            bodies.members.gather(world);
            touching.broad_phase.adopt(&bodies.members, contacts);
        }
        let is_dealt = step.frame().is_multiple_of(blocks::LIFETIME);
        if is_dealt {
            contacts.blocks.clear();
            touching.broad_phase.sort(&mut contacts.pairs);
        }
        if is_revised || is_dealt {
            dealer.lay_out(
                world,
                (&mut bodies.members, &touching.broad_phase.links),
                &mut bodies.nodes,
                &mut contacts.blocks,
            );
        }
        touching.broad_phase.is_stale |= bodies.read(world, margins.dt, &mut touching.to_wake)
            | scenery.read(world, &mut bodies.members, &mut bodies.nodes, step)
            | (std::mem::replace(&mut self.skin, margins.skin) != margins.skin);
        let is_changed =
            std::mem::take(&mut bodies.nodes.have_changed) || touching.broad_phase.is_stale;
        if bodies.measure_leaves(margins.skin, is_changed) {
            touching.broad_phase.forget_spreads();
        }
        touching.reset(&bodies.members, &bodies.nodes, is_changed);
        self.joints.reset(&mut touching.cells);

        let is_left_behind =
            |member: &&Member| member.body.is_asleep && bodies.nodes.get(member.node).0.is_awake;
        let assembled = bodies.assembled.iter().map(|index| &bodies.members.list[*index as usize]);
        touching.to_wake.extend(assembled.filter(is_left_behind).map(|member| member.id));
        (self.loaded, self.has_searched, self.awake) =
            (Some((step.frame(), step.substep())), false, count_awake(world));
        self.wake(world, contacts, (step, margins), false);
    }

    /// Wakes the sleepers that have been touched, with their islands, and takes in those that others have woken. With
    /// `catches_up` they get this substep's gravity.
    pub fn wake(
        &mut self,
        world: &mut World,
        contacts: &mut RigidContacts,
        (step, margins): (&Step, &Margins),
        catches_up: bool,
    ) {
        let Self { bodies, touching, .. } = self;
        touching.to_wake.append(&mut self.soft.to_wake);
        loop {
            if !touching.to_wake.is_empty() {
                wake_islands(world, &touching.to_wake);
                touching.to_wake.clear();
            }
            if std::mem::replace(&mut self.awake, count_awake(world)) == self.awake {
                return;
            }
            let Bodies { members, nodes, .. } = &mut *bodies;
            let mut woken = vec![false; nodes.list.len()];
            for seat in world.ecs_mut().query_mut::<&Seat>().without::<&Asleep>() {
                let Some(member) = members.list.get(seat.0 as usize) else { continue };
                let node = &mut nodes.list[member.node as usize];
                if !std::mem::replace(&mut node.is_awake, true) {
                    (woken[member.node as usize], node.strayed) = (true, f64::MAX);
                }
            }
            bodies.accelerate(step, |node| catches_up && woken[node]);
            self.joints.is_stale = true;
            if self.has_searched {
                let setting = Setting { members: &bodies.members, nodes: &bodies.nodes, margins };
                let links = touching.broad_phase.links.iter().zip(&mut contacts.pairs);
                let was_asleep =
                    |leaf: u32| woken[bodies.members.leaves[leaf as usize].node as usize];
                links
                    .filter(|(link, _)| was_asleep(link.leaves[0]))
                    .for_each(|(_, pair)| pair.begin_frame());
                touching.enter_woken(setting, &mut contacts.pairs);
            } else {
                touching.reset(&bodies.members, &bodies.nodes, true);
            }
        }
    }

    /// Takes up all that other systems have done to the bodies since the substep began.
    pub fn catch_up(
        &mut self,
        world: &mut World,
        contacts: &mut RigidContacts,
        step: &Step,
        margins: &Margins,
    ) {
        self.wake(world, contacts, (step, margins), true);
        if self.is_fresh(step) {
            self.bodies.find_live(world, false);
        }
        self.bodies.absorb(world, margins.dt, false);
        self.bodies.follow_pins(world, margins.dt);
    }

    /// Moves the nodes on by their velocities, which it keeps as their courses.
    pub fn advance(&mut self, step: &Step) {
        let (nodes, h) = (&mut self.bodies.nodes, step.dt());
        let (count, size) = (nodes.in_blocks(), nodes.share_size());
        self.courses.resize(nodes.list.len(), Twist::default());
        let shares = nodes.shares().zip(self.courses.chunks_mut(size));
        for_each_share(shares, step, &|((first, (nodes, velocities)), courses)| {
            let moving = nodes.iter_mut().zip(&**velocities).take(count.saturating_sub(*first));
            for (node, velocity) in moving.filter(|(node, _)| node.is_awake) {
                node.go_to(velocity.carry(node.pose, h), velocity.top_speed(node.reach) * h);
            }
            courses.copy_from_slice(velocities);
        });
        self.progress = Progress::Moved;
    }

    /// Writes the points of the live members, or of all, once the nodes have moved.
    pub fn show_moved(&mut self, world: &mut World, is_all: bool, step: &Step) {
        let (among, h) = (if is_all { Among::All } else { Among::Live }, step.dt());
        self.bodies.show(world, (among, step), |index, node, _| {
            [self.courses[index as usize].carry(node.pose, -h), node.pose]
        });
    }

    /// Hands everything back at the end of the frame. The points must be up to date.
    pub fn finish(&mut self, world: &mut World, contacts: &mut RigidContacts, step: &Step) {
        let Self { bodies, touching, .. } = self;
        touching.finish(&bodies.nodes, &mut contacts.pairs, step);
        self.joints.finish(world, (&mut bodies.members, &bodies.nodes), &touching.cells, step);
        bodies.note_left_alone(world);
        if bodies.has_assemblies() {
            for (link, pair) in touching
                .broad_phase
                .links
                .iter()
                .zip(&contacts.pairs)
                .filter(|(_, pair)| pair.has_pushed())
            {
                let given = [(pair.points[0], pair.friction_impulse), (pair.points[1], 0.0)];
                for (leaf, sign) in link.leaves.into_iter().zip([1.0, -1.0]) {
                    let member = &mut bodies.members.list
                        [bodies.members.leaves[leaf as usize].member as usize];
                    for (point, drag) in given {
                        let impulse = pair.normal.rotate((point.impulse, drag).into()) * sign;
                        member.receive(
                            bodies.nodes.get(member.node).0.pose,
                            impulse,
                            pair.place_of(&point),
                            0.0,
                        );
                    }
                }
            }
            bodies.report_support(world, step);
        }
        if !self.has_searched {
            (*contacts, self.revision) = Default::default();
        }
        self.loaded = None;
    }
}
