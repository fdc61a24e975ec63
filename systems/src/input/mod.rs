//! The pointer and the keyboard, by which a player moves things.

mod drag;
mod key_control;
mod keyboard;
mod mouse_interaction;

pub use drag::Drag;
pub use key_control::KeyControl;
pub use keyboard::{Bind, BindWalker, Keyboard, Press};
pub use mouse_interaction::MouseInteraction;

use pbd2d_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    add_systems!(registry: KeyControl, MouseInteraction);
    registry
        .add_action::<Drag>()
        .add_action::<Bind>()
        .add_action::<BindWalker>()
        .add_action::<Press>();
    registry.add_state::<Keyboard>();
}
