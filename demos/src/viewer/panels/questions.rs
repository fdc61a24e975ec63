//! What the session asks before work could be lost, and the choice of a file.

use std::path::{Path, PathBuf};

use egui::{
    Context, Id, Key, Label, Modal, RichText, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::style::{self, ACCENT, DEEP, NORMAL, WARNING, panel, tame, tone};
use crate::viewer::{
    IS_IN_BROWSER,
    session::{Answer, Question, Session},
};

/// In pixels.
const WIDTH: f32 = 420.0;
const ROW: f32 = 22.0;
const OPENABLE: [&str; 3] = ["ron", "png", "obj"];

#[derive(Default)]
pub struct Questions {
    /// The one that was last shown.
    asked: Option<Question>,
    typed: String,
    /// What has been typed is a suggestion, which the first key replaces.
    is_suggested: bool,
    /// A folder as it was typed, and the names in it.
    listing: Option<(String, Vec<String>)>,
}

impl Questions {
    pub fn show(&mut self, context: &Context, session: &mut Session) {
        let question = session.question.clone();
        if std::mem::replace(&mut self.asked, question.clone()) != question {
            let is_saving = question == Some(Question::WhereToSave);
            let path = session.usual_path().to_string_lossy().into_owned();
            self.typed = if is_saving { path } else { split(&path).0.to_owned() };
            (self.is_suggested, self.listing) = (true, None);
        }
        // A page has a dialog of its own for opening, with the browser's file picker.
        let is_ours = |question: &Question| !IS_IN_BROWSER || *question != Question::WhatToOpen;
        let Some(question) = question.filter(is_ours) else { return };
        let name = tame(session.label());
        let (title, text, answers): (_, _, &[_]) = match &question {
            Question::Unsaved if session.document().has_text() => (
                "Save your edits?",
                format!("{name} has edits that are not saved."),
                &[("Save", Answer::Yes), ("Discard", Answer::No), ("Cancel", Answer::Cancel)],
            ),
            Question::Unsaved => (
                "Discard your edits?",
                format!(
                    "{name} has no text to save them in. Export, in the Schedule tab, writes its schedule."
                ),
                &[("Cancel", Answer::Cancel), ("Discard", Answer::No)],
            ),
            Question::UnsavedRival => (
                "Discard the left half?",
                "It has edits that are not saved. Swap brings them to the half that is saved."
                    .to_owned(),
                &[("Cancel", Answer::Cancel), ("Discard", Answer::No)],
            ),
            Question::ChangedOnDisk => (
                "The file has changed",
                format!(
                    "{name} has changed on disk, and has edits here that are not saved. Taking the file can be undone."
                ),
                &[("Keep my edits", Answer::Cancel), ("Take the file", Answer::Yes)],
            ),
            Question::Replace(path) => (
                "Replace the file?",
                match session.document().path() == Some(path) {
                    true => format!(
                        "{name} has changed on disk since it was read. Saving would undo that."
                    ),
                    false => format!("{} is there already.", tame(path.display())),
                },
                &[
                    ("Save elsewhere", Answer::No),
                    ("Replace", Answer::Yes),
                    ("Cancel", Answer::Cancel),
                ],
            ),
            Question::WhereToSave => {
                ("Save as", String::new(), &[("Save", Answer::Yes), ("Cancel", Answer::Cancel)])
            }
            Question::WhatToOpen => {
                ("Open", String::new(), &[("Open", Answer::Yes), ("Cancel", Answer::Cancel)])
            }
        };
        let wants_file = matches!(question, Question::WhereToSave | Question::WhatToOpen);
        let area = Modal::default_area(Id::new("question")).fade_in(false);
        let modal = Modal::new(Id::new("question"))
            .area(area)
            .frame(panel(tone(0.04), 16, 12).corner_radius(8));
        let answer = modal.show(context, |ui| {
            ui.set_width(WIDTH.min(context.screen_rect().width() - 48.0).max(100.0));
            ui.label(RichText::new(title).size(17.0).color(tone(1.0)));
            // Enter gives the first answer, which never loses anything.
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            let mut answer = is_entered.then(|| answers[0].1.clone());
            if wants_file {
                answer = self.files(ui, session, question == Question::WhatToOpen).or(answer);
            } else {
                ui.add(Label::new(text).wrap());
            }
            if let Some(objection) = &session.objection {
                ui.add(Label::new(RichText::new(tame(objection)).color(WARNING)).wrap());
            }
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for (index, (label, own)) in answers.iter().enumerate() {
                    let first = egui::Button::new(RichText::new(*label).color(DEEP)).fill(ACCENT);
                    if ui.add(if index == 0 { first } else { egui::Button::new(*label) }).clicked()
                    {
                        answer = Some(own.clone());
                    }
                }
            });
            answer
        });
        match answer.inner {
            Some(Answer::Yes) if wants_file && self.typed.ends_with(['/', '\\']) => {}
            Some(Answer::Yes) if wants_file => {
                session.answer(Answer::File(expanded(self.typed.trim())))
            }
            Some(answer) => session.answer(answer),
            None => {}
        }
    }

    /// The path that is typed, and what is in its folder.
    fn files(&mut self, ui: &mut Ui, session: &Session, is_opening: bool) -> Option<Answer> {
        let id = Id::new("path");
        let field = TextEdit::singleline(&mut self.typed).id(id).hint_text("A path");
        let (_, room) = ui.allocate_space(egui::vec2(ui.available_width(), ROW + 2.0));
        let mut output = style::text_field(ui, room, field);
        output.response.request_focus();
        let (folder, name) = split(&self.typed);
        let (folder, name) = (folder.to_owned(), name.to_owned());
        if std::mem::take(&mut self.is_suggested) {
            let ends = [&folder, &self.typed].map(|text| CCursor::new(text.chars().count()));
            output.state.cursor.set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
            output.state.store(ui.ctx(), id);
        }

        self.listing.take_if(|(known, _)| *known != folder);
        let (_, names) = self
            .listing
            .get_or_insert_with(|| (folder.clone(), session.store.list(&expanded(&folder))));
        let is_offered = |own: &&String| {
            let ending = Path::new(own).extension().unwrap_or_default();
            let kinds = if is_opening { &OPENABLE[..] } else { &OPENABLE[..1] };
            !own.starts_with('.')
                && (own.ends_with('/')
                    || kinds.iter().any(|kind| ending.eq_ignore_ascii_case(kind)))
        };
        let files = (!IS_IN_BROWSER)
            .then_some("../")
            .into_iter()
            .chain(names.iter().filter(is_offered).map(String::as_str))
            .map(|it| (it, ""));
        let demos = session
            .entries
            .iter()
            .filter(|entry| is_opening && folder.is_empty() && entry.scene.extension().is_none());
        let all = files.chain(demos.map(|entry| (entry.label.as_str(), entry.subject)));
        let all = Vec::from_iter(all.filter(|(own, _)| !is_opening || own.starts_with(&name)));

        let (mut clicked, height) =
            (None, (ui.ctx().screen_rect().height() - 190.0).clamp(ROW, 264.0));
        panel(DEEP, 4, 4).corner_radius(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let scrolling = style::scrolling()
                .id_salt(&folder)
                .auto_shrink(false)
                .max_height(height)
                .min_scrolled_height(height);
            scrolling.show_rows(ui, ROW, all.len(), |ui, shown| {
                for (own, remark) in &all[shown] {
                    let row = style::row(ui, ROW, *own == name);
                    style::write(
                        ui,
                        row.rect,
                        6.0,
                        &tame(own),
                        NORMAL,
                        if own.ends_with('/') { ACCENT } else { tone(0.92) },
                    );
                    style::annotate(ui, row.rect, remark);
                    clicked = row.clicked().then(|| (*own).to_owned()).or(clicked.take());
                }
            });
        });
        let clicked = clicked?;
        let (above, last) = split(folder.trim_end_matches(['/', '\\']));
        let goes_back = clicked == "../" && !["", ".", "..", "~"].contains(&last);
        self.typed = if goes_back { above.to_owned() } else { folder.clone() + &clicked };
        self.is_suggested = true;
        if clicked.ends_with('/') {
            self.typed += if is_opening { "" } else { &name };
            return None;
        }
        is_opening.then_some(Answer::Yes)
    }
}

/// The folder of a path with its last separator, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(std::path::is_separator).map_or(0, |at| at + 1))
}

/// With the home folder for a `~`, as a shell would have it.
fn expanded(path: &str) -> PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}
