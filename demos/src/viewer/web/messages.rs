//! What the page and the workbench say to each other.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};

use super::bridge;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    /// Takes the message's bytes as a file.
    Put {
        name: PathBuf,
    },
    Remove {
        name: PathBuf,
    },
    /// Opens the workbench on a file, a built-in scene, or else a new one. If it `is_blank`, the scene is not read, and
    /// only lends its name to the text that is to come.
    Start {
        scene: Option<PathBuf>,
        is_blank: bool,
    },
    /// Replaces the text, unless another scene has been opened since. The page sends an error for one that it has
    /// refused itself. One that `is_restored` is the first that the user sees, and so cannot be undone.
    Type {
        opening: u64,
        text: Result<String, String>,
        is_restored: bool,
    },
    List,
    /// Steps a scene without a window, by default to its end. It draws the last frame, given a size.
    Run {
        scene: PathBuf,
        frames: Option<u64>,
        picture: Option<(u16, u16)>,
    },
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Report<'a> {
    State(&'a State),
    /// The user wants to open a file.
    Choose,
    /// The message's bytes are a file for the user. A scene `is_kept` in the browser too.
    Download {
        name: &'a str,
        is_kept: bool,
    },
    Demos {
        demos: Vec<Demo>,
    },
    /// The message's bytes are the picture, as a GIF.
    Ran {
        hash: String,
        ms_per_frame: f64,
    },
    Failed {
        message: String,
    },
}

impl Report<'_> {
    pub fn post(&self, bytes: &[u8]) {
        bridge::post(self, bytes);
    }
}

/// What the page shows and keeps of the session.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub opening: u64,
    /// Empty for a new scene.
    pub scene: String,
    pub title: String,
    /// The text that is running.
    pub text: Arc<str>,
    /// As it was opened or last saved, unless it began blank.
    pub saved: Option<Arc<str>>,
    pub problem: Option<Problem>,
    /// A field of the panels wants a keyboard.
    pub is_typing: bool,
}

#[derive(PartialEq, Serialize)]
pub struct Problem {
    pub message: String,
    /// If it is in the scene's own text.
    pub line: Option<usize>,
}

#[derive(Serialize)]
pub struct Demo {
    pub name: String,
    pub subject: &'static str,
    pub title: String,
    pub caption: String,
    pub frames: u64,
}
