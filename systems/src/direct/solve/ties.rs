//! The holds that soft locks, connectors and the mouse have left on the members.

use glam::DVec2;
use pbd2d_components::direct::{Bars, Grip, TieKind};
use pbd2d_core::World;

use super::Member;
use crate::shared::direct::{Coupling, Law};

pub(super) fn collect(world: &mut World, members: &[Member], couplings: &mut Vec<Coupling>) {
    couplings.clear();
    for member in members {
        let Ok(bars) = world.ecs_mut().query_one_mut::<&Bars>(member.entity) else { continue };
        couplings.extend(bars.ties.iter().map(|tie| {
            let (other, aim, law) = match tie.kind {
                TieKind::Spring { target, compliance } => {
                    (None, target, Law::Spring { compliance })
                }
                TieKind::Pull { target, most } => (None, target, Law::Pull { most }),
                TieKind::Joint { body, point, compliance } => {
                    (Some((body, point, -1.0)), DVec2::ZERO, Law::Spring { compliance })
                }
            };
            let terms = [Some((member.id, tie.point, 1.0)), other, None];
            Coupling { terms, aims: [aim; 2], law, grip: Grip::default() }
        }));
    }
    couplings.retain(|tie| tie.bodies().all(|body| world.entity(body).is_some()));
}
