//! Keys that steer goals. Reads `Keyboard` and writes `Goals`, at the start of the frame.

use pbd2d_core::{Role, Stage, Step, System, World, params};

use super::Keyboard;

params! {
    /// Steers the goals and walkers that are bound to keys which have gone down or up.
    pub struct KeyControl {}
}

impl System for KeyControl {
    const ROLE: Role = Role::new().stages(&[Stage::FrameStart]).keeps_finite();

    fn is_idle(&self, world: &World) -> bool {
        world.resource::<Keyboard>().is_none_or(|keyboard| !keyboard.has_news())
    }

    fn run(&self, world: &mut World, _: &Step) {
        world.with_resource(|world, keyboard: &mut Keyboard| keyboard.obey(world));
    }
}
