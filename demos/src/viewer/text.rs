//! Lettering in the window.

use macroquad::text::{Font, TextParams, draw_text_ex, load_ttf_font_from_bytes, measure_text};
use pbd2d::{Color, glam::DVec2};

use crate::{
    failure::{Failure, Outcome},
    terminal::plain,
};

/// A scene's text can be megabytes long, and is laid out for every drawing.
const MOST_CHARACTERS: usize = 1000;

pub struct Lettering {
    font: Font,
}

impl Lettering {
    pub fn new() -> Outcome<Self> {
        let font = load_ttf_font_from_bytes(epaint_default_fonts::UBUNTU_LIGHT);
        let unusable = |cause| Failure::Machine(format!("cannot load the font: {cause}"));
        Ok(Self { font: font.map_err(unusable)? })
    }

    /// Draws one line, whose baseline begins at `start`.
    pub fn draw(&self, line: &str, start: DVec2, size: u16, color: Color) {
        let (font, color) = (Some(&self.font), color.rgba().into());
        let style = TextParams { font, font_size: size, color, ..TextParams::default() };
        let start = start.round().as_vec2();
        // The font is light. A second coat makes small sizes easy to read.
        for _ in 0..2 {
            draw_text_ex(line, start.x, start.y, style.clone());
        }
    }

    /// Draws as much of any text as fits on one line `width` wide.
    pub fn draw_within(&self, text: &str, start: DVec2, width: f64, size: u16, color: Color) {
        for line in self.wrap(text, size, width, 1) {
            self.draw(&line, start, size, color);
        }
    }

    pub fn width(&self, line: &str, size: u16) -> f64 {
        measure_text(line, Some(&self.font), size, 1.0).width.into()
    }

    /// Breaks any text into at most `most` plain lines that fit `width`. "…" shows what is cut off.
    pub fn wrap(&self, text: &str, size: u16, width: f64, most: usize) -> Vec<String> {
        let text: String = text.chars().take(MOST_CHARACTERS).collect();
        let text = plain(text.split_whitespace().collect::<Vec<_>>().join(" "));
        let (mut lines, mut rest) = (Vec::new(), text.as_str());
        while !rest.is_empty() && lines.len() < most {
            let ends: Vec<_> = rest.char_indices().map(|(at, c)| at + c.len_utf8()).collect();
            let fitting = ends.partition_point(|end| self.width(&rest[..*end], size) <= width);
            let end = ends[fitting.saturating_sub(1)];
            let is_cut = end < rest.len();
            let end = rest[..end].rfind(' ').filter(|_| is_cut).unwrap_or(end);
            let mark = if is_cut && lines.len() + 1 == most { "…" } else { "" };
            lines.push(format!("{}{mark}", &rest[..end]));
            rest = rest[end..].trim_start();
        }
        lines
    }
}
