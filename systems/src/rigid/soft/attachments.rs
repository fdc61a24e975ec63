//! What soft locks, connectors and the pointer have left on rigid bodies.

use glam::DVec2;
use pbd2d_components::body::{Points, RestMesh};
use pbd2d_components::joints::{Attachment, Delegated};
use pbd2d_core::World;

use super::rows::{Demand, Hold, Other, Rows};
use crate::rigid::bodies::Bodies;

/// Makes a row of each.
pub fn attach(
    world: &World,
    Bodies { members, nodes, live, .. }: &Bodies,
    rows: &mut Rows,
    h: f64,
) {
    // A place on a member, and where it would end the substep if it had no velocity but followed its arc.
    let hold = |index: u32, point: u32| {
        let member = &members.list[index as usize];
        let rest =
            *world.ecs().get::<&RestMesh>(member.entity).ok()?.positions().get(point as usize)?;
        let ((node, velocity), local) = (nodes.get(member.node), member.local.apply(rest));
        let arm = node.pose.turn(local);
        Some((
            Hold { member: index, node: member.node, arm },
            velocity.carry(node.pose, h).apply(local) - velocity.at(arm) * h,
        ))
    };
    for &index in live {
        let Ok(delegated) = world.ecs().get::<&Delegated>(members.list[index as usize].entity)
        else {
            continue;
        };
        let mut add = |point: u32, attachment: Attachment| {
            let (own, place) = hold(index, point)?;
            let (other, target, compliance, most): (_, DVec2, _, _) = match attachment {
                Attachment::Spring { target, compliance } => {
                    (Other::Nothing, target, compliance, f64::INFINITY)
                }
                Attachment::Pull { target, most } => (Other::Nothing, target, 0.0, most),
                Attachment::Link { body, point, compliance } => {
                    let (other, target) = match members.find_rigid(body) {
                        Some(member) => hold(member, point)
                            .filter(|other| other.0.node != own.node)
                            .map(|(hold, place)| (Other::Rigid(hold), place))?,
                        None => (
                            Other::Edge(body, [point; 2], 0.0),
                            world.get::<Points>(body)?.previous()[point as usize],
                        ),
                    };
                    (other, target, compliance, f64::INFINITY)
                }
                _ => return None,
            };
            let demand = Demand::Pin {
                wanted: (target - place) / h,
                softness: compliance / (h * h),
                most: most * h,
            };
            let is_handed = match other {
                Other::Edge(body, ..) => world.get::<Delegated>(body).is_some(),
                Other::Rigid(hold) => nodes.is_delegated([own.node, hold.node]),
                Other::Nothing => nodes.is_delegated([own.node; 2]),
            };
            if is_handed {
                rows.handed.push((own, other, demand, [0; 2]))
            } else {
                rows.add(own, other, demand)
            }
            Some(())
        };
        delegated.attachments.iter().for_each(|(point, attachment)| _ = add(*point, *attachment));
    }
}
