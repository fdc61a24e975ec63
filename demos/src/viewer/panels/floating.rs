//! What floats over the stage: errors, notices, the labels of two runs, the bond menu and the help.

use egui::{
    Align2, Area, Color32, Context, Frame, Grid, Id, Label, LayerId, Pos2, Rect, RichText, vec2,
};
use pbd2d::glam::DVec2;

use super::style::{self, ACCENT, ALARM, NORMAL, faint, panel, tame, tone};
use crate::viewer::{
    IS_IN_BROWSER,
    menu::{Command, Menu},
    session::Session,
    workshop::Workshop,
};

const INSET: f32 = 16.0;
const MENU_WIDTH: f32 = 280.0;
const MENU_ROW: f32 = 30.0;
const HELP: [(&str, &str); 23] = [
    ("Left drag, click", "Use the tool"),
    ("1 to 5", "Grab, lock, unlock, cut, delete"),
    ("V", "Select. Shift adds, and turns by 15°"),
    ("B, D, O", "Box, disc, polygon"),
    ("L, A, W", "Rope, balloon, water"),
    ("I, J, T, K, E", "Pin, hinge, motor, spring, weld"),
    ("Ctrl+Z, Y", "Undo, redo"),
    ("Ctrl+A, C, X, V, D", "Select all, copy, cut, paste, duplicate"),
    ("Ctrl+N, O, S", "New, open, save"),
    ("Right click", "Fasten or loosen"),
    ("Wheel", "Turn what is held, or zoom"),
    ("Right drag, arrows", "Pan"),
    ("F", "Go back to the scene's own view"),
    ("Space", "Pause and play"),
    ("[, ]", "Slower, faster"),
    ("S, U, Y", "Step one frame, one substep, one system"),
    ("Comma", "Rewind a little"),
    ("R", "Start again, reading the file anew"),
    ("N, P", "Next and previous scene"),
    ("M, X", "Profiler, two runs side by side"),
    ("C, G", "Save a screenshot, begin or end a GIF"),
    ("Tab, H", "Hide the panels, or this help"),
    if IS_IN_BROWSER {
        ("Two fingers, long tap", "Pan and zoom, right click")
    } else {
        ("Esc, Q", "Quit")
    },
];

pub fn messages(context: &Context, stage: Rect, session: &Session, workshop: &Workshop) {
    let inner = stage.shrink(INSET);
    let card = |name: &str, corner: Align2, fill, text: String| {
        let area = Area::new(Id::new(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&inner));
        area.interactable(false).fade_in(false).show(context, |ui| {
            ui.set_max_width(inner.width().max(100.0));
            panel(fill, 12, 8).corner_radius(6).show(ui, |ui| {
                ui.add(Label::new(RichText::new(text).color(Color32::WHITE)).wrap());
            });
        });
    };
    if let Some(error) = session.error() {
        let advice = match IS_IN_BROWSER {
            true => "Mend the text, or pick another scene.",
            false => "Mend the file and save it, press R to start again, or pick another scene.",
        };
        card("error", Align2::LEFT_TOP, ALARM, format!("{}\n{advice}", tame(error)));
    }
    if session.paused && workshop.is_pulling() {
        let text = "Paused, so it follows only as you step or play. Select moves it for good";
        card("notice", Align2::LEFT_BOTTOM, tone(0.0), text.to_owned());
    } else if let Some(notice) = session.notice() {
        let fill = if notice.is_refused { ALARM } else { tone(0.0) };
        card("notice", Align2::LEFT_BOTTOM, fill, tame(&notice.text));
    } else if let Some(moves) = &session.player.moves {
        card("notice", Align2::LEFT_BOTTOM, tone(0.0), moves.summary());
    }
    if session.recording.is_filming() {
        card("filming", Align2::RIGHT_TOP, tone(0.0), "Recording a GIF. G ends it".to_owned());
    }
}

