//! What the systems for goals share within a frame.
//!
//! A body takes part as the rigid body that fits it best, its proxy. Each term of a goal becomes a
//! [`Row`]: a box for the subject's x, y and angle in a frame that rides on its parents. Rows are
//! solved on the proxies, which is cheap, and only the result is applied to the points.

mod proxy;
mod row;
mod target;

pub use proxy::Proxies;
pub use row::Row;
pub use target::{Target, stride};

use glam::DVec3;
use hecs::Entity;
use pbd2d_components::{
    bonds::Bonds,
    goals::{Cursor, Goal, Goals, Term},
};
use pbd2d_core::{Id, Step, World};

/// A term that has work to do in this substep.
pub struct Task {
    /// The entity that lists it.
    pub holder: (Id, Entity),
    /// Its place among that entity's goals, and among the goal's terms.
    pub place: [usize; 2],
    /// How far the subject moved in the goal's frame in the last substep. Only for accelerations.
    pub stride: DVec3,
    /// Where on its path it was when the substep began.
    pub cursor: Cursor,
}

/// Scratch space. Nothing in it outlasts a frame but the plan, which is a function of the goals.
#[derive(Default)]
pub struct Bench {
    edition: Option<[u64; 2]>,
    /// The entities that list goals, by id.
    pub holders: Vec<(Id, Entity)>,
    pub proxies: Proxies,
    pub tasks: Vec<Task>,
    /// Each with the index of its task.
    pub rows: Vec<(usize, Row)>,
    /// The frame and the substep that the tasks are for, and how long that is.
    pub prepared: Option<(u64, u32, f64)>,
}

impl Bench {
    /// Lists the goals and what they are attached to, if that may have changed.
    pub fn plan(&mut self, world: &World) {
        let edition = Bonds::edition(world);
        if self.edition.replace(edition) == Some(edition) {
            return;
        }
        let mut holders = world.ecs().query::<(&Id, Entity, &Goals)>();
        self.holders.clear();
        self.holders.extend(holders.iter().map(|(id, entity, _)| (*id, entity)));
        self.holders.sort_unstable();
        let terms = holders.iter().flat_map(|(.., goals)| goals.terms());
        self.proxies.enrol(world, terms.flat_map(Term::carriers));
    }

    /// Whether the tasks are those of this substep.
    pub fn is_ready(&self, step: &Step) -> bool {
        self.prepared == Some((step.frame(), step.substep(), step.dt()))
    }
}

impl Task {
    /// Calls `work` with its goal and the index of its term.
    pub fn with_goal<R>(
        &self,
        world: &World,
        work: impl FnOnce(&mut Goal, usize) -> R,
    ) -> Option<R> {
        let mut goals = world.ecs().get::<&mut Goals>(self.holder.1).ok()?;
        let goal =
            goals.0.get_mut(self.place[0]).filter(|goal| self.place[1] < goal.terms.len())?;
        Some(work(goal, self.place[1]))
    }
}
