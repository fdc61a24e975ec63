//! The files that the viewer writes: the trace, GIFs, screenshots, plots and schedules.

use macroquad::texture::get_screen_data;
use pbd2d::{Error, Result, Simulation};
use tiny_skia::{IntSize, Pixmap};

use super::host::Export;
use crate::{
    draw::{Framing, View},
    export::{Gif, Size, Trace},
};

/// The longer side of a GIF, in pixels.
const GIF_SIDE: f64 = 640.0;
/// A GIF waits in memory, so it ends by itself after so many frames.
const MOST_GIF_FRAMES: u32 = 3600;

/// What is written as the simulation steps.
#[derive(Default)]
pub struct Recording {
    pub trace: Option<Trace>,
    /// With its file, and the frames that it has seen.
    gif: Option<(Gif, Export, u32)>,
    /// Why the trace could not be written. The window closes on it.
    pub failure: Option<Error>,
}

impl Recording {
    pub fn observe(&mut self, simulation: &Simulation) {
        if let Some((gif, _, frames)) = &mut self.gif {
            gif.observe(simulation);
            *frames += 1;
        }
        if let Some(trace) = self.trace.as_mut().filter(|_| self.failure.is_none()) {
            self.failure = trace.observe(simulation.world()).err();
        }
    }

    pub fn is_filming(&self) -> bool {
        self.gif.is_some()
    }

    pub fn is_gif_full(&self) -> bool {
        self.gif.as_ref().is_some_and(|(_, _, frames)| *frames >= MOST_GIF_FRAMES)
    }

    /// Begins a GIF of what `view` shows.
    pub fn start_gif(&mut self, view: &View) -> Result<()> {
        let pixels = view.size * GIF_SIDE / view.size.max_element();
        let [width, height] = pixels.to_array().map(|side| (side as u16).max(16));
        let gif = Gif::new(Some(Size { width, height }), &Framing::of(view));
        self.gif = Some((gif, Export::create("gif")?, 0));
        Ok(())
    }

    /// Writes the GIF, if one has been begun, and returns its name.
    pub fn finish_gif(&mut self, simulation: &Simulation) -> Option<Result<String>> {
        self.gif.take().map(|(gif, file, _)| file.write(&gif.finish(simulation)?))
    }
}

/// Saves what has been drawn in the window, and returns the file's name.
pub fn screenshot() -> Result<String> {
    let image = get_screen_data();
    let size = IntSize::from_wh(image.width.into(), image.height.into());
    let pixmap = size.and_then(|size| {
        // OpenGL's rows go upwards, and its alpha is whatever blending has left.
        let rows = image.get_image_data().chunks(image.width.into()).rev();
        let bytes = rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue, u8::MAX]);
        Pixmap::from_vec(bytes.collect(), size)
    });
    let bytes = pixmap.and_then(|pixmap| pixmap.encode_png().ok());
    save("png", &bytes.ok_or_else(|| Error::input("the window has no picture"))?)
}

/// Writes a new file, and returns its name.
pub fn save(extension: &str, bytes: &[u8]) -> Result<String> {
    Export::create(extension)?.write(bytes)
}