/// Parts two runs, and says what sets each apart, so many pixels `below` its top.
pub fn rivals(context: &Context, stages: &[Rect], below: f32, session: &mut Session) {
    let (Some(rival), [left, right]) = (&session.rival, stages) else { return };
    context.layer_painter(LayerId::background()).vline(
        left.max.x,
        left.y_range(),
        (2.0, tone(0.0)),
    );
    let own = session.draft().tuning();
    let sides = [
        ("Kept", left, rival.tuning.differences(&own), rival.player.step_time),
        ("Edited", right, own.differences(&rival.tuning), session.player.step_time),
    ];
    let is_alike = own == rival.tuning;
    for (name, stage, differences, step_time) in sides {
        let corner = stage.right_top() + vec2(-8.0, 8.0 + below);
        let area = Area::new(Id::new(("side", name, &differences, is_alike)))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(corner);
        area.fade_in(false).show(context, |ui| {
            ui.set_max_width((stage.width() - 16.0).max(60.0));
            panel(tone(0.0), 8, 4).corner_radius(6).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.colored_label(ACCENT, name);
                    ui.label(faint(format!("{:.2} ms", step_time.unwrap_or(0.0) * 1e3)));
                    if name == "Kept" && !is_alike {
                        let swap = ui
                            .small_button("Swap")
                            .on_hover_text("Edit and save this side instead");
                        swap.clicked().then(|| session.swap_rival());
                    }
                });
                let text = if is_alike && name == "Edited" {
                    "Change its settings or its schedule".to_owned()
                } else {
                    differences.join(", ")
                };
                if !text.is_empty() {
                    ui.add(Label::new(RichText::new(tame(text)).small()).wrap());
                }
            });
        });
    }
}

/// Shows the menu at a pixel, and returns whether a command was chosen.
pub fn menu(context: &Context, menu: &Menu, at: DVec2, session: &mut Session) -> bool {
    let mut chosen = None;
    let area = Area::new(Id::new("menu")).fixed_pos(Pos2::new(at.x as f32, at.y as f32));
    area.fade_in(false).show(context, |ui| {
        Frame::menu(ui.style()).inner_margin(2).show(ui, |ui| {
            ui.set_width(MENU_WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let (_, title) = ui.allocate_space(vec2(MENU_WIDTH, MENU_ROW));
            style::write(ui, title, 10.0, &tame(&menu.name), NORMAL, ACCENT);
            for command in Command::ALL {
                let offer = menu.offer(session.player.simulation().world(), command);
                let row = style::row(ui, MENU_ROW, false);
                let color = tone(if offer.is_refused { 0.5 } else { 1.0 });
                style::write(ui, row.rect, 10.0, &format!("{command:?}"), NORMAL, color);
                style::annotate(ui, row.rect, &tame(offer.text));
                chosen = row.clicked().then_some(command).or(chosen);
            }
        });
    });
    let Some(command) = chosen else { return false };
    let verdicts = session
        .players_mut()
        .map(|player| player.change(|it| menu.choose(it.world_mut(), command)));
    Vec::from_iter(verdicts).into_iter().for_each(|verdict| session.notify(verdict));
    true
}

pub fn help(context: &Context) {
    Area::new(Id::new("help")).anchor(Align2::CENTER_CENTER, [0.0; 2]).show(context, |ui| {
        Frame::window(ui.style()).inner_margin(16).show(ui, |ui| {
            let room = context.screen_rect().size() - vec2(48.0, 48.0);
            ui.set_width(room.x.clamp(100.0, 430.0));
            style::scrolling().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
                Grid::new("keys").num_columns(2).min_row_height(18.0).spacing([20.0, 2.0]).show(
                    ui,
                    |ui| {
                        for (keys, effect) in HELP {
                            ui.colored_label(ACCENT, keys);
                            ui.add(Label::new(effect).wrap());
                            ui.end_row();
                        }
                    },
                );
            });
        });
    });
}
