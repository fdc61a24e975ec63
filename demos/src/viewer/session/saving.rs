//! Saving, and the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use pbd2d::Error;

use super::{Session, Watch};
use crate::editor::Saved;

/// What would leave the scene that is open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    Quit,
    New,
    /// A path, or a name in the catalog.
    Open(PathBuf),
}

/// Time stands still until it is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// Save the edits before leaving?
    Unsaved,
    /// Leave, though the left one of two runs has edits?
    UnsavedRival,
    /// Take the file's new text, though there are edits?
    ChangedOnDisk,
    /// Write over a file that holds something else?
    Replace(PathBuf),
    WhereToSave,
    WhatToOpen,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    /// For `Unsaved` and `UnsavedRival`, leave without saving. For `Replace`, save elsewhere.
    No,
    Cancel,
    File(PathBuf),
}

impl Session {
    /// Leaves the scene, but asks first if it has edits. If the next one does not load, this one goes on.
    pub fn request(&mut self, intent: Intent) {
        self.leave(intent, self.has_edits());
    }

    fn leave(&mut self, intent: Intent, asks: bool) {
        let next = match &intent {
            Intent::Quit => None,
            Intent::New => Some(self.load(None)),
            Intent::Open(scene) => Some(self.load(Some(scene))),
        };
        self.ask(None);
        match next.transpose() {
            Err(error) => self.refuse(error),
            Ok(_) if asks => {
                let question =
                    self.rival_edits().map_or(Question::Unsaved, |_| Question::UnsavedRival);
                (self.intent, self.question) = (Some(intent), Some(question));
            }
            Ok(Some(next)) => self.open(next),
            Ok(None) => {
                self.drop_backups();
                self.is_over = true;
            }
        }
    }

    /// Puts a question, or ends one with nothing done.
    pub fn ask(&mut self, question: Option<Question>) {
        self.intent.take_if(|_| question.is_none());
        (self.question, self.objection) = (question, None);
    }

    /// Saves to the scene's own file. It asks for a name if there is none, or if it is to be saved `elsewhere`.
    pub fn save(&mut self, elsewhere: bool) {
        let is_possible = self.document.expect_text().and(self.expect_mended());
        match self.document.path().filter(|_| !elsewhere).map(Path::to_owned) {
            _ if self.complain(is_possible).is_none() => self.ask(None),
            Some(path) => self.save_to(path, false),
            None => self.ask(Some(Question::WhereToSave)),
        }
    }

    /// The file to offer for saving.
    pub fn usual_path(&self) -> PathBuf {
        let name = || {
            let label = if self.current.is_some() { self.label() } else { "scene" };
            format!("{}.ron", label.trim_end_matches(".ron")).into()
        };
        self.document.path().map_or_else(name, Path::to_owned)
    }

    pub fn answer(&mut self, answer: Answer) {
        match (self.question.clone(), answer) {
            (Some(Question::Unsaved), Answer::Yes) => self.save(false),
            (Some(Question::UnsavedRival), Answer::No) if self.document.is_edited() => {
                self.ask(Some(Question::Unsaved));
            }
            (Some(Question::Unsaved | Question::UnsavedRival), Answer::No) => self.go_on(),
            (Some(Question::ChangedOnDisk), Answer::Yes) => {
                self.ask(None);
                self.reread(true);
            }
            (Some(Question::Replace(path)), Answer::Yes) => self.save_to(path, true),
            (Some(Question::Replace(_)), Answer::No) => self.save(true),
            (Some(Question::WhereToSave), Answer::File(path)) if path.file_name().is_none() => {
                self.objection = Some(Error::input("give the file a name"));
            }
            (Some(Question::WhereToSave), Answer::File(path)) => {
                // Without an ending it could be taken for a built-in scene, and with that of an image for one.
                let is_ron =
                    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
                let is_named = is_ron || self.document.path() == Some(&path);
                self.save_to(if is_named { path } else { path.with_added_extension("ron") }, false);
            }
            (Some(Question::WhatToOpen), Answer::File(path)) => {
                match self.catalog.registry().files().locate(&path) {
                    Err(cause) if self.entries.iter().all(|entry| entry.scene != path) => {
                        self.objection =
                            Some(Error::input(format!("cannot read {}: {cause}", path.display())));
                    }
                    _ => self.request(Intent::Open(path)),
                }
            }
            _ => self.ask(None),
        }
    }

    fn save_to(&mut self, path: PathBuf, replaces: bool) {
        match self.expect_mended().and_then(|()| self.document.save(&path, replaces, &*self.store))
        {
            Ok(Saved::WouldReplace) => self.ask(Some(Question::Replace(path))),
            Ok(Saved::Done) => {
                let flags =
                    if self.is_overridden() { ", without what the command line sets" } else { "" };
                self.inform(format!("Saved {}{flags}", path.display()));
                self.current = Some(self.list(path));
                self.rival.iter_mut().for_each(|rival| rival.note_saved(self.document.saved()));
                self.drop_backups();
                // This change of the file is no news.
                (self.watch, self.refusal) = (Watch::default(), None);
                self.watch_files();
                self.go_on();
            }
            Err(error) => {
                (self.question, self.objection) = (Some(Question::WhereToSave), Some(error))
            }
        }
    }

    fn go_on(&mut self) {
        match self.intent.take() {
            Some(intent) => self.leave(intent, false),
            None => self.ask(None),
        }
    }
}
