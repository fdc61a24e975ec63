//! The rigid bodies, obstacles and grounds of the world, and the convex parts that they collide with.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use hecs::Entity;
use pbd2d_components::body::{Kinematic, NONE, Points, RestMesh, RigidBody};
use pbd2d_components::contacts::{Filter, HalfPlane, Surface};
use pbd2d_components::geometry::{Convex, Pose};
use pbd2d_components::joints::JointGraph;
use pbd2d_components::settings::Material;
use pbd2d_components::shapes::Round;
use pbd2d_core::{Asleep, Id, World};

use super::nodes::Twist;

/// A rigid body's place among the members.
pub struct Seat(pub u32);

pub fn give_seat(world: &mut World, id: Id) {
    let Some(Ok(entity)) = world.entity(id).map(|entity| world.ecs().entity(entity)) else {
        return;
    };
    match (entity.has::<RigidBody>(), entity.has::<Seat>()) {
        (true, false) => _ = world.insert(id, (Seat(NONE),)),
        (false, true) => _ = world.take::<Seat>(id),
        _ => {}
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rigid,
    Obstacle,
    Ground,
}

pub struct Member {
    pub id: Id,
    pub entity: Entity,
    pub kind: Kind,
    pub node: u32,
    /// Where the coordinates of its shape lie in those of its node.
    pub local: Pose,
    pub collider: Option<Collider>,
    pub leaves: Range<u32>,
    /// The rigid body that stands for its assembly, or else itself.
    pub leader: u32,
    /// The place of that among the groups, and whether there is no other member in it.
    pub group: u32,
    pub is_lone: bool,
    pub body: Body,
}

/// What only a rigid body has.
pub struct Body {
    pub mass: f64,
    pub inertia: f64,
    /// Its centre of mass in the coordinates of its shape, and the inertia of its points about that.
    pub rest_center: DVec2,
    pub point_inertia: f64,
    /// The pose and the motion of its centre that its points show.
    pub pose: Pose,
    pub motion: Twist,
    /// What a substep does to that motion: the share that it keeps, and what it adds.
    pub kept: f64,
    pub gain: Twist,
    pub pins: usize,
    pub is_asleep: bool,
    pub is_delegated: bool,
    /// Whether its points follow it in every substep.
    pub is_live: bool,
    /// In an assembly: the momentum that it would have by now but for the other members, with its moment about the centre.
    pub unaided: Option<DVec3>,
}

pub struct Collider {
    pub parts: Arc<[Convex]>,
    /// That of its shape, or else the length of an edge.
    pub thickness: f64,
    pub radius: f64,
    pub filter: Filter,
    pub is_sensor: bool,
    pub belt: f64,
    pub material: Material,
}

/// One convex part of a member.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub member: u32,
    pub part: u32,
    pub node: u32,
    /// How far from the node's origin its furthest corner is.
    pub reach: f64,
    /// The height of a step that it slides over, which is also how deep its first touch may be.
    pub step: f64,
    /// How far it may move over what it touches before their manifold is found again.
    pub play: f64,
}

#[derive(Default)]
pub struct Members {
    /// By id.
    pub list: Vec<Member>,
    /// Their ids, which are quicker to search.
    ids: Vec<Id>,
    /// By member, but with those of grounds last.
    pub leaves: Vec<Leaf>,
    /// How many of the leaves are not those of grounds.
    pub boxed: usize,
    /// The rigid members by assembly, and where each assembly lies among these.
    pub grouped: Vec<u32>,
    pub groups: Vec<Range<usize>>,
    /// The members that are not rigid.
    pub scenery: Vec<u32>,
    /// The pairs that joints keep from colliding.
    graph: Option<Arc<JointGraph>>,
}

impl Collider {
    fn new(parts: Arc<[Convex]>, thickness: f64, filter: Filter) -> Self {
        Self {
            parts,
            thickness,
            radius: 0.0,
            filter,
            is_sensor: false,
            belt: 0.0,
            material: Material::default(),
        }
    }

    /// Takes on what may be changed while running. Returns whether any of that has.
    #[inline]
    pub fn update(
        &mut self,
        filter: Filter,
        surface: Option<&Surface>,
        material: &Material,
    ) -> bool {
        let skin =
            surface.map_or((0.0, false, 0.0), |own| (own.radius(), own.is_sensor(), own.belt()));
        let is_changed = (self.radius, self.is_sensor, self.belt) != skin
            || self.filter != filter
            || self.material != *material;
        if is_changed {
            ((self.radius, self.is_sensor, self.belt), self.filter, self.material) =
                (skin, filter, material.clone());
        }
        is_changed
    }
}

