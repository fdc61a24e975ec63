//! Everything around the picture: the scene list, the caption, the key help and errors.

use std::path::PathBuf;

use macroquad::{
    shapes::draw_rectangle,
    window::{screen_height, screen_width},
};
use pbd2d::{Color, Error, Scene, glam::DVec2};

use super::{player::Player, text::Lettering};
use crate::{
    catalog::Listing,
    draw::theme::{INK, PAPER, mix},
    failure::Outcome,
};

const HELP: &str = "Drag: grab  ·  Wheel: turn or zoom  ·  Right drag: pan  ·  \
                    Right click: fasten  ·  Space: pause  ·  S: step  ·  R: reset  ·  F: fit  ·  \
                    N, P: scenes  ·  Tab: panels  ·  Esc: quit";

pub const ACCENT: Color = Color::hex(0xf6c350);
pub const ALARM: Color = Color::hex(0xb3261e);
pub const WHITE: Color = Color::hex(0xffffff);

// Sizes in pixels.
const LIST_WIDTH: f64 = 190.0;
const LIST_TOP: f64 = 56.0;
const ROW: f64 = 26.0;
const LINE: f64 = 20.0;
const TITLE_BAR: f64 = 48.0;
const HELP_BAR: f64 = 30.0;
pub const INSET: f64 = 18.0;
const LARGE: u16 = 22;
pub const NORMAL: u16 = 15;
pub const SMALL: u16 = 13;

/// A line of the scene list.
pub struct Entry {
    /// A path, or a name in the catalog.
    pub scene: PathBuf,
    label: String,
    is_benchmark: bool,
}

impl Entry {
    pub fn listed(listing: &Listing) -> Self {
        let (label, is_benchmark) = (listing.name.clone(), listing.is_benchmark());
        Self { scene: PathBuf::from(&label), label, is_benchmark }
    }

    pub fn file(path: PathBuf) -> Self {
        let label = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Self { scene: path, label, is_benchmark: false }
    }
}

/// What the panels tell.
pub struct Status<'a> {
    pub entries: &'a [Entry],
    pub current: usize,
    pub player: &'a Player,
    pub paused: bool,
    pub error: Option<&'a Error>,
    pub cursor: DVec2,
}

/// A part of the window, in pixels.
#[derive(Clone, Copy)]
pub struct Rect {
    pub min: DVec2,
    max: DVec2,
}

impl Rect {
    pub fn new(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { min: DVec2::new(left, top), max: DVec2::new(right, bottom) }
    }

    /// It is never empty, however small the window.
    pub fn size(&self) -> DVec2 {
        (self.max - self.min).max(DVec2::ONE)
    }

    pub fn contains(&self, pixel: DVec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmplt(self.max).all()
    }

    pub fn fill(&self, color: Color) {
        let (min, size) = (self.min.as_vec2(), self.size().as_vec2());
        draw_rectangle(min.x, min.y, size.x, size.y, color.rgba().into());
    }
}

/// How the window is divided.
pub struct Layout {
    /// Where the simulation is seen.
    pub stage: Rect,
    window: DVec2,
    caption: Vec<String>,
}

pub struct Panels {
    lettering: Lettering,
    hidden: bool,
    /// How far the list has been moved up, in pixels.
    scrolled: f64,
}

impl Panels {
    pub fn new() -> Outcome<Self> {
        Ok(Self { lettering: Lettering::new()?, hidden: false, scrolled: 0.0 })
    }

    pub fn toggle(&mut self) {
        self.hidden = !self.hidden;
    }

    pub fn layout(&self, scene: &Scene) -> Layout {
        let window = DVec2::new(screen_width().into(), screen_height().into());
        let width = window.x - LIST_WIDTH - 2.0 * INSET;
        let caption = self.lettering.wrap(scene.caption(), NORMAL, width, 3);
        let top = TITLE_BAR + LINE * caption.len() as f64;
        let stage = if self.hidden {
            Rect::new(0.0, 0.0, window.x, window.y)
        } else {
            Rect::new(LIST_WIDTH, top, window.x, window.y - HELP_BAR)
        };
        Layout { stage, window, caption }
    }

    pub fn scroll(&mut self, notches: f64, layout: &Layout, entries: &[Entry]) {
        let bottom = self.rows(entries).last().map_or(0.0, |row| row.max.y) + self.scrolled;
        let overflow = (bottom + INSET - layout.window.y).max(0.0);
        self.scrolled = (self.scrolled - 2.0 * ROW * notches).clamp(0.0, overflow);
    }

    pub fn entry_at(&self, pixel: DVec2, layout: &Layout, entries: &[Entry]) -> Option<usize> {
        let row = self.rows(entries).position(|row| row.contains(pixel));
        row.filter(|_| !layout.stage.contains(pixel))
    }

    /// Where each entry is. The benchmarks stand a little apart.
    fn rows(&self, entries: &[Entry]) -> impl Iterator<Item = Rect> {
        entries.iter().enumerate().map(|(index, entry)| {
            let gap = if entry.is_benchmark { ROW / 2.0 } else { 0.0 };
            let top = LIST_TOP + ROW * index as f64 + gap - self.scrolled;
            Rect::new(0.0, top, LIST_WIDTH, top + ROW)
        })
    }

