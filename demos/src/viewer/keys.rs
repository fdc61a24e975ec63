//! The user's keys, handed to the `Keyboard` resource if the scene has bound them.

use macroquad::input::KeyCode;
use pbd2d::{World, state::Keyboard};

/// What scenes call a key.
pub fn name(key: KeyCode) -> String {
    match key {
        KeyCode::LeftShift | KeyCode::RightShift => "Shift".to_owned(),
        KeyCode::LeftControl | KeyCode::RightControl => "Control".to_owned(),
        // The rest have macroquad's names, where the digits are `Key0` to `Key9`.
        _ => format!("{key:?}").trim_start_matches("Key").to_owned(),
    }
}

/// Returns whether the scene has taken the key, in which case it is not the viewer's.
pub fn press(world: &World, key: KeyCode) -> bool {
    let name = name(key);
    let keyboard = world.resource_mut::<Keyboard>().filter(|keyboard| keyboard.is_bound(&name));
    keyboard.map(|mut keyboard| keyboard.press(&name)).is_some()
}

pub fn release(world: &World, key: KeyCode) {
    if let Some(mut keyboard) = world.resource_mut::<Keyboard>() {
        keyboard.release(&name(key));
    }
}

/// A window that has lost the focus is not told when keys go up.
pub fn release_all(world: &World) {
    if let Some(mut keyboard) = world.resource_mut::<Keyboard>() {
        keyboard.release_all();
    }
}