impl Member {
    fn new(id: Id, entity: Entity, kind: Kind, collider: Option<Collider>) -> Self {
        let body = Body {
            mass: 0.0,
            inertia: 0.0,
            rest_center: DVec2::ZERO,
            point_inertia: 0.0,
            pose: Pose::IDENTITY,
            motion: Twist::default(),
            kept: 1.0,
            gain: Twist::default(),
            pins: 0,
            is_asleep: false,
            is_delegated: false,
            is_live: false,
            unaided: None,
        };
        Self {
            id,
            entity,
            kind,
            node: 0,
            local: Pose::IDENTITY,
            collider,
            leaves: 0..0,
            leader: NONE,
            group: NONE,
            is_lone: false,
            body,
        }
    }

    fn rigid(
        (id, entity): (Id, Entity),
        rigid: &RigidBody,
        points: &Points,
        mesh: &RestMesh,
        surface: Option<&Surface>,
    ) -> Self {
        let thickness = match rigid.round() {
            Some(Round::Solid(_, radius)) => radius,
            _ if mesh.boundary().thickness > 0.0 => mesh.boundary().thickness,
            _ if mesh.triangles().is_empty() => 0.0,
            _ => mesh.boundary().mean_length,
        };
        let collider = surface
            .map(|surface| Collider::new(rigid.parts(mesh).clone(), thickness, surface.filter));
        let (mut member, fit) =
            (Self::new(id, entity, Kind::Rigid, collider), points.fit(mesh.positions()));
        let body = &mut member.body;
        (body.mass, body.inertia) = (fit.mass(), rigid.inertia());
        (body.rest_center, body.point_inertia) = (fit.centers()[0], fit.rest_inertia());
        member
    }

    /// Notes an impulse from outside its assembly, at a place in the world, and a further angular one.
    #[inline]
    pub fn receive(&mut self, node: Pose, impulse: DVec2, place: DVec2, angular: f64) {
        if let Some(unaided) = &mut self.body.unaided {
            let arm = place - node.apply(self.local.apply(self.body.rest_center));
            *unaided += impulse.extend(arm.perp_dot(impulse) + angular);
        }
    }
}

impl Members {
    /// Lists them anew.
    pub fn gather(&mut self, world: &mut World) {
        let (ecs, list) = (world.ecs_mut(), &mut self.list);
        list.clear();
        for (id, entity, rigid, points, mesh, surface) in
            ecs.query_mut::<(&Id, Entity, &RigidBody, &Points, &RestMesh, Option<&Surface>)>()
        {
            list.push(Member::rigid((*id, entity), rigid, points, mesh, surface));
        }
        for (id, entity, mesh, surface) in ecs
            .query_mut::<(&Id, Entity, &RestMesh, &Surface)>()
            .with::<&Kinematic>()
            .without::<&Asleep>()
        {
            let collider =
                Collider::new(mesh.convex_parts().clone(), f64::INFINITY, surface.filter);
            list.push(Member::new(*id, entity, Kind::Obstacle, Some(collider)));
        }
        for (id, entity, ground) in ecs.query_mut::<(&Id, Entity, &HalfPlane)>() {
            let collider =
                Collider::new([Convex::half_plane()].into(), f64::INFINITY, ground.filter);
            list.push(Member::new(*id, entity, Kind::Ground, Some(collider)));
        }
        // An entity may be a ground besides.
        list.sort_unstable_by_key(|member| (member.id, member.kind == Kind::Ground));
        self.ids.clear();
        self.ids.extend(list.iter().map(|member| member.id));
        for (id, seat) in ecs.query_mut::<(&Id, &mut Seat)>() {
            seat.0 = self.find(*id).unwrap_or(NONE);
        }
        let graph = JointGraph::of(world);
        self.form_groups(&graph);
        self.graph = Some(graph);
        self.list_leaves();
    }

    pub fn find(&self, id: Id) -> Option<u32> {
        let index = self.ids.partition_point(|own| *own < id);
        (self.ids.get(index) == Some(&id)).then_some(index as u32)
    }

    pub fn find_rigid(&self, id: Id) -> Option<u32> {
        self.find(id).filter(|index| self.list[*index as usize].kind == Kind::Rigid)
    }

    /// The leaf of a part. That of a ground has the number [`NONE`].
    pub fn find_leaf(&self, id: Id, part: u32) -> Option<u32> {
        let same = self.list[self.find(id)? as usize..].iter().take_while(|member| member.id == id);
        same.filter(|member| (member.kind == Kind::Ground) == (part == NONE)).find_map(|member| {
            member.leaves.clone().nth(if part == NONE { 0 } else { part as usize })
        })
    }

