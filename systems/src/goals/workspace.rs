//! What the systems for goals share within a frame.
//!
//! A body takes part as the rigid body that fits it best, its proxy. Each term of a goal becomes a
//! [`Row`]: a box for the subject's x, y and angle in a frame that rides on its parents. Rows are
//! solved on the proxies, which is cheap, and only the result is applied to the points.

use hecs::Entity;
use pbd2d_components::goals::{Goals, Term};
use pbd2d_core::{Id, Step, World};

use super::handover::Handover;
use super::link::Link;
use super::proxy::Proxies;
use super::row::Row;
use super::target::Task;

/// Scratch space. Nothing in it outlasts a frame but the plan, which is a function of the goals.
#[derive(Default)]
pub struct Workspace {
    revision: Option<u64>,
    /// The entities that list goals, by id.
    pub holders: Vec<(Id, Entity)>,
    pub proxies: Proxies,
    pub tasks: Vec<Task>,
    /// Each with the index of its task.
    pub rows: Vec<(usize, Row)>,
    pub links: Vec<(usize, Link)>,
    pub handover: Handover,
    /// Whether a number was gliding in the last substep, so that the handover may change.
    pub is_gliding: bool,
    /// The frame and the substep that the tasks are for, and how long that is.
    pub prepared: Option<(u64, u32, f64)>,
}

impl Workspace {
    /// Lists the goals and what they are attached to, if that may have changed.
    pub fn plan(&mut self, world: &World) {
        if self.revision.replace(world.revision()) == Some(world.revision()) {
            return;
        }
        let mut holders = world.ecs().query::<(&Id, Entity, &Goals)>();
        self.holders.clear();
        self.holders.extend(holders.iter().map(|(id, entity, _)| (*id, entity)));
        self.holders.sort_unstable();
        let terms = holders.iter().flat_map(|(.., goals)| goals.terms());
        self.proxies.refresh(world, terms.flat_map(Term::carriers));
    }

    /// Whether the tasks are those of this substep.
    pub fn is_ready(&self, step: &Step) -> bool {
        self.prepared == Some((step.frame(), step.substep(), step.dt()))
    }
}
