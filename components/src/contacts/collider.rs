//! Bodies that collide.

use pbd2d_core::{
    Asleep, Build, Component, Error, Id, OldValue, Remap, Result, State, World, check, params,
};
use serde::{Deserialize, Serialize};

use super::{
    Bounds, ExternalEdgeLeaves, Filter, GroundContacts, PointLeaves, Tree, TriangleLeaves,
    check_layers,
};
use crate::body::{BuildBody, Dynamics, Kinematic, Loose, NONE, Points, RestMesh, RigidBody};
use crate::settings::Physics;

/// The collision radius of bare edges and lone points, in metres. Without one they would have no
/// inside to be pushed out of.
const EDGE_RADIUS: f64 = 0.01;

params! {
    /// Makes the body collide with grounds, obstacles and other colliders.
    pub struct Collider {
        /// Its thickness around points and edges, in metres. Left out, 0 for solids and 0.01 otherwise.
        radius: Option<f64> = None => check::optional(check::non_negative),
        /// Whether it also collides with itself.
        self_collision: bool = false,
        /// Whether it only reports the bodies and obstacles that it touches, and stops at grounds alone.
        sensor: bool = false,
        /// The layers, from 0 to 31, that it is on.
        layers: Vec<u32> = [0] => check_layers,
        /// The layers that it collides with. Left out, all of them.
        mask: Option<Vec<u32>> = None => check::optional(|layers: &Vec<u32>| check_layers(layers)),
    }
}

impl Component for Collider {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let is_solid = !entity.mesh()?.triangles().is_empty();
        if entity.get::<Points>().is_none() {
            return Err(Error::input("it needs a Body on the same entity"));
        }
        let thin = EDGE_RADIUS * Physics::of(entity.world()).length_scale;
        let thin = entity.get::<Loose>().map_or(thin, |loose| loose.radius);
        let radius = self.radius.unwrap_or(if is_solid { 0.0 } else { thin });
        let surface =
            Surface::new(radius, Filter::new(&self.layers, self.mask.as_deref()), self.sensor);
        Surface { self_collision: self.self_collision, ..surface }.attach(entity);
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        if world.get::<Loose>(id).is_some() {
            return Err(Error::input("particles always collide; give their Collider other layers"));
        }
        Ok(world.get::<Kinematic>(id).is_none() && world.take::<Surface>(id).is_some())
    }
}

/// How a collider or an obstacle touches things.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Surface {
    pub(crate) radius: f64,
    /// Whether it collides with itself.
    pub self_collision: bool,
    pub(crate) sensor: bool,
    /// What it collides with.
    pub filter: Filter,
    pub(crate) belt: f64,
    /// Whether a solver has moved it so far, since its bounds were last checked, that it may have left them.
    #[serde(skip)]
    pub displaced: bool,
}

impl Surface {
    pub(crate) fn new(radius: f64, filter: Filter, sensor: bool) -> Self {
        Self { radius, self_collision: false, sensor, filter, belt: 0.0, displaced: false }
    }

    /// Adds it to an entity that has its `Dynamics` already.
    pub(crate) fn attach(self, entity: &mut Build<'_>) {
        let material = entity.get::<Dynamics>().map(|dynamics| dynamics.material.clone());
        // The solver of a rigid or a loose body finds its contacts, and makes it bounce.
        if entity.get::<RigidBody>().is_some() {
            entity.needs("a rigid Collider");
        } else if entity.get::<Loose>().is_none() {
            material.unwrap_or_default().ask_for_bounces(entity);
            entity.insert(Bounds::default());
        }
        if self.sensor {
            entity.needs("a sensor");
        }
        entity.insert(self);
    }

    /// Its thickness around points and edges, in metres.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// How fast it runs round an obstacle, clockwise, in m/s.
    #[inline]
    pub fn belt(&self) -> f64 {
        self.belt
    }

    /// Whether it only reports what touches it.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }
}

impl State for Surface {
    const NAME: &'static str = "Surface";
    const VERSION: u32 = 2;

    /// Version 1 also said whether the body was being raised out of a ground. That is now assumed of
    /// any ground that it has no contacts with yet.
    fn migrate(_: u32, saved: OldValue<'_>) -> Result<Self> {
        saved.read()
    }

    fn remap(&self, _: &Remap) -> Result<Option<Self>> {
        Ok(Some(self.clone()))
    }
}

/// A collider's place in the lists of [`Contacts`](super::Contacts), or [`NONE`] until it has one.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub u32);

type Caches = (Slot, Tree<PointLeaves>, Tree<ExternalEdgeLeaves>, Tree<TriangleLeaves>);
type CachesMut<'a> = (
    &'a mut Slot,
    &'a mut Tree<PointLeaves>,
    &'a mut Tree<ExternalEdgeLeaves>,
    &'a mut Tree<TriangleLeaves>,
);

/// Leaves a renewed entity with the bounds that it now needs, which are yet to be fitted, and without ground contacts.
pub(super) fn renew(world: &mut World, id: Id) {
    let has_own_solver = world.get::<RigidBody>(id).is_some() || world.get::<Loose>(id).is_some();
    if world.get::<Surface>(id).is_some() && !has_own_solver {
        world.insert(id, (Bounds::default(), GroundContacts::default()));
    } else {
        _ = (world.take::<Bounds>(id), world.take::<GroundContacts>(id));
    }
}

/// Gives a collider its caches, or marks those it has as out of date.
pub(super) fn derive(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    match world.ecs_mut().query_one_mut::<(Option<&Bounds>, Option<CachesMut>)>(entity) {
        // A snapshot may have made it rigid.
        Ok((None, Some(_))) => return drop(world.ecs_mut().remove::<Caches>(entity)),
        Ok((_, Some((slot, points, edges, triangles)))) => {
            *slot = Slot(NONE);
            points.invalidate();
            edges.invalidate();
            triangles.invalidate();
        }
        Ok((Some(_), None)) => {
            let caches: Caches = (Slot(NONE), Tree::default(), Tree::default(), Tree::default());
            world.insert(id, caches);
        }
        _ => return,
    }
    // Older snapshots lack these.
    if world.get::<GroundContacts>(id).is_none() {
        world.insert(id, (GroundContacts::default(),));
    }
    // The tree systems pass sleeping bodies over, yet others must find them.
    let sleeper = world
        .ecs_mut()
        .query_one_mut::<((&Asleep, &Points), &RestMesh, &Bounds, CachesMut)>(entity);
    if let Ok((_, mesh, bounds, (_, points, edges, triangles))) = sleeper {
        points.refit(mesh, bounds);
        edges.refit(mesh, bounds);
        triangles.refit(mesh, bounds);
    }
}
