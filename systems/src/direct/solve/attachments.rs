//! What soft locks, connectors, goals and the pointer have left on the members.

use glam::DVec2;
use pbd2d_components::direct::ContactLoad;
use pbd2d_components::joints::{Attachment, Delegated};
use pbd2d_core::{Id, World};

use super::span::Member;
use crate::direct::implicit::{Coupling, Law, conjugate};

/// A coupling whose force is to be told to a member: its place among the couplings, the member, and what it answers.
pub(super) struct Question {
    coupling: usize,
    body: Id,
    key: (Id, [u32; 2]),
    axis: DVec2,
}

pub(super) fn collect(
    world: &World,
    members: &[Member],
    couplings: &mut Vec<Coupling>,
    questions: &mut Vec<Question>,
) {
    couplings.clear();
    questions.clear();
    for (id, body) in members
        .iter()
        .filter_map(|member| Some((member.id, world.ecs().get::<&Delegated>(member.entity?).ok()?)))
    {
        for &(point, attachment) in &body.attachments {
            let coupling = |weight, other, aim, law| Coupling {
                terms: [Some((id, point, weight)), other, None, None],
                aims: [aim; 2],
                law,
                load: ContactLoad::default(),
            };
            match attachment {
                Attachment::Spring { target, compliance } => {
                    couplings.push(coupling(DVec2::X, None, target, Law::Spring { compliance }))
                }
                Attachment::Pull { target, most } => {
                    couplings.push(coupling(DVec2::X, None, target, Law::Pull { most }))
                }
                Attachment::Link { body, point, compliance } if world.entity(body).is_some() => {
                    couplings.push(coupling(
                        DVec2::X,
                        Some((body, point, DVec2::NEG_X)),
                        DVec2::ZERO,
                        Law::Spring { compliance },
                    ));
                }
                Attachment::Bound { axis, within: [min, max], most, key } => {
                    let sides = if min == max {
                        [Some((min, [-most, most])), None]
                    } else {
                        [Some((min, [0.0, most])), Some((max, [-most, 0.0]))]
                    };
                    for (aim, forces) in
                        sides.into_iter().flatten().filter(|side| side.0.is_finite())
                    {
                        questions.push(Question { coupling: couplings.len(), body: id, key, axis });
                        couplings.push(coupling(
                            conjugate(axis),
                            None,
                            DVec2::X * aim,
                            Law::Line { compliance: 0.0, forces },
                        ));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Tells the members the forces of their bounds.
pub(super) fn answer(world: &World, couplings: &[Coupling], questions: &[Question]) {
    for same in questions.chunk_by(|a, b| a.body == b.body) {
        if let Some(mut body) = world
            .entity(same[0].body)
            .and_then(|entity| world.ecs().get::<&mut Delegated>(entity).ok())
        {
            body.answers.clear();
            body.answers.extend(
                same.iter().map(|own| (own.key, own.axis * couplings[own.coupling].load.push)),
            );
        }
    }
}
