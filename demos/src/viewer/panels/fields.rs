//! The rows of a form, as widgets. A value that is refused stays in its field, with the reason below it.

use egui::{
    Align2, Color32, CursorIcon, Id, Key, Label, Rect, RichText, Sense, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};
use pbd2d::{Error, Result};

use super::style::{self, ACCENT, DEEP, NORMAL, SMALL, WARNING, faint, tame, tone};
use crate::{
    editor::{Form, Input, Row, Slot, Text, number},
    viewer::session::{Session, cause_of},
};

/// In pixels.
const ROW: f32 = 22.0;
const LABEL_WIDTH: std::ops::RangeInclusive<f32> = 92.0..=170.0;
const BUTTON_WIDTH: f32 = 16.0;
/// A form with more rows keeps those that have their defaults folded away.
const FEW_ROWS: usize = 5;

/// A value that the user wants in a slot. `None` is the default.
pub struct Filling<'a> {
    pub slot: &'a Slot,
    pub value: Option<&'a str>,
    pub label: &'a str,
    /// The same throughout a drag.
    pub gesture: Option<u64>,
}

impl Filling<'_> {
    pub fn edit(&self, session: &mut Session) -> Result<()> {
        session
            .edit(self.label, self.gesture, |draft, _| self.slot.fill(&mut draft.text, self.value))
    }
}

pub struct Refusal {
    field: Id,
    typed: Option<String>,
    cause: String,
}

#[derive(Default)]
pub struct Fields {
    pub refusal: Option<Refusal>,
    /// Counts the drags of numbers.
    drags: u64,
    /// The value at which the present one began, and how far it has gone in pixels.
    drag: (f64, f64),
}

/// What the user has done in a row: to which field, what was typed, and what that may mean.
struct Wish(Slot, Option<String>, Vec<Option<String>>);

impl Fields {
    /// The title of a form. Returns whether the user wants it removed.
    pub fn heading(ui: &mut Ui, form: &Form) -> bool {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        style::write(ui, rect, 0.0, &tame(&form.title), NORMAL, ACCENT);
        response.on_hover_text(&form.summary);
        let end = rect.with_min_x(rect.max.x - BUTTON_WIDTH);
        form.is_removable
            && cross(
                ui,
                end,
                Id::new((&form.path, "remove")),
                &format!("Remove {}", tame(&form.title)),
            )
    }

