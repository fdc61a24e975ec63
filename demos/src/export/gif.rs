//! A run as a looping GIF that plays in real time.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use pbd2d::{Error, OutputFile, Result, Simulation};

use super::{
    Size,
    gif_palette::{self, Rgb, UNCHANGED},
    raster::Raster,
};
use crate::draw::Framing;

const DEFAULT_SIZE: Size = Size { width: 640, height: 360 };
/// At 60 frames a second this takes every third, which a whole delay matches exactly.
const MOST_PICTURES_A_SECOND: f64 = 25.0;
/// In hundredths of a second. Browsers stretch shorter delays to a tenth of a second.
const LEAST_DELAY: u16 = 2;

/// An animation being drawn. Pictures wait in memory, compressed.
pub struct Gif {
    size: Size,
    raster: Raster,
    /// The pixels of the last picture.
    drawn: Vec<Rgb>,
    /// Each picture, with the simulated time at which it appears.
    pictures: Vec<(f64, Frame<'static>)>,
    next_frame: u64,
}

impl Gif {
    pub fn new(size: Option<Size>, framing: &Framing) -> Self {
        let size = size.unwrap_or(DEFAULT_SIZE);
        Self {
            size,
            raster: Raster::new(size, framing),
            drawn: Vec::new(),
            pictures: Vec::new(),
            next_frame: 0,
        }
    }

    /// Draws the present frame if it is due.
    pub fn observe(&mut self, simulation: &Simulation) {
        let world = simulation.world();
        if world.frame() >= self.next_frame {
            let stride = (world.timing().rate / MOST_PICTURES_A_SECOND).ceil();
            self.next_frame = world.frame() + stride as u64;
            self.draw(simulation);
        }
    }

    /// Draws the present frame as the last, and writes the file.
    pub fn write(self, simulation: &Simulation, mut file: OutputFile) -> Result<()> {
        self.encode(simulation, &mut file).map_err(|cause| file.failure(&cause))?;
        file.commit()
    }

    /// The same, into memory.
    pub fn finish(self, simulation: &Simulation) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.encode(simulation, &mut bytes).map_err(|cause| Error::input(cause.to_string()))?;
        Ok(bytes)
    }

    /// Keeps the pixels that have changed, if any have.
    fn draw(&mut self, simulation: &Simulation) {
        let pixels = self.raster.draw(simulation).pixels().iter();
        let pixels = Vec::from_iter(pixels.map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]));
        let changed = Vec::from_iter(
            pixels.iter().enumerate().map(|(at, color)| self.drawn.get(at) != Some(color)),
        );
        let (palette, indices) = gif_palette::index(&pixels, &changed);
        self.drawn = pixels;
        if let Some(mut picture) = crop(&indices, self.size.width.into()) {
            picture.palette = Some(palette.into_flattened());
            picture.make_lzw_pre_encoded();
            self.pictures.push((simulation.world().time(), picture));
        }
    }

    fn encode(
        mut self,
        simulation: &Simulation,
        into: &mut dyn Write,
    ) -> Result<(), EncodingError> {
        self.draw(simulation);
        let (Size { width, height }, end) = (self.size, simulation.world().time());
        let mut encoder = Encoder::new(into, width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        let mut pictures = self.pictures.drain(..).peekable();
        while let Some((from, mut picture)) = pictures.next() {
            let until = pictures.peek().map_or(end, |(time, _)| *time);
            // Rounding the moments and not the delays keeps the errors from adding up.
            let delay = (until * 100.0).round() - (from * 100.0).round();
            picture.delay = (delay as u16).max(LEAST_DELAY);
            encoder.write_lzw_pre_encoded_frame(&picture)?;
        }
        encoder.into_inner().map(|_| ())
    }
}

/// The smallest rectangle that holds every change.
fn crop(indices: &[u8], width: usize) -> Option<Frame<'static>> {
    let changed = |index: &u8| *index != UNCHANGED;
    let top = indices.iter().position(changed)? / width;
    let bottom = indices.iter().rposition(changed)? / width;
    let rows = || indices.chunks(width).take(bottom + 1).skip(top);
    let left = rows().filter_map(|row| row.iter().position(changed)).min()?;
    let right = rows().filter_map(|row| row.iter().rposition(changed)).max()?;
    Some(Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: rows().flat_map(|row| &row[left..=right]).copied().collect(),
        ..Frame::default()
    })
}
