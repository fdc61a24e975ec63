//! What the mouse and the keys do, where no panel has taken them.

use macroquad::{
    input::{KeyCode, MouseButton},
    miniquad::KeyMods,
};
use pbd2d::{Stride, glam::DVec2};

use super::{
    IS_IN_BROWSER, Viewer,
    gui::Gui,
    input::Event,
    keys,
    menu::Menu,
    session::{Answer, Intent, Question},
    tools::Tool,
    workshop::CLICK_SLACK,
};

/// How much closer one notch of the wheel, or one key, brings the view.
const ZOOM_STEP: f64 = 1.15;
/// How far an arrow key moves the view, in pixels.
const PAN_STEP: f64 = 40.0;

/// The mouse on the stage.
#[derive(Default)]
pub struct Gesture {
    /// In pixels of the window.
    pub cursor: DVec2,
    /// Which of two stages it works on. A drag keeps to the one where it began.
    pub side: usize,
    pub is_shifted: bool,
    /// Saving, elsewhere or not, waits for the panels to take up what is being typed.
    pub wants_saving: Option<bool>,
    is_using_tool: bool,
    panning: bool,
    /// Where the right button went down, until the cursor leaves there.
    click: Option<DVec2>,
}

impl Viewer {
    pub(super) fn handle(&mut self, event: Event, gui: &mut Gui) {
        let (view, cursor, is_typing) = (self.view(), self.gesture.cursor, self.panels.is_typing());
        let is_asking = self.session.question.is_some();
        let is_on_stage = self.panels.is_on_stage(cursor) && !is_asking;
        gui.feed(event, is_asking);
        match event {
            Event::Key(KeyCode::LeftShift | KeyCode::RightShift, _) => {
                self.gesture.is_shifted = true
            }
            Event::KeyUp(KeyCode::LeftShift | KeyCode::RightShift) | Event::Blur => {
                self.gesture.is_shifted = false
            }
            _ => {}
        }
        match event {
            Event::Key(KeyCode::Escape, _) if is_asking => self.session.answer(Answer::Cancel),
            Event::Key(..) if is_asking => {}
            Event::Key(KeyCode::S, held) if held.ctrl => {
                if is_typing {
                    gui.feed(Event::Key(KeyCode::Enter, KeyMods::default()), false);
                }
                self.gesture.wants_saving = Some(held.shift);
            }
            Event::Key(..) if is_typing => {}
            Event::Key(KeyCode::Escape, _) if self.dismiss() => {}
            Event::Key(key, held) if held.ctrl && self.command(key, held.shift) => {}
            Event::Key(key, _) if !self.workshop.tool().builds() && self.offer_key(key) => {}
            Event::Key(key, _) => self.press_key(key),
            Event::KeyUp(key) => {
                self.session.players().for_each(|it| keys::release(it.simulation().world(), key))
            }
            Event::Blur => {
                self.session.players().for_each(|it| keys::release_all(it.simulation().world()))
            }
            Event::Move(to) => {
                // A click that may still open the menu does not pan, but a drag counts from its start.
                let slipped = self.gesture.click.take_if(|from| from.distance(to) > CLICK_SLACK);
                if self.gesture.panning && self.gesture.click.is_none() {
                    self.session.chosen_view = Some(view.panned(to - slipped.unwrap_or(cursor)));
                }
                self.gesture.cursor = to;
                if !self.gesture.is_using_tool {
                    self.gesture.side = usize::from(to.x > self.stages()[0].max.x.into());
                }
            }
            Event::Press(button) if is_on_stage => {
                // A click that closes something, or ends typing, does nothing else.
                let has_closed = self.panels.dismiss() || is_typing;
                if button != MouseButton::Left {
                    self.gesture.panning = true;
                    self.gesture.click = (button == MouseButton::Right).then_some(cursor);
                } else if !has_closed {
                    self.gesture.is_using_tool = true;
                    self.workshop.press(self.cursor(), &mut self.session);
                }
            }
            Event::Release(MouseButton::Left) => {
                self.workshop.release(self.cursor(), &mut self.session);
                self.gesture.is_using_tool = false;
            }
            Event::Release(_) => {
                self.gesture.panning = false;
                if self.gesture.click.take().is_some() && self.session.player.failure.is_none() {
                    self.panels.menu = Menu::at(self.session.world(), self.cursor().place)
                        .map(|menu| (menu, cursor));
                }
            }
            Event::Wheel(notches) if self.session.player.hand.may_hold() => {
                self.session.players_mut().for_each(|player| player.hand.turn(notches));
            }
            Event::Wheel(notches) if is_on_stage => {
                self.session.chosen_view = Some(view.zoomed(ZOOM_STEP.powf(notches), self.pixel()));
            }
            Event::Press(_) | Event::Wheel(_) | Event::Text(_) => {}
        }
        // The place under the cursor also changes when the view does.
        self.workshop.drag(self.cursor(), &mut self.session);
    }

