//! What a user's rules make of a manifold.

use pbd2d_components::rigid::RigidPair;
use pbd2d_core::World;

use super::report::describe;
use crate::contacts::Ruling;

/// Shows the rules a pair that has just been found, and returns the adhesion of each point that they keep, in N.
///
/// Its points share one normal and one surface, which are those that the last of them is left with.
pub fn review(world: &World, ruling: &mut Ruling, pair: &mut RigidPair) -> [f64; 2] {
    let (mut adhesion, found) = ([0.0; 2], pair.clone());
    pair.count = 0;
    if found.count > 0 && ruling.allows(world, pair.bodies) {
        if pair.is_sensor {
            pair.count = found.count;
            return adhesion;
        }
        for index in 0..found.count.into() {
            let mut contact = describe(world, &found, index);
            if ruling.keeps(world, &mut contact) {
                let kept = usize::from(pair.count);
                pair.points.swap(kept, index);
                (pair.points[kept].separation, adhesion[kept], pair.normal) =
                    (contact.separation, contact.adhesion, contact.normal);
                (pair.grip.friction, pair.grip.restitution) =
                    (contact.friction, contact.restitution);
                (pair.grip.surface_velocity, pair.count) =
                    (contact.surface_velocity, pair.count + 1);
            }
        }
    }
    pair.points[pair.count.into()..].iter_mut().for_each(|point| point.load = 0.0);
    adhesion
}