    fn form_groups(&mut self, graph: &JointGraph) {
        self.grouped.clear();
        self.scenery.clear();
        for index in 0..self.list.len() as u32 {
            let Member { id, kind, .. } = self.list[index as usize];
            let first = graph.assembly(&id).iter().find_map(|id| self.find_rigid(*id));
            self.list[index as usize].leader =
                first.filter(|_| kind == Kind::Rigid).unwrap_or(index);
            if kind == Kind::Rigid { &mut self.grouped } else { &mut self.scenery }.push(index);
        }
        let leader = |index: &u32| self.list[*index as usize].leader;
        self.grouped.sort_unstable_by_key(|index| (leader(index), *index));
        self.groups.clear();
        for group in self.grouped.chunk_by(|a, b| leader(a) == leader(b)) {
            let first = self.groups.last().map_or(0, |last| last.end);
            self.groups.push(first..first + group.len());
        }
        for (index, group) in (0..).zip(&self.groups) {
            for member in &self.grouped[group.clone()] {
                let member = &mut self.list[*member as usize];
                (member.group, member.is_lone) = (index, group.len() == 1);
            }
        }
    }

    fn list_leaves(&mut self) {
        self.leaves.clear();
        for is_ground in [false, true] {
            self.boxed = self.leaves.len();
            for (index, member) in
                (0..).zip(&mut self.list).filter(|(_, own)| (own.kind == Kind::Ground) == is_ground)
            {
                let (first, count) = (
                    self.leaves.len() as u32,
                    member.collider.as_ref().map_or(0, |own| own.parts.len() as u32),
                );
                member.leaves = first..first + count;
                self.leaves.extend((0..count).map(|part| Leaf {
                    member: index,
                    part,
                    node: 0,
                    reach: 0.0,
                    step: 0.0,
                    play: 0.0,
                }));
            }
        }
    }

    /// Tells a member and its leaves their node.
    #[inline]
    pub fn put_on(&mut self, member: u32, node: u32) {
        let member = &mut self.list[member as usize];
        member.node = node;
        member.leaves.clone().for_each(|leaf| self.leaves[leaf as usize].node = node);
    }

    /// The member of a leaf, how that collides, and the leaf's own part.
    #[inline(always)]
    pub fn of_leaf(&self, leaf: &Leaf) -> (&Member, &Collider, &Convex) {
        let member = &self.list[leaf.member as usize];
        let collider = member.collider.as_ref().expect("only a collider has leaves");
        (member, collider, &collider.parts[leaf.part as usize])
    }

    /// What a pair calls a leaf: its entity and its part, which for a ground is [`NONE`].
    pub fn name_of(&self, leaf: u32) -> (Id, u32) {
        let Leaf { member, part, .. } = self.leaves[leaf as usize];
        (self.list[member as usize].id, if (leaf as usize) < self.boxed { part } else { NONE })
    }

    /// Whether joints let two entities collide.
    #[inline]
    pub fn are_free(&self, a: Id, b: Id) -> bool {
        self.graph.as_ref().is_none_or(|graph| {
            graph.filtered().binary_search(&[a.min(b), a.max(b)]).is_err()
                && graph.assembly(&a)[0] != graph.assembly(&b)[0]
        })
    }

    /// A hash of all that [`Members::may_meet`] goes by. It is never 0.
    pub fn signature(&self) -> u64 {
        let colliders =
            self.list.iter().filter_map(|member| Some((member, member.collider.as_ref()?)));
        let colliders = colliders.flat_map(|(member, own)| {
            let assembly =
                self.graph.as_ref().map_or(member.id, |graph| graph.assembly(&member.id)[0]);
            [
                member.id.to_bits(),
                assembly.to_bits(),
                own.filter.to_bits(),
                member.kind as u64,
                own.parts.len() as u64,
            ]
        });
        let filtered = self
            .graph
            .iter()
            .flat_map(|graph| graph.filtered().as_flattened())
            .map(|id| id.to_bits());
        let mix = |hash: u64, number: u64| {
            (hash ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        colliders.chain(filtered).fold(1, mix) | 1
    }

    /// Whether two leaves may touch at all.
    #[inline]
    pub fn may_meet(&self, leaves: [u32; 2]) -> bool {
        let [(first, own, _), (second, other, _)] =
            leaves.map(|leaf| self.of_leaf(&self.leaves[leaf as usize]));
        (first.kind == Kind::Rigid || second.kind == Kind::Rigid)
            && own.filter.meets(other.filter)
            && self.are_free(first.id, second.id)
    }
}
