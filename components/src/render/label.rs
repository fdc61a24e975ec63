//! Words in a scene.

use glam::DVec2;
use pbd2d_core::{Build, Color, Component, Id, Result, World, check, params};

use crate::body::{Points, frame_pose};

const MOST_CHARACTERS: usize = 200;

params! {
    /// A line of text, which pictures and the viewer show upright. It goes with its entity's body or frame.
    pub struct Label {
        /// What it says, in up to 200 characters.
        text: String => |text: &String| {
            let count = text.chars().count();
            check::require(count <= MOST_CHARACTERS, format_args!("the limit is {MOST_CHARACTERS} characters"), &count)
        },
        /// Where its middle is, in metres: from the centre of a body, or else in the entity's frame.
        at: DVec2 = (0.0, 0.0),
        /// The height of its line, in metres.
        size: f64 = 0.2 => check::positive,
        /// Left out, one that stands out from the background.
        color: Option<Color> = None,
        /// The time from which it is shown, in seconds.
        from: f64 = 0.0 => check::non_negative,
        /// The time at which it goes. Left out, never.
        until: Option<f64> = None => check::optional(check::non_negative),
    }
}

impl Component for Label {
    fn build(&self, entity: &mut Build<'_>) -> Result<()> {
        entity.insert(self.clone());
        Ok(())
    }
}

inherited_state!(Label as "pbd2d.Label");

impl Label {
    /// Where its middle is now as a component of the entity `id`, unless it is not shown.
    pub fn place(&self, world: &World, id: Id) -> Option<DVec2> {
        let is_shown = (self.from..self.until.unwrap_or(f64::INFINITY)).contains(&world.time());
        is_shown.then(|| match world.get::<Points>(id) {
            Some(points) => points.center() + self.at,
            None => frame_pose(world, id, world.time()).apply(self.at),
        })
    }
}
