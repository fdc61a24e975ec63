//! The mouse and the keys, as events in the order in which they happened.
//!
//! macroquad's own queries tell only how a frame ended. They lose a quick click's place, and all but
//! one of the wheel's notches.

use std::collections::VecDeque;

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
} else if super::IS_IN_BROWSER {
    100.0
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
    Key(KeyCode, KeyMods),
    Text(char),
    KeyUp(KeyCode),
    /// The window has lost the focus.
    Blur,
}

pub struct Input {
    subscriber: usize,
    events: VecDeque<Event>,
    /// A menu or a question may just have opened, which takes a drawing to find its size.
    is_waiting: bool,
}

impl Input {
    pub fn subscribe() -> Self {
        Self {
            subscriber: utils::register_input_subscriber(),
            events: VecDeque::new(),
            is_waiting: false,
        }
    }

    /// The events that are due. They end with the first press or release of a button, since egui
    /// knows only one place of the cursor in each drawing, or with a key that may move the focus.
    pub fn take(&mut self) -> Vec<Event> {
        utils::repeat_all_miniquad_input(self, self.subscriber);
        if std::mem::take(&mut self.is_waiting) {
            return Vec::new();
        }
        let is_command = |event: &Event| {
            use KeyCode::{Enter, Escape, KpEnter, Tab};
            matches!(event, Event::Key(key, held) if held.ctrl || [Enter, KpEnter, Escape, Tab].contains(key))
        };
        let is_last = |event: &Event| {
            matches!(event, Event::Press(_) | Event::Release(_)) || is_command(event)
        };
        let is_key = |event: &Event| matches!(event, Event::Key(..));
        let end = match self.events.iter().position(is_last) {
            // The way to a release comes first and alone, or a quick drag would never be seen held.
            Some(at @ 1..) if matches!(self.events[at], Event::Release(_)) => at,
            // So do keys before a press, as they may bring up what it is meant for.
            Some(at) if self.events.range(..at).any(is_key) && !is_key(&self.events[at]) => {
                self.is_waiting = true;
                at
            }
            Some(at) => at + 1,
            None => self.events.len(),
        };
        let due: Vec<_> = self.events.drain(..end).collect();
        self.is_waiting |=
            due.last().is_some_and(|last| matches!(last, Event::Release(_)) || is_command(last));
        due
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push_back(Event::Move(DVec2::new(x.into(), y.into()) / f64::from(dpi_scale())));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.events.push_back(Event::Press(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.events.push_back(Event::Release(button));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        if y != 0.0 {
            self.events.push_back(Event::Wheel(f64::from(y) / NOTCH));
        }
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, repeat: bool) {
        // Held down, these would flicker or pile up loads.
        let acts_once = {
            use KeyCode::{C, F1, F12, G, H, M, R, Space, Tab, X};
            [Space, Tab, R, M, G, C, F12, H, F1, X].contains(&key)
        };
        // On a Mac, the command key does what Ctrl does elsewhere.
        let is_command = modifiers.logo && cfg!(target_os = "macos");
        let is_for_the_desktop = modifiers.alt || modifiers.logo && !is_command;
        let modifiers = KeyMods { ctrl: modifiers.ctrl || is_command, ..modifiers };
        if !(is_for_the_desktop || repeat && acts_once) {
            self.events.push_back(Event::Key(key, modifiers));
        }
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _: bool) {
        // Some systems report keys such as the arrows as characters for private use.
        let is_private = ('\u{e000}'..='\u{f8ff}').contains(&character);
        if !(character.is_control()
            || is_private
            || modifiers.logo
            || modifiers.ctrl && !modifiers.alt)
        {
            self.events.push_back(Event::Text(character));
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.events.push_back(Event::KeyUp(key));
    }

    fn window_minimized_event(&mut self) {
        self.events.push_back(Event::Blur);
    }
}
