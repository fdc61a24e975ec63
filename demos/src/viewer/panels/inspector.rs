//! The tab that lists the entities, and edits the components of the one that is selected.

use egui::{Grid, Id, Label, RichText, Ui, vec2};
use pbd2d::{
    Description, World,
    glam::DVec2,
    state::{Asleep, Points, RestMesh},
};

use super::{
    fields::Fields,
    plot::figure,
    style::{self, ACCENT, DEEP, NORMAL, WARNING, faint, panel, tame, tone},
};
use crate::{
    editor::{Form, Preset, Text},
    viewer::{
        session::{Session, cause_of},
        workshop::{Cursor, Workshop},
    },
};

const ROW: f32 = 22.0;

#[derive(Default)]
pub struct Inspector {
    /// A component that cannot be added as it is, and why.
    pending: Option<(Description, Text, String)>,
    /// It has been drawn since the selection changed.
    is_shown: bool,
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        fields: &mut Fields,
        session: &mut Session,
        workshop: &mut Workshop,
        cursor: Cursor,
    ) {
        let (route, clicked) = (workshop.focus.clone(), workshop.clicked.clone());
        if workshop.selection().len() > 1 {
            ui.label(
                RichText::new(format!("{} entities", workshop.selection().len())).color(ACCENT),
            );
        }
        if !workshop.selection().is_empty() || clicked.is_some() {
            commands(ui, session, workshop, cursor);
        }
        if route.is_empty() && clicked.is_none() {
            return entities(ui, session, workshop);
        }
        let mut scrolling = style::scrolling().id_salt("inspector").auto_shrink(false);
        if !std::mem::replace(&mut self.is_shown, true) {
            scrolling = scrolling.vertical_scroll_offset(0.0);
        }
        scrolling.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            // Its bar floats over the right edge.
            ui.set_width(ui.available_width() - 6.0);
            if route.is_empty() {
                ui.label(RichText::new(tame(clicked.as_deref().unwrap_or_default())).color(ACCENT));
                ui.label(faint(
                    "It is not written in this scene's own text, so it cannot be edited here.",
                ));
            } else {
                name(ui, fields, &route, session, workshop);
                self.components(ui, fields, &route, session);
                members(ui, &route, session, workshop);
            }
            figures(ui, session.world(), &clicked.unwrap_or_else(|| route.join("/")));
        });
    }

    fn components(
        &mut self,
        ui: &mut Ui,
        fields: &mut Fields,
        route: &[String],
        session: &mut Session,
    ) {
        for form in session.draft().entity_forms(route, session.catalog.registry()) {
            if Fields::heading(ui, &form) {
                session.try_edit(&format!("removing {}", form.title), |draft, _| {
                    draft.text.remove(&form.path)
                });
            }
            fields.rows(ui, &form, true, |filling| filling.edit(session));
        }
        ui.add_space(4.0);
        let mut is_changed = false;
        ui.menu_button("Add a component", |ui| {
            ui.set_min_width(190.0);
            style::scrolling().max_height(360.0).show(ui, |ui| {
                for kind in Form::addable(session.catalog.registry()) {
                    if ui.button(kind.name).on_hover_text(&kind.summary).clicked() {
                        self.pending =
                            Form::least_call(&kind).ok().map(|call| (kind, call, String::new()));
                        is_changed = true;
                        ui.close_menu();
                    }
                }
            });
        });
        let Some((kind, call, cause)) = &mut self.pending else { return };
        let mut is_over = false;
        panel(tone(0.06), 6, 6).corner_radius(4).show(ui, |ui| {
            let mut form = Form { is_removable: true, ..Form::of_call(kind, call) };
            session.draft().offer_names(&mut form);
            is_over = Fields::heading(ui, &form);
            ui.add(
                Label::new(
                    RichText::new(format!("Not added yet: {}", tame(&cause)))
                        .small()
                        .color(WARNING),
                )
                .wrap(),
            );
            fields.rows(ui, &form, false, |filling| {
                is_changed = true;
                filling.slot.fill(call, filling.value)
            });
        });
        if is_changed {
            match session.edit(&format!("adding {}", kind.name), None, |draft, _| {
                draft.add_component(route, call.source())
            }) {
                Ok(()) => is_over = true,
                Err(error) => *cause = cause_of(&error),
            }
            ui.scroll_to_cursor(None);
        }
        self.pending.take_if(|_| is_over);
    }
}

fn commands(ui: &mut Ui, session: &mut Session, workshop: &mut Workshop, cursor: Cursor) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        if ui
            .button("Back")
            .on_hover_text("To the group that it is in, or to the list of entities")
            .clicked()
        {
            workshop.focus.pop();
            workshop.clicked = None;
            if workshop.focus.is_empty() {
                workshop.select(Vec::new());
            }
        }
        // They would act on the whole group, and not on the member that is shown.
        if workshop.selection().is_empty() || workshop.focus.len() > 1 {
            return;
        }
        if ui.button("Duplicate").on_hover_text("Ctrl+D").clicked() {
            workshop.duplicate(cursor, session);
        }
        if ui.button("Delete").on_hover_text("With its joints (Delete)").clicked() {
            workshop.delete(session);
        }
        if session.draft().can_remake(&workshop.focus) {
            ui.menu_button("Make it…", |ui| {
                for preset in Preset::ALL.into_iter().filter(|preset| *preset != Preset::Obstacle) {
                    if ui.button(format!("{preset:?}")).on_hover_text(preset.hint()).clicked() {
                        session.try_edit("changing what it is made of", |draft, _| {
                            draft.remake(&workshop.focus, preset)
                        });
                        ui.close_menu();
                    }
                }
            });
        }
    });
}

