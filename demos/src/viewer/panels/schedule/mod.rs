//! The tab that edits the schedule while it runs.
//!
//! Its buttons are above the list and the settings below it, so that neither moves when a line does.

mod list;

use std::collections::BTreeSet;

use egui::{Button, Label, TopBottomPanel, Ui};
use pbd2d::Result;

use super::{
    fields::Fields,
    style::{self, faint, panel, tone},
};
use crate::{
    editor::{Draft, Line, LineKind, Outline},
    viewer::{recording, session::Session},
};

#[derive(Default)]
pub struct Editor {
    /// With the revision of the session that it shows.
    outline: Option<(u64, Outline)>,
    /// The route of the line that is chosen.
    chosen: Option<Vec<usize>>,
    /// That of the line that is being dragged.
    dragged: Option<Vec<usize>>,
    /// The one that was chosen at the last drawing, and the height that the list had.
    seen: Option<(Vec<usize>, f32)>,
    shows_idle: bool,
    /// The systems that have had work or been touched since the scene was opened. None goes, or lines would flicker.
    busy: BTreeSet<&'static str>,
    /// The titles of sections.
    folded: BTreeSet<String>,
    /// The line that was last seen stepped, with its pass.
    stepped: Option<(Vec<usize>, u32)>,
}

/// What the user wants done to the line that is chosen.
enum Wish {
    /// To just before this route.
    Move(Vec<usize>),
    Repeat,
    Remove,
    Add(&'static str),
}

fn after(route: &[usize]) -> Vec<usize> {
    let mut next = route.to_vec();
    next.last_mut().into_iter().for_each(|last| *last += 1);
    next
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, fields: &mut Fields, session: &mut Session) {
        let simulation = session.player.simulation();
        let known = self.outline.take().filter(|(revision, _)| *revision == session.revision);
        // Lines must not come under the cursor by themselves.
        if known.is_none() || !ui.rect_contains_pointer(ui.max_rect()) {
            self.busy.extend(simulation.busy_systems());
        }
        let read = || {
            Some((
                session.revision,
                Outline::of(simulation.schedule(), session.catalog.registry()).ok()?,
            ))
        };
        let Some((revision, outline)) = known.or_else(read) else { return };
        self.chosen.take_if(|route| outline.line(route).is_none());

        let mut wish = self.buttons(ui, &outline, session);
        if let Some((route, form)) =
            self.chosen.as_ref().and_then(|route| Some((route, outline.form(route)?)))
        {
            let most = ui.available_height() * 0.4;
            TopBottomPanel::bottom("line")
                .frame(panel(tone(0.0), 0, 6))
                .min_height(0.0)
                .show_inside(ui, |ui| {
                    style::scrolling()
                        .id_salt("line")
                        .max_height(most)
                        .min_scrolled_height(most)
                        .show(ui, |ui| {
                            ui.spacing_mut().item_spacing.y = 3.0;
                            ui.set_width(ui.available_width() - 6.0);
                            Fields::heading(ui, &form);
                            fields.rows(ui, &form, false, |filling| {
                                session.edit(filling.label, filling.gesture, |draft, _| {
                                    draft.write_out(&outline, route)?;
                                    filling.slot.fill(&mut draft.text, filling.value)
                                })
                            });
                            ui.add(Label::new(faint(&form.summary)).wrap());
                        });
                });
        }
        wish = self.list(ui, &outline, session).or(wish);
        if let Some(wish) = wish {
            self.grant(wish, &outline, session);
        }
        self.outline = Some((revision, outline));
    }

