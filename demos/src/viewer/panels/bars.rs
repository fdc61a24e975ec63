//! The bars at the top and the bottom: the file and its edits, and the control of time.

use egui::{Align, Button, Label, Layout, RichText, Slider, Ui, vec2};
use pbd2d::Stride;

use super::style::{ACCENT, faint, tame, tone};
use crate::viewer::session::{Intent, Question, SPEEDS, Session};

/// The room for the frame's number and time, in pixels.
const CLOCK_WIDTH: f32 = 190.0;
/// A narrower bar has a menu for the file, and a row of its own for the slider.
const WIDE_BAR: f32 = 740.0;

/// `tabs` is whether to show them, if the window is too narrow to do so anyway.
pub fn heading(ui: &mut Ui, session: &mut Session, shows_help: &mut bool, tabs: Option<&mut bool>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if ui.available_width() >= WIDE_BAR {
            file_buttons(ui, session);
            ui.add_space(8.0);
        } else {
            ui.spacing_mut().button_padding.x = 4.0;
            ui.menu_button("File", |ui| file_buttons(ui, session));
        }
        for (label, keys, is_undo) in [("Undo", "Ctrl+Z", true), ("Redo", "Ctrl+Y", false)] {
            let next = session
                .document()
                .next_edit(is_undo)
                .map(|edit| format!("{label} {} ({keys})", tame(edit)));
            if ui
                .add_enabled(next.is_some(), Button::new(label))
                .on_hover_text(next.unwrap_or_default())
                .clicked()
            {
                session.travel(is_undo);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(tabs) = tabs {
                ui.toggle_value(tabs, "Tabs")
                    .on_hover_text("The inspector, the schedule and the settings");
            }
            ui.toggle_value(shows_help, "Help").on_hover_text("The keys (H)");
            let profiler = ui.selectable_label(session.player.meter.is_some(), "Profiler");
            if profiler.on_hover_text("Measure time, energy and error (M)").clicked() {
                session.toggle_profiler();
            }
            let compare = ui.selectable_label(session.rival.is_some(), "Compare");
            if compare.on_hover_text("Run two schedules or settings side by side (X)").clicked() {
                session.toggle_rival();
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| title(ui, session));
        });
    });
}

fn file_buttons(ui: &mut Ui, session: &mut Session) {
    type Command = fn(&mut Session);
    let commands: [(&str, &str, Command); 4] = [
        ("New", "Begin a scene of your own (Ctrl+N)", |session| session.request(Intent::New)),
        ("Open", "Open a file or a demo (Ctrl+O)", |session| {
            session.ask(Some(Question::WhatToOpen))
        }),
        ("Save", "Ctrl+S", |session| session.save(false)),
        ("Save as", "Ctrl+Shift+S", |session| session.save(true)),
    ];
    for (label, hint, command) in commands {
        if ui.button(label).on_hover_text(hint).clicked() {
            command(session);
            ui.close_menu();
        }
    }
}

fn title(ui: &mut Ui, session: &Session) {
    if ui.available_width() < 60.0 {
        return;
    }
    ui.add_space(10.0);
    if session.has_edits() {
        ui.label(RichText::new("•").color(ACCENT)).on_hover_text("It has edits that are not saved");
    }
    let title = Some(session.player.scene.title()).filter(|title| !title.is_empty());
    let title = RichText::new(tame(title.unwrap_or(session.label()))).size(17.0).color(tone(1.0));
    ui.add(Label::new(title).truncate());
}

pub fn transport(ui: &mut Ui, session: &mut Session) {
    let is_wide = ui.available_width() >= WIDE_BAR;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let play = Button::new(if session.paused { "Play" } else { "Pause" });
        session.paused ^= ui.add(play.min_size(vec2(52.0, 0.0))).on_hover_text("Space").clicked();
        if ui.button("Restart").on_hover_text("Go back to the start (R)").clicked() {
            session.restart();
        }
        for (label, hint, stride) in [
            ("Frame", "Step one frame (S)", Stride::Frame),
            ("Substep", "Step one substep (U)", Stride::Substep),
            ("System", "Run one system, and show what it moves (Y)", Stride::System),
        ] {
            if ui.button(label).on_hover_text(hint).clicked() {
                session.step(stride);
            }
        }
        let name = SPEEDS.iter().find(|(speed, _)| *speed == session.speed).map_or("", |it| it.1);
        let speeds = ui.menu_button(format!("Speed {name}"), |ui| {
            for (speed, name) in SPEEDS {
                if ui.selectable_value(&mut session.speed, speed, name).clicked() {
                    ui.close_menu();
                }
            }
        });
        speeds.response.on_hover_text("Slow motion, with the same steps ([ and ])");
        if is_wide {
            ui.add_space(6.0);
            timeline(ui, session);
        }
    });
    if !is_wide {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| timeline(ui, session));
    }
}

fn timeline(ui: &mut Ui, session: &mut Session) {
    let mut frame = session.world().frame();
    let (first, last) = session.player.history.span().unwrap_or_default();
    let range = first..=last.max(frame).max(first + 1);
    ui.spacing_mut().item_spacing.x = 8.0;
    ui.spacing_mut().slider_width =
        (ui.available_width() - CLOCK_WIDTH).max(ui.available_width() / 2.0);
    let slider = Slider::new(&mut frame, range).show_value(false).smart_aim(false);
    if ui.add(slider).on_hover_text("Drag to rewind").changed() {
        session.rewind(frame);
    }
    ui.add(Label::new(faint(clock(session))).truncate());
}

fn clock(session: &Session) -> String {
    let world = session.world();
    let state = match session.player.step_time {
        _ if session.player.failure.is_some() => "stopped".to_owned(),
        Some(seconds) if !session.paused => {
            let slow =
                if seconds * world.timing().rate * session.speed > 1.0 { ", slow" } else { "" };
            format!("{:.1} ms{slow}", seconds * 1e3)
        }
        _ => "paused".to_owned(),
    };
    format!("frame {}  ·  {:.1} s  ·  {state}", world.frame(), world.time())
}