    pub fn draw(&self, layout: &Layout, status: &Status<'_>) {
        if !self.hidden {
            self.draw_heading(layout, status);
            self.draw_help(layout);
            self.draw_list(layout, status);
        }
        if let Some(error) = status.error {
            self.draw_error(&layout.stage, error);
        }
    }

    fn draw_heading(&self, layout: &Layout, status: &Status<'_>) {
        let Layout { stage, window, caption } = layout;
        Rect::new(LIST_WIDTH, 0.0, window.x, stage.min.y).fill(WHITE);
        Rect::new(LIST_WIDTH, stage.min.y - 1.0, window.x, stage.min.y).fill(mix(WHITE, INK, 0.12));

        let (left, baseline) = (LIST_WIDTH + INSET, 32.0);
        let clock = clock_line(status);
        // Measured with even digits, or it would shake as they change.
        let steady = clock.replace(|character: char| character.is_ascii_digit(), "0");
        let clock_left = window.x - INSET - self.lettering.width(&steady, SMALL);
        self.lettering.draw(&clock, DVec2::new(clock_left, baseline), SMALL, mix(WHITE, INK, 0.6));

        let title = Some(status.player.scene().title()).filter(|title| !title.is_empty());
        let title = title.unwrap_or(&status.entries[status.current].label);
        self.lettering.draw_within(
            title,
            DVec2::new(left, baseline),
            clock_left - left - INSET,
            LARGE,
            INK,
        );
        for (line, number) in caption.iter().zip(1..) {
            let start = DVec2::new(left, baseline + 3.0 + LINE * f64::from(number));
            self.lettering.draw(line, start, NORMAL, mix(WHITE, INK, 0.75));
        }
    }

    fn draw_help(&self, Layout { stage, window, .. }: &Layout) {
        Rect::new(LIST_WIDTH, stage.max.y, window.x, window.y).fill(WHITE);
        Rect::new(LIST_WIDTH, stage.max.y, window.x, stage.max.y + 1.0).fill(mix(WHITE, INK, 0.12));
        let start = DVec2::new(LIST_WIDTH + INSET, window.y - 10.0);
        self.lettering.draw(HELP, start, SMALL, mix(WHITE, INK, 0.7));
    }

    fn draw_list(&self, layout: &Layout, status: &Status<'_>) {
        Rect::new(0.0, 0.0, LIST_WIDTH, layout.window.y).fill(INK);
        // All boxes before any lettering, as each change between the two costs a draw call.
        for (index, row) in self.rows(status.entries).enumerate() {
            if index == status.current {
                row.fill(mix(INK, PAPER, 0.14));
                Rect::new(0.0, row.min.y, 4.0, row.max.y).fill(ACCENT);
            } else if row.contains(status.cursor) {
                row.fill(mix(INK, PAPER, 0.07));
            }
        }
        self.lettering.draw("pbd2d", DVec2::new(INSET, 32.0 - self.scrolled), LARGE, ACCENT);
        for (entry, row) in status.entries.iter().zip(self.rows(status.entries)) {
            let color = mix(INK, PAPER, if entry.is_benchmark { 0.6 } else { 0.9 });
            let start = DVec2::new(INSET, row.max.y - 8.0);
            self.lettering.draw_within(
                &entry.label,
                start,
                LIST_WIDTH - 2.0 * INSET,
                NORMAL,
                color,
            );
        }
    }

    fn draw_error(&self, stage: &Rect, error: &Error) {
        let corner = stage.min + INSET;
        let width = stage.size().x - 4.0 * INSET;
        let mut lines = self.lettering.wrap(&error.to_string(), NORMAL, width, 8);
        lines.push("Press R to start again, or pick another scene.".to_owned());
        let bottom = corner.y + INSET + LINE * lines.len() as f64;
        Rect::new(corner.x, corner.y, stage.max.x - INSET, bottom).fill(ALARM);
        for (line, number) in lines.iter().zip(1..) {
            let start = corner + DVec2::new(INSET, 4.0 + LINE * f64::from(number));
            self.lettering.draw(line, start, NORMAL, WHITE);
        }
    }

    pub fn lettering(&self) -> &Lettering {
        &self.lettering
    }
}

fn clock_line(status: &Status<'_>) -> String {
    let world = status.player.simulation().world();
    let step_time = status.player.step_time();
    let state = match step_time {
        _ if status.player.failure().is_some() => Some("stopped"),
        _ if status.paused => Some("paused"),
        Some(seconds) if seconds * world.timing().rate > 1.0 => Some("slow motion"),
        _ => None,
    };
    let parts = [
        state.map(str::to_owned),
        Some(format!("frame {}", world.frame())),
        Some(format!("{:.1} s", world.time())),
        step_time.map(|seconds| format!("{:.1} ms a step", seconds * 1e3)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")
}
