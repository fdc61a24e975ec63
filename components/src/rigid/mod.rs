//! Bodies that have a pose and their true shape, and the contacts that they keep.

mod contacts;
mod handover;

pub use contacts::{Grip, RigidContacts, RigidPair, RigidPoint};
pub use handover::{Demand, HandedRow, Handover, Unknown, Whole};

use pbd2d_core::{Build, Component, Error, Id, Phase, Registry, Result, World, params};

use crate::body::{BuildBody, Dynamics, Points, RigidBody, SelfIntegrating};
use crate::joints::Delegated;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_component::<Rigid>().add_state::<RigidContacts>();
    registry
        .on_removed(contacts::forget)
        .on_renewed(|world, id, _| contacts::forget(world, id))
        .on_reshaped(|world, change| contacts::forget(world, change.body));
}

params! {
    /// Makes the body rigid, with the mass and the inertia of its true shape. It needs no constraint.
    pub struct Rigid {}
}

impl Component for Rigid {
    // With the body, so that whatever else is built finds the masses as they will be.
    const PHASE: Phase = Phase::Geometry;

    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        if !entity.lists("Body") {
            return freeze(entity);
        }
        let (rigid, masses) = entity.shared(|entity| {
            let (mesh, points) = (entity.mesh()?, entity.get::<Points>());
            let body = points.zip(entity.get::<Dynamics>());
            let (points, dynamics) =
                body.ok_or_else(|| Error::input("it needs a Body on the same entity"))?;
            RigidBody::fresh(&mesh, points.masses(), dynamics.material.density)
        })?;
        if let Some((points, masses)) = entity.get_mut::<Points>().zip(masses) {
            points.set_masses(masses);
        }
        let soft = [
            "EdgeLength",
            "TriangleArea",
            "ShapeMatching",
            "Elastic",
            "Pressure",
            "Plastic",
            "Tear",
        ];
        if let Some(name) = soft.into_iter().find(|name| entity.lists(name)) {
            entity.warn(Error::input(format!(
                "a rigid body keeps its shape, so its {name} has no effect"
            )));
        }
        entity.insert(rigid);
        entity.insert(Delegated::default());
        entity.insert(SelfIntegrating);
        Ok(())
    }

    fn unbuild(world: &mut World, id: Id) -> Result<bool> {
        let Some(rigid) = world.take::<RigidBody>(id) else { return Ok(false) };
        rigid.thawed.into_iter().for_each(|mesh| _ = world.insert(id, (mesh,)));
        _ = (world.take::<Delegated>(id), world.take::<SelfIntegrating>(id));
        Ok(true)
    }
}

/// Makes a running body rigid in the shape that it has.
fn freeze(entity: &mut Build<'_>) -> Result<()> {
    let (mesh, points) = (entity.mesh()?, entity.get::<Points>());
    let points = points.ok_or_else(|| Error::input("it needs a Body on the same entity"))?;
    if entity.get::<RigidBody>().is_some() {
        return Ok(());
    }
    if entity.get::<SelfIntegrating>().is_some() {
        return Err(Error::input("another solver moves this body; take its Direct off first"));
    }
    let (rigid, frozen) = RigidBody::frozen(&mesh, &points)?;
    drop(points);
    entity.insert(rigid);
    entity.insert(frozen);
    entity.insert(Delegated::default());
    entity.insert(SelfIntegrating);
    Ok(())
}
