//! The mouse and the keys, as events in the order in which they happened.
//!
//! macroquad's own queries tell only how a frame ended. They lose a quick click's place, and all but
//! one of the wheel's notches.

use macroquad::{
    input::{KeyCode, MouseButton, utils},
    miniquad::{EventHandler, KeyMods, window::dpi_scale},
};
use pbd2d::glam::DVec2;

/// What the system reports for one notch of the wheel.
const NOTCH: f64 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    10.0
} else {
    1.0
};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The cursor has gone to this pixel.
    Move(DVec2),
    Press(MouseButton),
    Release(MouseButton),
    /// Notches, positive away from the user.
    Wheel(f64),
    Key(KeyCode),
    KeyUp(KeyCode),
    /// The window has lost the focus.
    Blur,
}

pub struct Input {
    subscriber: usize,
    events: Vec<Event>,
}

impl Input {
    pub fn subscribe() -> Self {
        Self { subscriber: utils::register_input_subscriber(), events: Vec::new() }
    }

    /// The events since the last call.
    pub fn take(&mut self) -> Vec<Event> {
        utils::repeat_all_miniquad_input(self, self.subscriber);
        std::mem::take(&mut self.events)
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::Move(DVec2::new(x.into(), y.into()) / f64::from(dpi_scale())));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.events.push(Event::Press(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.events.push(Event::Release(button));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        if y != 0.0 {
            self.events.push(Event::Wheel(f64::from(y) / NOTCH));
        }
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, repeat: bool) {
        // Held down, these would flicker or pile up loads.
        let acts_once = [KeyCode::Space, KeyCode::Tab, KeyCode::R].contains(&key);
        let is_for_the_desktop = modifiers.alt || modifiers.logo;
        if !(is_for_the_desktop || repeat && acts_once) {
            self.events.push(Event::Key(key));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.events.push(Event::KeyUp(key));
    }

    fn window_minimized_event(&mut self) {
        self.events.push(Event::Blur);
    }
}
