//! Finds the manifolds of rigid parts with the segments of soft bodies, anew in each substep.

use glam::DVec2;
use hecs::Satisfies;
use pbd2d_components::body::{Boundary, Dynamics, Loose, Points, RestMesh, RigidBody};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::{enclose, extent, pick, segment_distance, winding};
use pbd2d_components::joints::Delegated;
use pbd2d_components::rigid::RigidPair;
use pbd2d_core::{Asleep, Id, Without, World, limits};

use super::rolling::LEAST_ROLLING;
use super::rows::{Demand, Hold, Other, Rows};
use super::segment::{Meeting, Segment};
use crate::contacts::Ruling;
use crate::rigid::broad_phase::{BroadPhase, swept_box};
use crate::rigid::members::Leaf;
use crate::rigid::narrow_phase::{Course, Form, History, Tolerances, find};
use crate::rigid::nodes::{Nodes, Twist};
use crate::rigid::pairs::{Setting, grip, lifting_time, renew};
use crate::rigid::rules::review;

/// The tree is asked about this many segments at a time.
const RUN: usize = 8;
/// So many take the memory of a pair of bodies.
const CANDIDATES_PER_PAIR: usize = 2;
/// The most overlap that a row pushes open in a substep, in that which may be lifted. It becomes speed, and a segment
/// that has slipped round a corner can be very deep.
const STROKE: f64 = 3.0;

type Collider<'a> = (
    &'a Points,
    &'a RestMesh,
    &'a Surface,
    &'a Dynamics,
    Satisfies<&'a Asleep>,
    Satisfies<&'a Delegated>,
);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    soft: Id,
    leaf: u32,
    segment: u32,
    /// Not so if the part lies within the soft body, and this segment is its way out.
    is_outside: bool,
}

/// The deepest overlap that was put between a soft body and a node.
struct Lift {
    soft: Id,
    node: u32,
    shift: DVec2,
}

/// Which search of a substep it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Round<'a> {
    /// The first of the frame.
    OfFrame,
    OfSubstep,
    /// A further one, for the nodes that are marked as put on another course.
    Deflected(&'a [bool]),
}

impl Round<'_> {
    fn is_for(self, node: u32) -> bool {
        if let Self::Deflected(marks) = self { marks[node as usize] } else { true }
    }
}

#[derive(Default)]
pub struct Search {
    candidates: Vec<Candidate>,
    earlier: Vec<RigidPair>,
    lifts: Vec<Lift>,
    /// Sleepers that have been touched.
    pub to_wake: Vec<Id>,
    /// One of a crowd that makes too many candidates. None is listed until this has been taken.
    pub crowd: Option<Id>,
}

pub fn key(pair: &RigidPair) -> (Id, Id, [u32; 2]) {
    (pair.bodies[1], pair.bodies[0], pair.parts)
}

/// The middle of a part as the substep begins.
fn middle(setting: &Setting<'_>, leaf: &Leaf) -> DVec2 {
    let sum = |form: Form<'_>| {
        form.pose.apply(
            form.corners.iter().map(|corner| corner.at).sum::<DVec2>() / form.corners.len() as f64,
        )
    };
    setting.course(leaf, leaf.reach).with_form(0.0, sum)
}

/// The external edge that is nearest to a place, if the outline winds round that.
fn way_out(boundary: &Boundary, places: &[DVec2], place: DVec2) -> Option<u32> {
    let rim = || {
        boundary.segments[..boundary.solid_count as usize]
            .iter()
            .map(|segment| pick(places, segment.ends))
    };
    let is_inside = winding(rim(), place) % 2 != 0;
    let gaps = rim().take_while(|_| is_inside).map(|ends| segment_distance(ends, place)).zip(0..);
    gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, segment)| segment)
}