    fn buttons(&mut self, ui: &mut Ui, outline: &Outline, session: &mut Session) -> Option<Wish> {
        let mut wish = None;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let route = self.chosen.as_deref().filter(|route| route.len() > 1);
            let step = |is_up| Some(Wish::Move(self.neighbour(outline, route?, is_up, session)?));
            let all = [
                ("Up", "Lines can be dragged too", step(true)),
                ("Down", "Lines can be dragged too", step(false)),
                (
                    "Repeat",
                    "Put it in a group that runs several times",
                    route.map(|_| Wish::Repeat),
                ),
                ("Remove", "Take it out of the schedule", route.map(|_| Wish::Remove)),
            ];
            for (label, hint, own) in all {
                let button = ui.add_enabled(own.is_some(), Button::new(label)).on_hover_text(hint);
                if button.on_disabled_hover_text("Click a line first").clicked() {
                    wish = own;
                }
            }
            ui.add_enabled_ui(self.chosen.is_some(), |ui| {
                let menu = ui.menu_button("Add", |ui| {
                    ui.set_min_width(190.0);
                    style::scrolling().max_height(360.0).show(ui, |ui| {
                        for system in session.catalog.registry().systems() {
                            if ui.button(system.name).on_hover_text(&system.summary).clicked() {
                                wish = Some(Wish::Add(system.name));
                                ui.close_menu();
                            }
                        }
                    });
                });
                menu.response.on_disabled_hover_text("Click a line first");
            });
        });
        ui.horizontal(|ui| {
            ui.allocate_ui(egui::vec2(ui.available_width() - 68.0, 22.0), |ui| {
                self.shows_idle ^= style::switch_row(ui, "List idle systems", "", self.shows_idle);
            });
            if ui
                .button("Export")
                .on_hover_text("Write the schedule alone, for --schedule")
                .clicked()
            {
                session.announce_file(export(outline, session));
            }
        });
        wish
    }

    /// Whether a line is listed, unless its section is folded.
    fn is_listed(&self, outline: &Outline, line: &Line, session: &Session) -> bool {
        let is_wanted = |line: &Line| match line.kind {
            LineKind::System(name, _) => {
                self.busy.contains(name) || !line.is_on(session.player.simulation())
            }
            kind => kind != LineKind::Section || line.members == 0,
        };
        let mut within = outline.within(&line.route).iter();
        self.shows_idle
            || within.any(|inner| is_wanted(inner) || self.chosen.as_ref() == Some(&inner.route))
    }

    /// Where a line goes that passes the next one that is listed, or else leaves its group.
    fn neighbour(
        &self,
        outline: &Outline,
        route: &[usize],
        is_up: bool,
        session: &Session,
    ) -> Option<Vec<usize>> {
        let (_, parent) = route.split_last()?;
        let mut siblings =
            outline.members(parent).filter(|line| self.is_listed(outline, line, session));
        let passed = if is_up {
            siblings.rfind(|it| *it.route < *route)
        } else {
            siblings.find(|it| *it.route > *route)
        };
        let passed = passed.map(|line| &line.route[..]).or((parent.len() > 1).then_some(parent))?;
        Some(if is_up { passed.to_vec() } else { after(passed) })
    }

    fn grant(&mut self, wish: Wish, outline: &Outline, session: &mut Session) {
        let Some(line) = self.chosen.as_ref().and_then(|route| outline.line(route)) else { return };
        let (route, title) = (&line.route, line.title.as_str());
        let (verb, subject) = match wish {
            Wish::Move(_) => ("moving", title),
            Wish::Repeat => ("repeating", title),
            Wish::Remove => ("removing", title),
            Wish::Add(system) => ("adding", system),
        };
        let mut change = |draft: &mut Draft| match &wish {
            Wish::Move(to) => draft.move_line(outline, route, to).map(Some),
            Wish::Repeat => draft.repeat_line(outline, route).map(|()| Some(route.clone())),
            Wish::Remove => draft.remove_line(outline, route).map(|()| None),
            Wish::Add(system) => {
                // After a system, or first in a stage or a group.
                let is_system = matches!(line.kind, LineKind::System(..));
                let new = if is_system { after(route) } else { [&route[..], &[0]].concat() };
                self.busy.insert(system);
                draft.add_line(outline, &new, system).map(|()| Some(new))
            }
        };
        if let Some(chosen) =
            session.try_edit(&format!("{verb} {subject}"), |draft, _| change(draft))
        {
            self.chosen = chosen;
        }
    }
}

/// Writes the schedule as it runs, so without the systems that are switched off.
fn export(outline: &Outline, session: &Session) -> Result<String> {
    let schedule = outline.running(session.player.simulation())?;
    recording::save("ron", format!("{schedule}\n").as_bytes())
}