    /// Shows the rows of a form, or the usual ones if it `folds`, and hands what is typed to `fill`.
    pub fn rows(
        &mut self,
        ui: &mut Ui,
        form: &Form,
        folds: bool,
        mut fill: impl FnMut(Filling<'_>) -> Result<()>,
    ) {
        let unfolding = Id::new((&form.path, "unfolded"));
        let is_unfolded = ui.data(|data| data.get_temp(unfolding)).unwrap_or(false);
        let is_usual =
            |row: &Row| !folds || form.rows.len() <= FEW_ROWS || row.is_given || row.is_nested;
        for row in form.rows.iter().filter(|row| is_unfolded || is_usual(row)) {
            let (wish, gesture) = self.row(ui, row);
            if let Some(Wish(slot, typed, readings)) = wish {
                let label = &format!("changing {} of {}", row.name, form.title);
                let mut errors = Vec::new();
                let mut is_taken = |value: &Option<String>| {
                    let filling = Filling { slot: &slot, value: value.as_deref(), label, gesture };
                    fill(filling).map_err(|error| errors.push(error)).is_ok()
                };
                let is_refused = !readings.iter().any(&mut is_taken);
                self.refuse(Id::new(slot.path()), typed, errors.first().filter(|_| is_refused));
                // Beside its field, it need not say which that is.
                if let Some(Refusal { cause, .. }) = &mut self.refusal
                    && let Some((_, rest)) = cause
                        .split_once(": ")
                        .filter(|(subject, _)| subject.contains(&format!(".{}", row.name)))
                {
                    *cause = rest.to_owned();
                }
            }
            [row.slot.clone(), row.slot.half(0), row.slot.half(1)]
                .iter()
                .for_each(|it| self.explain(ui, Id::new(it.path())));
        }
        let folded =
            Vec::from_iter(form.rows.iter().filter(|row| !is_usual(row)).map(|row| row.name));
        if !folded.is_empty() {
            let text = if is_unfolded {
                "Fewer".to_owned()
            } else {
                format!("More: {}", folded.join(", "))
            };
            let more = Label::new(faint(text)).truncate().sense(Sense::CLICK);
            if ui.add(more).on_hover_cursor(CursorIcon::PointingHand).clicked() {
                ui.data_mut(|data| data.insert_temp(unfolding, !is_unfolded));
            }
        }
    }

    /// Notes why what was typed in a field has not been taken, or that it has.
    pub fn refuse(&mut self, field: Id, typed: Option<String>, error: Option<&Error>) {
        self.refusal = error.map(|error| Refusal { field, typed, cause: cause_of(error) });
    }

    /// Gives the reason, if it is this field that has been refused.
    pub fn explain(&self, ui: &mut Ui, field: Id) {
        if let Some(refusal) = self.refusal.as_ref().filter(|refusal| refusal.field == field) {
            ui.add(Label::new(RichText::new(tame(&refusal.cause)).small().color(WARNING)).wrap());
        }
    }

    fn row(&mut self, ui: &mut Ui, row: &Row) -> (Option<Wish>, Option<u64>) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let (id, slot) = (Id::new(row.slot.path()), &row.slot);
        let given = |value: String| Some(Wish(slot.clone(), None, vec![Some(value)]));
        let words = row.name.replace('_', " ");
        let wanted = ui.painter().layout_no_wrap(words.clone(), NORMAL, DEEP).size().x + 6.0;
        let (name, rest) = rect.split_left_right_at_x(
            rect.min.x + wanted.clamp(*LABEL_WIDTH.start(), *LABEL_WIDTH.end()),
        );
        let (mut room, end) = rest.split_left_right_at_x(rest.max.x - BUTTON_WIDTH);
        let (mut wish, mut gesture) = (None, None);

        let indent = if row.is_nested { 10.0 } else { 0.0 };
        let color = tone(if row.is_given { 0.95 } else { 0.62 });
        style::write_fitted(ui, name.with_min_x(name.min.x + indent), &words, NORMAL, color);
        let label = ui.interact(name, id.with("label"), Sense::DRAG);
        let advice = if matches!(row.input, Input::Number(_)) {
            "\nDrag the name to change the number."
        } else {
            ""
        };
        if let Input::Number(value) = &row.input {
            if label.drag_started() {
                (self.drags, self.drag) = (self.drags + 1, (value.parse().unwrap_or(0.0), 0.0));
            }
            if label.drag_delta().x != 0.0 {
                self.drag.1 += f64::from(label.drag_delta().x);
                (wish, gesture) = (given(dragged(row, self.drag)), Some(self.drags));
            }
        }
        label.on_hover_text(format!("{}: {}{advice}", row.name, row.doc));
        if row.is_resettable && cross(ui, end, id.with("reset"), "Go back to the default") {
            wish = Some(Wish(slot.clone(), None, vec![None]));
        }
        if !row.unit.is_empty() {
            let unit = ui.painter().text(
                room.right_center(),
                Align2::RIGHT_CENTER,
                &row.unit,
                SMALL,
                tone(0.62),
            );
            room.max.x = (unit.min.x - 4.0).min(room.max.x - 28.0);
        }
        if !row.choices.is_empty() {
            room.max.x -= ROW;
            let button =
                Rect::from_min_size(room.right_top() + vec2(2.0, 0.0), vec2(ROW - 2.0, ROW));
            wish = choose(ui, button, id, &row.choices).and_then(given).or(wish);
        }
        let mut field = |ui: &mut Ui, room, slot: Slot, input: &Input, text: &str| {
            let typed = self.text(
                ui,
                room,
                Id::new(slot.path()),
                text,
                if row.is_required { "required" } else { "default" },
            )?;
            Some(Wish(slot, Some(typed.clone()), input.readings(&typed)))
        };
        let typed = match &row.input {
            Input::Flag(is_on) => {
                style::switch(ui, room, -4.0, *is_on);
                ui.interact(room, id, Sense::click())
                    .clicked()
                    .then(|| (!is_on).to_string())
                    .and_then(given)
            }
            Input::Pair(halves) => {
                let rooms: [Rect; 2] = room.split_left_right_at_fraction(0.5).into();
                let each = [0, 1].map(|half| {
                    let room = rooms[half].with_max_x(rooms[half].max.x - 2.0 * (1 - half) as f32);
                    field(ui, room, slot.half(half), &row.input, &halves[half])
                });
                each.into_iter().flatten().next()
            }
            Input::Summary(text) => {
                style::write_fitted(
                    ui,
                    room.shrink2(vec2(4.0, 0.0)),
                    &tame(text),
                    NORMAL,
                    tone(0.92),
                );
                None
            }
            Input::Number(text) | Input::Words(text) | Input::Ron(text) => {
                field(ui, room, slot.clone(), &row.input, text)
            }
        };
        (typed.or(wish), gesture)
    }