impl Search {
    /// Finds the manifolds and makes their rows.
    pub fn find(
        &mut self,
        world: &World,
        (setting, broad_phase): (Setting<'_>, &BroadPhase),
        (pairs, rows): (&mut Vec<RigidPair>, &mut Rows),
        round: Round<'_>,
        ruling: Option<&mut Ruling>,
    ) {
        if world.has::<(&Points, &Surface, Without<RigidBody>, Without<Loose>)>()
            || !pairs.is_empty()
        {
            self.list(world, setting, broad_phase, pairs, round);
            self.collide(world, setting, (pairs, rows), round, ruling);
        }
    }

    /// Lists the parts and the segments whose paths come near each other, and those that touched in the last substep.
    fn list(
        &mut self,
        world: &World,
        setting: Setting<'_>,
        broad_phase: &BroadPhase,
        pairs: &[RigidPair],
        round: Round<'_>,
    ) {
        let (Setting { members, nodes, margins }, candidates) = (setting, &mut self.candidates);
        candidates.clear();
        for (&soft, (points, mesh, surface, _, is_asleep, _)) in
            &mut world.ecs().query::<(&Id, Collider)>().without::<&RigidBody>().without::<&Loose>()
        {
            if self.crowd.is_some()
                || candidates.len() > CANDIDATES_PER_PAIR * limits::pairs(members.leaves.len())
            {
                self.crowd.get_or_insert(soft);
                candidates.clear();
                break;
            }
            let (boundary, reach) = (mesh.boundary(), surface.radius() + margins.skin);
            let around = |(min, max): (DVec2, DVec2)| (min - reach, max + reach);
            let path = |ends: [u32; 2]| {
                pick(points.previous(), ends).into_iter().chain(pick(points.positions(), ends))
            };
            let is_wanted = |leaf: &u32| {
                let leaf = &members.leaves[*leaf as usize];
                let (member, collider, _) = members.of_leaf(leaf);
                (leaf.node as usize) < nodes.in_blocks()
                    && round.is_for(leaf.node)
                    && (!is_asleep || nodes.get(leaf.node).0.is_awake)
                    && collider.filter.meets(surface.filter)
                    && members.are_free(member.id, soft)
            };
            let (min, max) =
                around(extent(points.previous().iter().chain(points.positions()).copied()));
            let whole = enclose(min, max);
            if !broad_phase.near(&whole).any(|leaf| is_wanted(&leaf)) {
                continue;
            }
            for leaf in broad_phase
                .near(&whole)
                .take_while(|_| round == Round::OfFrame && boundary.solid_count > 0)
                .filter(is_wanted)
            {
                let segment = way_out(
                    boundary,
                    points.previous(),
                    middle(&setting, &members.leaves[leaf as usize]),
                );
                candidates.extend(segment.map(|segment| Candidate {
                    soft,
                    leaf,
                    segment,
                    is_outside: false,
                }));
            }
            for (first, run) in (0..).step_by(RUN).zip(boundary.segments.chunks(RUN)) {
                let (min, max) = around(extent(run.iter().flat_map(|segment| path(segment.ends))));
                for leaf in broad_phase.near(&enclose(min, max)).filter(is_wanted) {
                    let own = swept_box(&members.leaves[leaf as usize], members, nodes, margins.dt);
                    let meets = |(min, max): (DVec2, DVec2)| {
                        min.cmple(own.1).all() && max.cmpge(own.0).all()
                    };
                    let near = (first..)
                        .zip(run)
                        .filter(|(_, segment)| meets(around(extent(path(segment.ends)))));
                    candidates.extend(near.map(|(segment, _)| Candidate {
                        soft,
                        leaf,
                        segment,
                        is_outside: true,
                    }));
                }
            }
        }
        let again = |pair: &RigidPair| {
            Some(Candidate {
                soft: pair.bodies[1],
                leaf: members.find_leaf(pair.bodies[0], pair.parts[0])?,
                segment: pair.parts[1],
                is_outside: true,
            })
        };
        candidates.extend(pairs.iter().filter_map(again));
        candidates.sort_unstable();
        candidates.dedup_by_key(|own| (own.soft, own.leaf, own.segment));
    }

    /// Finds the manifold of each candidate, and makes its rows.
    fn collide(
        &mut self,
        world: &World,
        setting: Setting<'_>,
        (pairs, rows): (&mut Vec<RigidPair>, &mut Rows),
        round: Round<'_>,
        mut ruling: Option<&mut Ruling>,
    ) {
        let (Setting { members, nodes, margins }, Self { candidates, earlier, lifts, to_wake, .. }) =
            (setting, self);
        if let Round::Deflected(marks) = round {
            rows.handed.retain(|(own, _, demand, _)| {
                !marks[own.node as usize] || !matches!(demand, Demand::Contact { .. })
            });
        }
        std::mem::swap(pairs, earlier);
        pairs.clear();
        let member_of = |own: &Candidate| members.leaves[own.leaf as usize].member;
        for same in candidates.chunk_by(|a, b| a.soft == b.soft && member_of(a) == member_of(b)) {
            let (soft, (member, collider, _)) =
                (same[0].soft, members.of_leaf(&members.leaves[same[0].leaf as usize]));
            let Some(entity) = world.entity(soft) else { continue };
            let mut query = world
                .ecs()
                .query_one::<Collider>(entity)
                .without::<&RigidBody>()
                .without::<&Loose>();
            let Ok((points, mesh, surface, dynamics, is_asleep, is_delegated)) = query.get() else {
                continue;
            };
            let known =
                &earlier[earlier.partition_point(|pair| key(pair) < (soft, member.id, [0; 2]))..];
            let known =
                &known[..known.iter().take_while(|pair| pair.bodies == [member.id, soft]).count()];
            let (node, velocity) = nodes.get(member.node);
            if is_asleep && !node.is_awake || !round.is_for(member.node) {
                pairs.extend_from_slice(known);
                continue;
            }
            let is_loaded =
                |pair: &RigidPair| pair.touching().iter().any(|point| point.load != 0.0);
            let has_borne = known.iter().any(|pair| is_loaded(pair) && pair.lifting <= 0.0);
            let may_meet = (member.node as usize) < nodes.in_blocks()
                && collider.filter.meets(surface.filter)
                && members.are_free(member.id, soft);
            let mut deepest = DVec2::ZERO;

            for own in same
                .iter()
                .filter(|own| may_meet && (own.segment as usize) < mesh.boundary().segments.len())
            {
                let leaf = &members.leaves[own.leaf as usize];
                let parts = [leaf.part, own.segment];
                let mut pair = known.binary_search_by_key(&parts, |pair| pair.parts).map_or_else(
                    |_| RigidPair::new([member.id, soft], parts),
                    |index| known[index].clone(),
                );
                if round == Round::OfFrame {
                    pair.begin_frame();
                }
                pair.is_sensor = collider.is_sensor || surface.is_sensor();
                let (course, mut segment) = (
                    setting.course(leaf, leaf.reach),
                    Segment::new(points, mesh.boundary(), own.segment, surface.radius()),
                );
                let is_held = is_loaded(&pair) || pair.lifting > 0.0;
                if is_held {
                    segment.face(pair.normal);
                }
                let history = match (is_held, own.is_outside) {
                    (false, true) => History::Apart,
                    _ if segment.is_one_sided => History::Held,
                    _ => History::Touching,
                };
                let tolerances = Tolerances { skin: margins.skin, step: leaf.step };
                let mut manifold = find(&course, &segment, tolerances, history);
                // What lies mostly behind the far side of a thin solid is not to be drawn through it.
                let is_behind = || {
                    segment.is_one_sided
                        && segment.outward().dot(middle(&setting, leaf) - segment.at(0.0)[0]) < 0.0
                };
                if history == History::Apart
                    && Meeting::new(&course, &segment, &manifold).depth() > leaf.step
                    && is_behind()
                {
                    manifold.touches.clear();
                }
                let meeting = Meeting::new(&course, &segment, &manifold);
                let (mark, depth) = (meeting.mark, meeting.depth());
                renew(&mut pair, &manifold, [mark; 2]);
                if !matches!(round, Round::Deflected(_)) && !is_delegated {
                    pair.points.iter_mut().for_each(|point| point.load = 0.0);
                }
                pair.grip = grip(
                    &collider.material,
                    &dynamics.material,
                    course.part.radius + course.radius,
                );
                pair.grip.rolling = pair.grip.rolling.max(LEAST_ROLLING * course.part.radius);
                let adhesion =
                    ruling.as_mut().map_or([0.0; 2], |ruling| review(world, ruling, &mut pair));
                pair.has_sensed |=
                    pair.is_sensor && pair.touching().iter().any(|point| point.separation < 0.0);

                pair.lifting = match pair.count {
                    0 => 0.0,
                    _ if pair.is_sensor || is_delegated || depth < 1e-3 * margins.recovery => 0.0,
                    _ if !is_held && !has_borne && depth > leaf.step / 4.0 => {
                        lifting_time(depth, margins)
                    }
                    _ => pair.lifting - margins.dt,
                }
                .max(0.0);
                if pair.lifting > 0.0 && depth > deepest.length() {
                    deepest = pair.normal * depth;
                }
                for (index, point) in pair.touching().iter().enumerate().filter(|_| !pair.is_sensor)
                {
                    let (normal, arm, (gained, along)) =
                        (pair.normal, point.place - mark.at, meeting.gain(point.place));
                    let separation = meeting.at_start(normal, (point.place, point.separation));
                    let separation = separation.max(if pair.lifting > 0.0 {
                        0.0
                    } else {
                        -STROKE * margins.recovery
                    });
                    let [from, to] = pick(points.velocities(), segment.points);
                    let closing = normal.dot(from.lerp(to, along) - velocity.at(arm));
                    let bounces = pair.grip.restitution > 0.0
                        && closing > margins.least_bounce
                        && normal.dot(gained) < -separation;
                    let rebound = bounces.then_some(pair.grip.restitution * closing);
                    let (friction, surface_velocity, grip) = (
                        pair.grip.friction,
                        pair.grip.surface_velocity,
                        adhesion[index] * margins.dt,
                    );
                    let demand = Demand::Contact {
                        pair: pairs.len() as u32,
                        point: index,
                        normal,
                        separation,
                        rebound,
                        friction,
                        surface_velocity,
                        grip,
                    };
                    let (own, other) = (
                        Hold { member: leaf.member, node: leaf.node, arm },
                        Other::Edge(soft, segment.points, along),
                    );
                    if is_delegated {
                        rows.handed.push((own, other, demand, parts))
                    } else {
                        rows.add(own, other, demand)
                    }
                    to_wake.extend(
                        is_asleep.then_some(soft).or((!node.is_awake).then_some(member.id)),
                    );
                }
                if pair.count > 0 || pair.has_pushed() || pair.has_sensed {
                    pairs.push(pair);
                }
            }
            lifts.extend((deepest != DVec2::ZERO && !matches!(round, Round::Deflected(_))).then(
                || Lift {
                    soft,
                    node: member.node,
                    shift: deepest.clamp_length_max(margins.recovery),
                },
            ));
        }
    }

    /// Takes a substep's worth out of the overlap that was put there. Both move as wholes, and gain no speed.
    pub fn lift(&mut self, world: &mut World, nodes: &mut Nodes) {
        for Lift { soft, node, shift } in self.lifts.drain(..) {
            let Some(entity) = world.entity(soft) else { continue };
            let Ok((points, is_delegated)) =
                world.ecs_mut().query_one_mut::<(&mut Points, Satisfies<&Delegated>)>(entity)
            else {
                continue;
            };
            let (node, weight) = (
                nodes.get_mut(node).0,
                if points.pinned().is_empty() && !is_delegated { 1.0 / points.mass() } else { 0.0 },
            );
            if node.inverse_mass + weight > 0.0 {
                let share = node.inverse_mass / (node.inverse_mass + weight);
                node.jump(Twist::new(shift * share, 0.0));
                points.translate(shift * (share - 1.0));
            }
        }
    }
}
