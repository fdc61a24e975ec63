//! A body's size, mass, material, layers and gravity, while it runs.

use glam::DVec2;
use pbd2d_components::body::{Dynamics, Loose, Points, RestMesh};
use pbd2d_components::contacts::{Filter, HalfPlane, Surface};
use pbd2d_components::joints::JointGraph;
use pbd2d_components::settings::{Material, Physics};
use pbd2d_core::{Error, Id, Result, Scaling, Value, World, check};

pub(super) fn scale(world: &mut World, body: Id, factor: f64) -> Result<()> {
    check::field("factor", &factor, check::positive)?;
    let mesh = world.get::<RestMesh>(body).filter(|_| world.get::<Points>(body).is_some());
    let is_solid =
        mesh.map(|mesh| !mesh.triangles().is_empty()).ok_or_else(|| world.lacks(body, "Body"))?
            || world.get::<Loose>(body).is_some();
    if JointGraph::of(world).assembly(&body).len() > 1 {
        return Err(Error::input(format!(
            "{:?} is bonded or welded to another body, and cannot be scaled",
            world.name(body).unwrap_or_default()
        )));
    }
    world.rescale(
        body,
        Scaling { length: factor, mass: if is_solid { factor * factor } else { factor } },
    )
}

pub(super) fn set_mass(world: &mut World, body: Id, mass: f64) -> Result<()> {
    check::field("mass", &mass, check::positive)?;
    let factor = mass / world.get::<Points>(body).ok_or_else(|| world.lacks(body, "Body"))?.mass();
    world.rescale(body, Scaling { mass: factor, ..Scaling::NONE })?;
    world
        .get_mut::<Dynamics>(body)
        .into_iter()
        .for_each(|dynamics| dynamics.material.density *= factor);
    Ok(())
}

pub(super) fn set_material(world: &mut World, entity: Id, material: &Material) -> Result<()> {
    material.check()?;
    let density = world.get::<Dynamics>(entity).map(|dynamics| dynamics.material.density);
    match density {
        Some(density) => {
            world.rescale(entity, Scaling { mass: material.density / density, ..Scaling::NONE })?
        }
        None if world.get::<HalfPlane>(entity).is_some() => world.renew(entity),
        None => return Err(world.lacks(entity, "Body, Obstacle or Ground")),
    }
    world
        .get_mut::<Dynamics>(entity)
        .into_iter()
        .for_each(|dynamics| dynamics.material = material.clone());
    world
        .get_mut::<HalfPlane>(entity)
        .into_iter()
        .for_each(|ground| ground.material = material.clone());
    Ok(())
}

pub(super) fn set_layers(
    world: &mut World,
    entity: Id,
    layers: &[u32],
    mask: Option<&[u32]>,
) -> Result<()> {
    let filter = Filter::checked(layers, mask)?;
    let has_surface =
        world.get_mut::<Surface>(entity).map(|surface| surface.filter = filter).is_some();
    let has_ground =
        world.get_mut::<HalfPlane>(entity).map(|ground| ground.filter = filter).is_some();
    if !has_surface && !has_ground {
        return Err(world.lacks(entity, "Collider, Obstacle or Ground"));
    }
    world.renew(entity);
    Ok(())
}

pub(super) fn set_gravity(world: &mut World, body: Id, gravity: DVec2) -> Result<()> {
    check::field("gravity", &gravity, |_| Ok(()))?;
    world.get::<Points>(body).ok_or_else(|| world.lacks(body, "Body"))?;
    let acceleration = gravity - Physics::of(world).effective_gravity();
    world
        .get_mut::<Dynamics>(body)
        .into_iter()
        .for_each(|dynamics| dynamics.acceleration = acceleration);
    Ok(())
}
