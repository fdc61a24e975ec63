//! Holding, moving and changing things between frames.

mod actions;
mod blast;
mod properties;
mod teleport;

pub use actions::{Kick, Scale, Teleport, Unlock};
pub use blast::Blast;

use glam::DVec2;
use pbd2d_components::body::{Kinematic, Motion, Points};
use pbd2d_components::contacts::HalfPlane;
use pbd2d_components::joints::{Anchor, Locks};
use pbd2d_components::settings::Material;
use pbd2d_core::{Id, Registry, Result, World, check};

/// Edits to a running [`World`]. One that fails changes nothing.
///
/// What `move_lock` and `move_to` move glides there in the course of the next frame, so it pushes and drags bodies as a moving
/// thing should.
pub trait Edit: pbd2d_core::Sealed {
    /// Hard-locks a point of a body where it stands, unless it is locked already.
    fn lock(&mut self, body: Id, point: u32) -> Result<()>;

    /// Moves the target of a locked point to a place in the world. It stops following any frame.
    fn move_lock(&mut self, body: Id, point: u32, target: DVec2) -> Result<()>;

    /// Frees one point of a body, or with `None` all of them, and gives them their mass back.
    fn unlock(&mut self, body: Id, point: Option<u32>) -> Result<()>;

    /// Moves the origin of the entity's `Frame`, or else the pivot of its `Ground` or the origin of its
    /// `Obstacle`, to `at` in the enclosing frame, turned to `degrees`. It then stays there, whatever
    /// its course was.
    fn move_to(&mut self, entity: Id, at: DVec2, degrees: f64) -> Result<()>;

    /// Jumps a body, an obstacle, a ground or a group `to` a place, and turns it about that by so many degrees. It hits nothing on
    /// the way, and keeps its speed. The place is that of a centre of mass if it has one, or else of its origin.
    fn teleport(&mut self, entity: Id, to: impl Into<DVec2>, turn: f64) -> Result<()>;

    /// Sets off a blast. Returns the bodies that it has pushed, by id, each with its impulse in N·s.
    fn blast(&mut self, blast: &Blast) -> Result<Vec<(Id, DVec2)>>;

    /// Makes a body `factor` times as large about its centre of mass, at the same density.
    fn scale(&mut self, body: Id, factor: f64) -> Result<()>;

    /// Gives a body this mass in kg, spread as before.
    fn set_mass(&mut self, body: Id, mass: f64) -> Result<()>;

    /// Gives a body, an obstacle or a ground a material. A body's mass follows the density.
    fn set_material(&mut self, entity: Id, material: &Material) -> Result<()>;

    /// Puts a collider, an obstacle or a ground on these `layers`, to collide with those of `mask`, or else with all.
    fn set_layers(&mut self, entity: Id, layers: &[u32], mask: Option<&[u32]>) -> Result<()>;

    /// Gives a body a gravity of its own, in m/s². It is kept as the difference from the world's.
    fn set_gravity(&mut self, body: Id, gravity: impl Into<DVec2>) -> Result<()>;
}

fn edit_locks(
    world: &mut World,
    body: Id,
    point: Option<u32>,
    edit: impl FnOnce(&mut Locks, &Points),
) -> Result<()> {
    let missing = || world.lacks(body, "Body");
    let index = |points: hecs::Ref<Points>| point.map_or(Ok(()), |point| points.check_index(point));
    world.get::<Points>(body).ok_or_else(missing).and_then(index)?;
    let mut locks = world.get_mut::<Locks>(body).map(std::mem::take).unwrap_or_default();
    if let Some(points) = world.get_mut::<Points>(body) {
        edit(&mut locks, points);
        locks.pin(points);
    }
    world.insert(body, (locks,));
    Ok(())
}

impl Edit for World {
    fn lock(&mut self, body: Id, point: u32) -> Result<()> {
        edit_locks(self, body, Some(point), |locks, points| {
            if locks.hard.iter().all(|anchor| anchor.point != point) {
                locks.hard.push(Anchor::at(point, points.positions()[point as usize]));
            }
        })
    }

    fn move_lock(&mut self, body: Id, point: u32, target: DVec2) -> Result<()> {
        check::field("target", &target, |_| Ok(()))?;
        let anchors = self.get_mut::<Locks>(body).into_iter().flat_map(Locks::all_mut);
        let mut found = false;
        for anchor in anchors.filter(|anchor| anchor.point == point) {
            (anchor.goal, anchor.frame, found) = (Some(target), None, true);
        }
        if found { Ok(()) } else { Err(self.lacks(body, &format!("lock on point {point}"))) }
    }

    fn unlock(&mut self, body: Id, point: Option<u32>) -> Result<()> {
        edit_locks(self, body, point, |locks, _| {
            for anchors in [&mut locks.hard, &mut locks.soft] {
                anchors.retain(|anchor| point.is_some_and(|point| anchor.point != point));
            }
        })
    }

    fn move_to(&mut self, entity: Id, at: DVec2, degrees: f64) -> Result<()> {
        check::field("placement", &(at, degrees), |_| Ok(()))?;
        let (now, frame) = (self.time(), 1.0 / self.timing().rate);
        if let Some(motion) = self.get_mut::<Motion>(entity) {
            motion.glide(at, degrees, now, frame);
            let obstacles =
                self.members(entity).into_iter().filter(|id| self.get::<Kinematic>(*id).is_some());
            Vec::from_iter(obstacles).into_iter().for_each(|obstacle| self.wake(obstacle));
        } else if let Some(ground) = self.get_mut::<HalfPlane>(entity) {
            ground.motion.glide(at, degrees, now, frame);
        } else if let Some(obstacle) = self.get_mut::<Kinematic>(entity) {
            obstacle.motion.glide(at, degrees, now, frame);
        } else {
            return Err(self.lacks(entity, "Frame, Ground or Obstacle"));
        }
        Ok(())
    }

    fn teleport(&mut self, entity: Id, to: impl Into<DVec2>, turn: f64) -> Result<()> {
        teleport::teleport(self, entity, to.into(), turn)
    }

    fn blast(&mut self, blast: &Blast) -> Result<Vec<(Id, DVec2)>> {
        blast.go_off(self)
    }

    fn scale(&mut self, body: Id, factor: f64) -> Result<()> {
        properties::scale(self, body, factor)
    }

    fn set_mass(&mut self, body: Id, mass: f64) -> Result<()> {
        properties::set_mass(self, body, mass)
    }

    fn set_material(&mut self, entity: Id, material: &Material) -> Result<()> {
        properties::set_material(self, entity, material)
    }

    fn set_layers(&mut self, entity: Id, layers: &[u32], mask: Option<&[u32]>) -> Result<()> {
        properties::set_layers(self, entity, layers, mask)
    }

    fn set_gravity(&mut self, body: Id, gravity: impl Into<DVec2>) -> Result<()> {
        properties::set_gravity(self, body, gravity.into())
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add_action::<Kick>()
        .add_action::<Unlock>()
        .add_action::<Teleport>()
        .add_action::<Scale>()
        .add_action::<Blast>();
}