    /// Ends the first there is of a menu, a stroke, the selection and a building tool. Returns whether there was any.
    fn dismiss(&mut self) -> bool {
        let Self { session, workshop, panels, .. } = self;
        if panels.dismiss() || workshop.cancel(session) {
        } else if !workshop.selection().is_empty() {
            workshop.select(Vec::new());
        } else if workshop.tool().builds() {
            workshop.take(Tool::Grab, session);
        } else {
            return false;
        }
        true
    }

    /// Returns whether the scene has bound the key.
    fn offer_key(&self, key: KeyCode) -> bool {
        self.session
            .players()
            .filter(|player| keys::press(player.simulation().world(), key))
            .count()
            > 0
    }

    /// Returns whether the key means anything with Ctrl.
    fn command(&mut self, key: KeyCode, is_shifted: bool) -> bool {
        let cursor = self.cursor();
        let Self { session, workshop, .. } = self;
        match key {
            KeyCode::N => session.request(Intent::New),
            KeyCode::O => session.ask(Some(Question::WhatToOpen)),
            KeyCode::Z => session.travel(!is_shifted),
            KeyCode::Y => session.travel(false),
            KeyCode::A => workshop.select_all(session),
            KeyCode::C => workshop.copy(session),
            KeyCode::X => {
                workshop.copy(session);
                workshop.delete(session);
            }
            KeyCode::V => workshop.paste(cursor, session),
            KeyCode::D => workshop.duplicate(cursor, session),
            _ => return false,
        }
        true
    }

    fn press_key(&mut self, key: KeyCode) {
        let view = self.view();
        let Self { session, workshop, panels, .. } = self;
        let pan = |x: f64, y: f64| Some(view.panned(DVec2::new(x, y) * PAN_STEP));
        let zoom = |factor| Some(view.zoomed(factor, view.size / 2.0));
        match key {
            KeyCode::Escape | KeyCode::Q if !IS_IN_BROWSER => session.request(Intent::Quit),
            KeyCode::Space => session.paused = !session.paused,
            KeyCode::S | KeyCode::Period => session.step(Stride::Frame),
            KeyCode::U => session.step(Stride::Substep),
            KeyCode::Y => session.step(Stride::System),
            KeyCode::Comma => session.rewind(session.world().frame().saturating_sub(1)),
            KeyCode::LeftBracket | KeyCode::RightBracket => {
                session.shift_speed(key == KeyCode::LeftBracket)
            }
            KeyCode::R => session.restart(),
            KeyCode::N | KeyCode::PageDown => session.browse(1),
            KeyCode::P | KeyCode::PageUp => session.browse(-1),
            KeyCode::F | KeyCode::Home => session.chosen_view = None,
            KeyCode::Left => session.chosen_view = pan(1.0, 0.0),
            KeyCode::Right => session.chosen_view = pan(-1.0, 0.0),
            KeyCode::Up => session.chosen_view = pan(0.0, 1.0),
            KeyCode::Down => session.chosen_view = pan(0.0, -1.0),
            KeyCode::Equal | KeyCode::KpAdd => session.chosen_view = zoom(ZOOM_STEP),
            KeyCode::Minus | KeyCode::KpSubtract => session.chosen_view = zoom(1.0 / ZOOM_STEP),
            KeyCode::Delete | KeyCode::Backspace => workshop.delete(session),
            KeyCode::Enter | KeyCode::KpEnter => workshop.close_polygon(session),
            KeyCode::M => session.toggle_profiler(),
            KeyCode::X => session.toggle_rival(),
            KeyCode::G => session.toggle_gif(&view),
            KeyCode::C | KeyCode::F12 => self.wants_screenshot = true,
            KeyCode::H | KeyCode::F1 => panels.shows_help = !panels.shows_help,
            KeyCode::Tab => panels.is_hidden = !panels.is_hidden,
            key => Tool::with_key(key).into_iter().for_each(|tool| workshop.take(tool, session)),
        }
    }
}
