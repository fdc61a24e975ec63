//! What a closed ring holds without touching it counts as in the ring, if either is a sensor.

use glam::DVec2;
use pbd2d_components::body::{InPlay, Places, RestMesh, positions};
use pbd2d_components::contacts::Surface;
use pbd2d_components::geometry::{extent, pick, winding};
use pbd2d_core::{Id, World};

type Collider<'a> = (&'a Id, Places<'a>, &'a RestMesh, &'a Surface);

/// Calls `visit` with each such pair, the lower id first, and a place of what is held.
pub(super) fn for_each(world: &World, mut visit: impl FnMut([Id; 2], DVec2)) {
    let colliders = || world.ecs().query::<Collider>().with::<InPlay>();
    if !world.ecs().query::<&Surface>().with::<InPlay>().iter().any(Surface::is_sensor) {
        return;
    }
    for (&own, places, mesh, surface) in &mut colliders() {
        let (is_body, places) = (places.left().is_some(), positions(places));
        for ring in mesh.rings() {
            let (min, max) = extent(ring.iter().map(|point| places[*point as usize]));
            for (&other, others, _, other_surface) in &mut colliders() {
                let place = positions(others)[0];
                if (surface.is_sensor() || other_surface.is_sensor())
                    && (place.cmpge(min) & place.cmple(max)).all()
                    && own != other
                    && (is_body || others.left().is_some())
                    && surface.filter.meets(other_surface.filter)
                    && winding(ring.array_windows().map(|ends| pick(places, *ends)), place) != 0
                {
                    visit([own.min(other), own.max(other)], place);
                }
            }
        }
    }
}
