//! The tab for what holds for the whole scene, and the warnings below every tab.

use egui::{Id, Label, RichText, TopBottomPanel, Ui, vec2};

use super::{
    fields::Fields,
    style::{self, WARNING, faint, panel, tame, tone},
};
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, fields: &mut Fields, session: &mut Session) {
    let mut forms = vec![session.draft().settings_form(session.catalog.registry())];
    let has_text = session.document().has_text();
    forms.extend(session.draft().scene_forms().into_iter().filter(|_| has_text));
    style::scrolling().id_salt("settings").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.set_width(ui.available_width() - 6.0);
        if session.is_overridden() {
            ui.label(faint(
                "The command line replaces some of the scene's values, each until you edit it.",
            ));
        }
        for form in forms {
            if Fields::heading(ui, &form) {
                session.try_edit(&format!("removing {}", form.title), |draft, _| {
                    draft.text.remove(&form.path)
                });
            }
            fields.rows(ui, &form, false, |filling| filling.edit(session));
            ui.add_space(4.0);
        }
        if has_text {
            let ((_, rect), id) =
                (ui.allocate_space(vec2(ui.available_width(), 22.0)), Id::new("material"));
            if let Some(name) = fields.text(ui, rect, id, "", "Type a name to add a material") {
                let outcome =
                    session.edit("adding a material", None, |draft, _| draft.add_material(&name));
                fields.refuse(id, Some(name), outcome.as_ref().err());
            }
            fields.explain(ui, id);
        }
        ui.add_space(6.0);
    });
}

/// They are at the bottom, so that one that comes or goes moves nothing from under the cursor.
pub fn warnings(ui: &mut Ui, session: &Session) {
    let warnings = session.warnings();
    let most = ui.available_height() / 4.0;
    let bar = TopBottomPanel::bottom("warnings").frame(panel(
        tone(0.0),
        0,
        if warnings.is_empty() { 0 } else { 6 },
    ));
    bar.min_height(0.0).show_separator_line(!warnings.is_empty()).show_inside(ui, |ui| {
        let lines = warnings.iter().map(|warning| format!("Warning: {}", tame(warning)));
        let text = RichText::new(Vec::from_iter(lines).join("\n")).small().color(WARNING);
        if !warnings.is_empty() {
            let scrolling =
                style::scrolling().id_salt("warnings").max_height(most).min_scrolled_height(most);
            scrolling.show(ui, |ui| ui.add(Label::new(text).wrap()));
        }
    });
}
