//! Rolling resistance on soft bodies. It acts between the two as wholes: the edges that a wheel lies on turn with it.

use pbd2d_components::body::Points;
use pbd2d_components::rigid::RigidPair;
use pbd2d_core::World;

use crate::rigid::bodies::Bodies;

/// What gives under a wheel always resists its rolling. A mesh is too coarse to show that by itself.
pub const LEAST_ROLLING: f64 = 0.005;

/// Brakes by the loads of the last substep.
pub fn resist(
    world: &mut World,
    Bodies { members, nodes, .. }: &mut Bodies,
    pairs: &[RigidPair],
    h: f64,
) {
    for same in pairs.chunk_by(|a, b| a.bodies == b.bodies) {
        let most = h * same
            .iter()
            .map(|pair| pair.grip.rolling * (pair.points[0].load + pair.points[1].load))
            .sum::<f64>();
        let (Some(member), Some(soft)) = (
            members.find_rigid(same[0].bodies[0]).filter(|_| most > 0.0),
            world.entity(same[0].bodies[1]),
        ) else {
            continue;
        };
        let Ok(points) = world.ecs_mut().query_one_mut::<&mut Points>(soft) else { continue };
        let (node, velocity) = nodes.get_mut(members.list[member as usize].node);
        // Its locks take the reaction, if it has any.
        let (spin, inertia) = if points.pinned().is_empty() {
            (points.spin().to_radians(), points.inertia())
        } else {
            (0.0, f64::INFINITY)
        };
        if node.is_awake && node.inverse_inertia > 0.0 && inertia > 0.0 {
            let impulse = ((spin - velocity.angular) / (node.inverse_inertia + 1.0 / inertia))
                .clamp(-most, most);
            velocity.angular += impulse * node.inverse_inertia;
            if inertia.is_finite() {
                let (center, turn) = (points.center(), impulse * h / inertia);
                points
                    .arrays_mut()
                    .positions
                    .iter_mut()
                    .for_each(|place| *place -= (*place - center).perp() * turn);
            }
        }
    }
}