    /// Shows `value` in a field, and returns another once the user has finished typing it.
    pub fn text(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        id: Id,
        value: &str,
        hint: &str,
    ) -> Option<String> {
        let refused = self
            .refusal
            .as_ref()
            .filter(|refusal| refusal.field == id)
            .and_then(|it| it.typed.clone());
        let color = if refused.is_some() { WARNING } else { tone(0.95) };
        // It is fresh until the click that has given it the focus is over.
        let typing: Option<(String, bool)> = ui
            .data_mut(|data| data.remove_temp(id))
            .filter(|_| ui.memory(|it| it.had_focus_last_frame(id) || it.has_focus(id)));
        let (mut text, is_fresh) =
            typing.unwrap_or_else(|| (refused.unwrap_or_else(|| value.to_owned()), true));
        let edit = TextEdit::singleline(&mut text).id(id).hint_text(faint(hint)).text_color(color);
        let mut output = style::text_field(ui, room, edit);
        let (is_pressed, is_cancelled) =
            ui.input(|it| (it.pointer.any_down(), it.key_pressed(Key::Escape)));
        if output.response.has_focus() {
            if is_fresh && !is_pressed && !output.response.changed() {
                let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
                output.state.cursor.set_char_range(Some(all));
                output.state.store(ui.ctx(), id);
            }
            ui.data_mut(|data| data.insert_temp(id, (text.clone(), is_fresh && is_pressed)));
        }
        if !output.response.lost_focus() {
            return None;
        }
        self.refusal.take_if(|refusal| refusal.field == id);
        (!is_cancelled && text != value).then_some(text)
    }
}

/// The value after a drag of so many pixels. What spans powers of ten changes by a factor.
fn dragged(row: &Row, (start, pixels): (f64, f64)) -> String {
    let value = match &*row.unit {
        _ if row.is_whole => start + (pixels / 8.0).round(),
        "°" | "°/s" => start + pixels.round(),
        _ if start == 0.0 && row.name.contains("compliance") && pixels > 0.0 => {
            1e-6 * 10_f64.powf(pixels / 50.0)
        }
        _ if start == 0.0 => 0.01 * pixels.round(),
        _ => start * 10_f64.powf(pixels / if start.abs() < 0.1 { 80.0 } else { 300.0 }),
    };
    number(if row.is_whole || row.unit.starts_with('°') {
        value
    } else {
        format!("{value:.2e}").parse().unwrap_or(value)
    })
}

/// A small button that takes something away. Returns whether it was clicked.
fn cross(ui: &mut Ui, rect: Rect, id: Id, hint: &str) -> bool {
    // Tab passes it over, on its way from field to field.
    let button = ui.interact(rect, id, Sense::CLICK);
    let color = tone(if button.hovered() { 1.0 } else { 0.45 });
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, "×", NORMAL, color);
    button.on_hover_text(hint).clicked()
}

/// A button with a menu of values. Returns the one that was chosen.
fn choose(ui: &mut Ui, rect: Rect, id: Id, choices: &[String]) -> Option<String> {
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect).id_salt(id));
    let button = egui::Button::new("").min_size(rect.size());
    let menu = egui::menu::menu_custom_button(&mut ui, button, |ui| {
        let list = style::scrolling().max_height(300.0).show(ui, |ui| {
            let mut is_chosen = |choice: &&String| {
                let words = Text::parse(choice.as_str()).ok().and_then(|text| text.root().string());
                let name = words
                    .unwrap_or_else(|| choice.split('(').next().unwrap_or_default().to_owned());
                let button = match Color32::from_hex(&name) {
                    Ok(color) => egui::Button::new("").fill(color),
                    Err(_) => egui::Button::new(tame(name)).truncate(),
                };
                ui.add(button.min_size(vec2(130.0, 20.0))).clicked()
            };
            choices.iter().filter(&mut is_chosen).last().cloned()
        });
        list.inner.inspect(|_| ui.close_menu())
    });
    style::triangle(&ui, rect.center(), true);
    menu.inner.flatten()
}
