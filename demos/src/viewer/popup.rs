//! The [`Menu`] on the screen, and the notice of what came of it.

use std::time::{Duration, Instant};

use pbd2d::{World, glam::DVec2};

use super::{
    menu::{Command, Menu, Verdict},
    panels::{ACCENT, ALARM, INSET, NORMAL, Rect, SMALL, WHITE},
    text::Lettering,
};
use crate::draw::theme::{INK, PAPER, mix};

const NOTICE_TIME: Duration = Duration::from_secs(4);

// Sizes in pixels.
const WIDTH: f64 = 280.0;
const ROW: f64 = 30.0;
const LABEL: f64 = 62.0;
const MARGIN: f64 = 12.0;

#[derive(Default)]
pub struct Popup {
    /// With its upper left corner.
    menu: Option<(Menu, DVec2)>,
    notice: Option<(Verdict, Instant)>,
}

/// Row 0 is the title, and the commands follow.
fn row(corner: DVec2, number: u32) -> Rect {
    let top = corner.y + ROW * f64::from(number);
    Rect::new(corner.x, top, corner.x + WIDTH, top + ROW)
}

impl Popup {
    /// Shows `menu` at the cursor, or as near to that as keeps it on the stage.
    pub fn open(&mut self, menu: Menu, cursor: DVec2, stage: &Rect) {
        let size = DVec2::new(WIDTH, ROW * (1 + Command::ALL.len()) as f64);
        self.menu = Some((menu, cursor.min(stage.min + stage.size() - size).max(stage.min)));
    }

    pub fn is_open(&self) -> bool {
        self.menu.is_some()
    }

    pub fn close(&mut self) {
        self.menu = None;
    }

    /// Does the command under the cursor, if there is one, and closes the menu.
    pub fn click(&mut self, cursor: DVec2, world: &mut World) {
        let Some((menu, corner)) = self.menu.take() else { return };
        let mut rows = Command::ALL.into_iter().zip(1..);
        if let Some((command, _)) = rows.find(|(_, number)| row(corner, *number).contains(cursor)) {
            self.notice = Some((menu.choose(world, command), Instant::now()));
        }
    }

    pub fn draw(&self, world: &World, cursor: DVec2, stage: &Rect, lettering: &Lettering) {
        let write = |text: &str, row: Rect, left: f64, size, color| {
            let start = row.min + DVec2::new(MARGIN + left, ROW - 10.0);
            lettering.draw_within(text, start, row.size().x - left - MARGIN, size, color);
        };
        if let Some((verdict, since)) = &self.notice
            && since.elapsed() < NOTICE_TIME
        {
            let width = lettering.width(&verdict.text, NORMAL) + 2.0 * MARGIN;
            let (left, bottom) = (stage.min.x + INSET, stage.min.y + stage.size().y - INSET);
            let right = left + width.min(stage.size().x - 2.0 * INSET);
            let notice = Rect::new(left, bottom - ROW, right, bottom);
            notice.fill(if verdict.is_refused { ALARM } else { INK });
            write(&verdict.text, notice, 0.0, NORMAL, WHITE);
        }

        let Some((menu, corner)) = &self.menu else { return };
        row(*corner, 0).fill(INK);
        write(menu.title(), row(*corner, 0), 0.0, NORMAL, ACCENT);
        for (command, number) in Command::ALL.into_iter().zip(1..) {
            let (row, offer) = (row(*corner, number), menu.offer(world, command));
            row.fill(mix(INK, PAPER, if row.contains(cursor) { 0.2 } else { 0.07 }));
            let strength = if offer.is_refused { 0.5 } else { 1.0 };
            write(command.label(), row, 0.0, NORMAL, mix(INK, PAPER, strength));
            write(&offer.text, row, LABEL, SMALL, mix(INK, PAPER, 0.2 + 0.55 * strength));
        }
    }
}
