//! How the panels look, in the colours of the scenes, and the small widgets that they share.

use std::{fmt::Display, sync::Arc};

use egui::{
    Align, Align2, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin,
    Pos2, Rect, Response, RichText, ScrollArea, Sense, Shape, Stroke, TextEdit, TextStyle, Ui,
    UiBuilder, Visuals,
    style::Selection,
    text::{LayoutJob, TextWrapping},
    text_edit::TextEditOutput,
    vec2,
};

use crate::{
    draw::theme::{BODIES, INK, PAPER, TYPEFACE, mix},
    terminal::plain,
};

pub const ACCENT: Color32 = convert(BODIES[3]);
pub const ALARM: Color32 = Color32::from_rgb(0xb3, 0x26, 0x1e);
/// For text.
pub const WARNING: Color32 = Color32::from_rgb(0xff, 0x9d, 0x8a);
pub const DEEP: Color32 = Color32::from_rgb(0x22, 0x24, 0x36);
pub const SMALL: FontId = FontId::proportional(12.0);
pub const NORMAL: FontId = FontId::proportional(14.0);
/// A scene's text can be megabytes long.
const MOST_CHARACTERS: usize = 600;

const fn convert(color: pbd2d::Color) -> Color32 {
    let [red, green, blue, _] = color.rgba();
    Color32::from_rgb(red, green, blue)
}

/// From the panels' ink at 0 to paper at 1.
pub fn tone(strength: f32) -> Color32 {
    convert(mix(INK, PAPER, strength))
}

/// The colour of a plot's series.
pub fn series(index: usize) -> Color32 {
    convert(BODIES[(index + 1) % BODIES.len()])
}

pub fn context() -> Context {
    let context = Context::default();
    let mut fonts = FontDefinitions::empty();
    let font = FontData::from_static(TYPEFACE);
    fonts.font_data.insert("text".to_owned(), Arc::new(font));
    for family in [FontFamily::Proportional, FontFamily::Monospace] {
        fonts.families.insert(family, vec!["text".to_owned()]);
    }
    context.set_fonts(fonts);
    // In a heavy scene, a press and its release can be drawn far apart.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, SMALL),
            (TextStyle::Body, NORMAL),
            (TextStyle::Button, NORMAL),
            (TextStyle::Heading, FontId::proportional(21.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.item_spacing = vec2(5.0, 5.0);
        style.spacing.interact_size.y = 22.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals = visuals();
    });
    context
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    (visuals.panel_fill, visuals.window_fill) = (tone(0.0), tone(0.04));
    visuals.extreme_bg_color = DEEP;
    visuals.window_stroke = Stroke::new(1.0, tone(0.16));
    (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, DEEP));
    visuals.slider_trailing_fill = true;
    let all = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut all.noninteractive, 0.0, 0.85),
        (&mut all.inactive, 0.11, 0.92),
        (&mut all.hovered, 0.2, 1.0),
        (&mut all.active, 0.28, 1.0),
        (&mut all.open, 0.2, 1.0),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (tone(fill), tone(fill));
        (widget.fg_stroke.color, widget.bg_stroke) = (tone(text), Stroke::NONE);
        (widget.corner_radius, widget.expansion) = (4.into(), 0.0);
    }
    all.noninteractive.bg_stroke = Stroke::new(1.0, tone(0.1));
    visuals
}

pub fn panel(fill: Color32, x: i8, y: i8) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y))
}

/// Shows a text field within `room`. What is selected in it keeps its colour, and so needs a dark ground.
pub fn text_field(ui: &mut Ui, room: Rect, field: TextEdit<'_>) -> TextEditOutput {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(room));
    ui.visuals_mut().selection = Selection { bg_fill: tone(0.3), stroke: Stroke::new(1.0, ACCENT) };
    field
        .vertical_align(Align::Center)
        .min_size(room.size())
        .desired_width(room.width() - 8.0)
        .show(&mut ui)
}

/// Dragging does not scroll it, or a click on the move would shift the lines under the cursor.
pub fn scrolling() -> ScrollArea {
    ScrollArea::vertical().drag_to_scroll(false)
}

/// Any text from a scene, made short and plain.
pub fn tame(text: impl Display) -> String {
    let text: String = text.to_string().chars().take(MOST_CHARACTERS).collect();
    plain(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(tone(0.62))
}

/// An empty line of a list, as wide as `ui`, that can be clicked.
pub fn row(ui: &mut Ui, height: f32, is_chosen: bool) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), height), Sense::click());
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(response.rect, 4, tone(if is_chosen { 0.14 } else { 0.07 }));
    }
    response
}

/// Writes on a row, from `indent` on.
pub fn write(ui: &Ui, row: Rect, indent: f32, text: &str, font: FontId, color: Color32) {
    ui.painter().text(
        row.left_center() + vec2(indent, 0.0),
        Align2::LEFT_CENTER,
        text,
        font,
        color,
    );
}

/// Writes on a row, and cuts short what does not fit.
pub fn write_fitted(ui: &Ui, room: Rect, text: &str, font: FontId, color: Color32) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, color);
}

/// Draws the sign of a list, which points down or else to the right.
pub fn triangle(ui: &Ui, center: Pos2, is_down: bool) {
    let corners = [vec2(-4.0, -2.0), vec2(4.0, -2.0), vec2(0.0, 3.0)];
    let corners = corners.map(|corner| center + if is_down { corner } else { corner.rot90() });
    ui.painter().add(Shape::convex_polygon(corners.into(), tone(0.7), Stroke::NONE));
}

/// Writes a remark at the right end of a row.
pub fn annotate(ui: &Ui, row: Rect, text: &str) {
    let end = row.right_center() - vec2(8.0, 0.0);
    ui.painter().text(end, Align2::RIGHT_CENTER, text, SMALL, tone(0.68));
}

/// Draws a switch on a row, and returns where it is.
pub fn switch(ui: &Ui, row: Rect, indent: f32, is_on: bool) -> Rect {
    let track =
        Rect::from_center_size(row.left_center() + vec2(indent + 14.0, 0.0), vec2(20.0, 11.0));
    ui.painter().rect_filled(track, 6, if is_on { series(1) } else { tone(0.22) });
    let knob = track.center() + vec2(if is_on { 4.5 } else { -4.5 }, 0.0);
    ui.painter().circle_filled(knob, 3.8, tone(if is_on { 1.0 } else { 0.6 }));
    track.expand(4.0)
}

/// A row that is one switch. Returns whether it was clicked.
pub fn switch_row(ui: &mut Ui, label: &str, remark: &str, is_on: bool) -> bool {
    let response = row(ui, 22.0, false);
    switch(ui, response.rect, 0.0, is_on);
    write(ui, response.rect, 32.0, label, NORMAL, tone(0.92));
    annotate(ui, response.rect, remark);
    response.clicked()
}
