//! The row of tools, and what the one in hand has to say and to offer.

use egui::{Align2, Area, Context, FontId, Id, Label, Rect, RichText, Sense, Ui, vec2};
use macroquad::input::KeyCode;

use super::{
    icons,
    style::{ACCENT, DEEP, panel, tone},
};
use crate::{
    editor::Preset,
    viewer::{keys, session::Session, tools::Tool, workshop::Workshop},
};

/// Of a button, in pixels. One narrower than `LABELLED` is only its icon.
const WIDEST: f32 = 54.0;
const LABELLED: f32 = 41.0;
/// The height of one that is meant to be touched.
const FINGER: f32 = 32.0;
/// Between groups.
const GAP: f32 = 12.0;
const TINY: FontId = FontId::proportional(11.0);

type Group = (&'static str, &'static [(Tool, KeyCode)]);

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    workshop: &mut Workshop,
    is_low: bool,
    is_slim: bool,
) {
    if is_slim {
        Tool::GROUPS
            .chunks(2)
            .for_each(|groups| row(ui, groups, session, workshop, (false, FINGER)));
    } else {
        row(ui, &Tool::GROUPS, session, workshop, (!is_low, 24.0));
    }
}

/// Its buttons have labels if they may and there is room, and are otherwise of the given height.
fn row(
    ui: &mut Ui,
    groups: &[Group],
    session: &mut Session,
    workshop: &mut Workshop,
    (may_label, height): (bool, f32),
) {
    let count: usize = groups.iter().map(|(_, tools)| tools.len()).sum();
    let gaps = (groups.len() - 1) as f32 * GAP;
    let width = ((ui.available_width() - gaps) / count as f32).min(WIDEST).floor();
    let has_labels = width >= LABELLED && may_label;
    let (heading, height) = if has_labels { (14.0, 40.0) } else { (0.0, height) };
    let (_, bar) = ui.allocate_space(vec2(ui.available_width(), heading + height));
    let mut corner = bar.min + vec2(0.0, heading);
    for (title, tools) in groups {
        if has_labels {
            let middle = corner + vec2(width * tools.len() as f32 / 2.0, -1.0);
            ui.painter().text(middle, Align2::CENTER_BOTTOM, title, TINY, tone(0.55));
        }
        for &(tool, key) in *tools {
            let rect = Rect::from_min_size(corner, vec2(width, height));
            let button = ui.interact(rect, Id::new(("tool", tool as u8)), Sense::click());
            let is_taken = workshop.tool() == tool;
            if is_taken || button.hovered() {
                ui.painter().rect_filled(rect, 5, if is_taken { ACCENT } else { tone(0.14) });
            }
            let color = if is_taken { DEEP } else { tone(0.92) };
            let icon = rect.center() - vec2(0.0, if has_labels { 7.0 } else { 0.0 });
            icons::paint(ui.painter(), tool, icon, color);
            if has_labels {
                let foot = rect.center_bottom() - vec2(0.0, 2.0);
                ui.painter().text(foot, Align2::CENTER_BOTTOM, format!("{tool:?}"), TINY, color);
            }
            if button
                .on_hover_text(format!("{tool:?} ({}). {}", keys::name(key), tool.hint()))
                .clicked()
            {
                workshop.take(tool, session);
            }
            corner.x += width;
        }
        corner.x += GAP;
        if corner.x < bar.min.x + count as f32 * width + gaps + GAP / 2.0 {
            ui.painter().vline(corner.x - GAP / 2.0, bar.y_range().shrink(4.0), (1.0, tone(0.14)));
        }
    }
}

/// A card at the top of the stage, so that the picture stays where it is when another tool is taken.
/// Returns the height that it takes.
pub fn options(context: &Context, stage: Rect, workshop: &mut Workshop) -> f32 {
    let tool = workshop.tool();
    if tool == Tool::Grab {
        return 0.0;
    }
    let area = Area::new(Id::new(("options", tool as u8))).fixed_pos(stage.min + vec2(8.0, 8.0));
    let card = area.interactable(tool.takes_preset()).fade_in(false).show(context, |ui| {
        ui.set_max_width((stage.width() - 16.0).max(100.0));
        panel(tone(0.0), 8, 5).corner_radius(6).show(ui, |ui| {
            if tool.takes_preset() {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    for preset in Preset::ALL {
                        ui.selectable_value(&mut workshop.preset, preset, format!("{preset:?}"))
                            .on_hover_text(preset.hint());
                    }
                });
            }
            ui.add(Label::new(RichText::new(tool.hint()).small().color(tone(0.85))).wrap());
        });
    });
    card.response.rect.height() + 4.0
}
