//! The files that the viewer writes: the trace, GIFs, screenshots, plots and schedules.

use std::path::Path;

use macroquad::texture::get_screen_data;
use pbd2d::{Error, OutputFile, Result, Simulation};
use tiny_skia::{IntSize, Pixmap};

use super::disk::Disk;
use crate::{
    draw::{Framing, View},
    editor::Store,
    export::{
        Gif, Size, Trace,
        plot::{Panel, PlotFile},
    },
};

/// The longer side of a GIF, in pixels.
const GIF_SIDE: f64 = 640.0;
/// A GIF waits in memory, so it ends by itself after so many frames.
const MOST_GIF_FRAMES: u32 = 3600;

/// What is written as the simulation steps.
#[derive(Default)]
pub struct Recording {
    pub trace: Option<Trace>,
    /// With its name, and the frames that it has seen.
    gif: Option<(Gif, String, u32)>,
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
        let (name, size) = (unused_name("gif"), Size { width, height });
        let gif = Gif::new(OutputFile::create(&name)?, Some(size), &Framing::of(view));
        self.gif = Some((gif, name, 0));
        Ok(())
    }

    /// Writes the GIF, if one has been begun, and returns its name.
    pub fn finish_gif(&mut self, simulation: &Simulation) -> Option<Result<String>> {
        self.gif.take().map(|(gif, name, _)| gif.finish(simulation).map(|()| name))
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

/// Writes a new file in the working directory, and returns its name.
pub fn save(extension: &str, bytes: &[u8]) -> Result<String> {
    let name = unused_name(extension);
    Disk.write(Path::new(&name), bytes).map(|()| name)
}

/// The same for a plot, as PNG or SVG.
pub fn save_plot(extension: &str, panel: Panel) -> Result<String> {
    let name = unused_name(extension);
    PlotFile::create(Path::new(&name))?.write(vec![panel]).map(|()| name)
}

fn unused_name(extension: &str) -> String {
    let mut names = (1u64..).map(|number| format!("pbd2d-{number}.{extension}"));
    names.find(|name| Path::new(name).symlink_metadata().is_err()).unwrap_or_default()
}
