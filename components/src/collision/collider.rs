//! Bodies that collide.

use pbd2d_core::{Build, Component, Id, Result, State, World, check, params};
use serde::{Deserialize, Serialize};

use super::{Bounds, ExternalEdgeLeaves, NONE, PointLeaves, Tree, TriangleLeaves};
use crate::{BuildBody, Physics, tolerances};

params! {
    /// Makes the body collide with grounds and with other colliders.
    pub struct Collider {
        /// Its thickness around points and edges, in metres. Left out, 0 for solids and 0.01 otherwise.
        radius: Option<f64> = None => check::optional(check::non_negative),
        /// Whether it also collides with itself.
        self_collision: bool = false,
    }
}

impl Component for Collider {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        let is_solid = !entity.mesh()?.triangles().is_empty();
        let thin = tolerances::EDGE_RADIUS * Physics::of(entity.world()).length_scale;
        let radius = self.radius.unwrap_or(if is_solid { 0.0 } else { thin });
        entity.insert(Surface { radius, self_collision: self.self_collision, sunk: true });
        entity.insert(Bounds::default());
        Ok(())
    }
}

/// A built [`Collider`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Surface {
    radius: f64,
    self_collision: bool,
    /// Whether it may have been put inside a ground, rather than have moved there.
    #[doc(hidden)]
    pub sunk: bool,
}

impl Surface {
    /// Its thickness around points and edges, in metres.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Whether it collides with itself.
    pub fn collides_with_itself(&self) -> bool {
        self.self_collision
    }
}

impl State for Surface {
    const NAME: &'static str = "Surface";
}

/// A collider's place in the lists of [`Contacts`](super::Contacts), or [`NONE`] until it has one.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub u32);

type Trees = (Tree<PointLeaves>, Tree<ExternalEdgeLeaves>, Tree<TriangleLeaves>);

/// Gives a collider trees, or marks those it has as out of date.
pub(super) fn derive(world: &mut World, id: Id) {
    let Some(entity) = world.entity(id) else { return };
    type Derived<'a> = (
        &'a mut Slot,
        &'a mut Tree<PointLeaves>,
        &'a mut Tree<ExternalEdgeLeaves>,
        &'a mut Tree<TriangleLeaves>,
    );
    match world.ecs_mut().query_one_mut::<(Option<&Surface>, Option<Derived>)>(entity) {
        Ok((_, Some((slot, points, edges, triangles)))) => {
            slot.0 = NONE;
            points.invalidate();
            edges.invalidate();
            triangles.invalidate();
        }
        Ok((Some(_), None)) => {
            let (points, edges, triangles) = Trees::default();
            world.insert(id, (Slot(NONE), points, edges, triangles));
        }
        _ => {}
    }
}