fn entities(ui: &mut Ui, session: &Session, workshop: &mut Workshop) {
    if let Err(error) = session.document().expect_text() {
        ui.label(faint(format!("Click a body for its figures. Note that {error}.")));
        return;
    }
    if workshop.selection().is_empty() {
        ui.label(faint("Click something in the picture or in this list to edit it."));
    }
    let names = Vec::from_iter(session.draft().names());
    ui.spacing_mut().item_spacing.y = 0.0;
    style::scrolling().id_salt("entities").auto_shrink(false).show_rows(
        ui,
        ROW,
        names.len(),
        |ui, shown| {
            for name in &names[shown] {
                let is_selected = workshop.selection().iter().any(|own| own == name);
                if entity_row(ui, &[(*name).to_owned()], is_selected, session) {
                    // Among several, a click adds or takes away.
                    if workshop.selection().is_empty() {
                        workshop.select(vec![(*name).to_owned()])
                    } else {
                        workshop.toggle(name)
                    }
                }
            }
        },
    );
}

/// Returns whether it was clicked.
fn entity_row(ui: &mut Ui, route: &[String], is_selected: bool, session: &Session) -> bool {
    let row = style::row(ui, ROW, is_selected);
    let (name, kind) = row.rect.shrink2(vec2(6.0, 0.0)).split_left_right_at_fraction(0.7);
    style::write_fitted(
        ui,
        name,
        &tame(route.last().map_or("", String::as_str)),
        NORMAL,
        if is_selected { ACCENT } else { tone(0.92) },
    );
    if let Some(entity) = session.draft().entity(route) {
        let first = entity
            .components
            .iter()
            .map(|component| component.name)
            .find(|name| *name != "Template");
        style::annotate(ui, kind, first.filter(|_| entity.members.is_empty()).unwrap_or("Group"));
    }
    row.clicked()
}

fn name(
    ui: &mut Ui,
    fields: &mut Fields,
    route: &[String],
    session: &mut Session,
    workshop: &mut Workshop,
) {
    let [own] = route else {
        ui.add(Label::new(RichText::new(tame(route.join(" / "))).color(tone(1.0))).truncate());
        return;
    };
    let ((_, rect), id) =
        (ui.allocate_space(vec2(ui.available_width(), ROW)), Id::new(("name", own)));
    style::write(ui, rect, 0.0, "Name", NORMAL, tone(0.92));
    if let Some(new) = fields.text(ui, rect.with_min_x(rect.min.x + 52.0), id, own, "") {
        let outcome =
            session.edit(&format!("renaming {own:?}"), None, |draft, _| draft.rename(own, &new));
        if outcome.is_ok() {
            workshop.select(vec![new.clone()]);
        }
        fields.refuse(id, Some(new), outcome.as_ref().err());
    }
    fields.explain(ui, id);
}

fn members(ui: &mut Ui, route: &[String], session: &Session, workshop: &mut Workshop) {
    let names = session.draft().entity(route).map(|entity| entity.members).unwrap_or_default();
    if !names.is_empty() {
        ui.label(RichText::new("Members").color(ACCENT));
    }
    for name in names {
        let route = [route, &[name.to_owned()]].concat();
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, vec2(1.0, ROW))) {
            ui.allocate_space(vec2(1.0, ROW));
        } else if entity_row(ui, &route, false, session) {
            (workshop.focus, workshop.clicked) = (route, None);
        }
    }
}

/// Those of a body as it runs.
fn figures(ui: &mut Ui, world: &World, name: &str) {
    let Some(body) = world.id_of(name) else { return };
    let Some((points, mesh)) = world.get::<Points>(body).zip(world.get::<RestMesh>(body)) else {
        return;
    };
    let pair = |it: DVec2| format!("{:.3}, {:.3}", it.x, it.y);
    let held = points.inverse_masses().iter().filter(|inverse| **inverse == 0.0).count();
    let figures = [
        ("Now", (if world.get::<Asleep>(body).is_some() { "asleep" } else { "awake" }).to_owned()),
        ("Points", format!("{}, of which {held} held", points.positions().len())),
        ("Mesh", format!("{} edges, {} triangles", mesh.edges().len(), mesh.triangles().len())),
        ("Mass", format!("{:.4} kg", points.mass())),
        ("Centre", format!("{} m", pair(points.center()))),
        ("Velocity", format!("{} m/s", pair(points.velocity()))),
        ("Kinetic", format!("{} J", figure(points.kinetic_energy()))),
    ];
    ui.add_space(6.0);
    panel(DEEP, 8, 6).corner_radius(4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        Grid::new("figures").min_row_height(16.0).spacing([14.0, 2.0]).show(ui, |ui| {
            for (name, value) in figures {
                ui.label(faint(name));
                ui.add(Label::new(RichText::new(value).small()).truncate());
                ui.end_row();
            }
        });
    });
    ui.add_space(6.0);
}
