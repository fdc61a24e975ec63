//! One frame as a PNG.

use std::io::Write;

use pbd2d::{OutputFile, Result, Simulation};

use super::{Size, raster::Raster};
use crate::draw::Framing;

const DEFAULT_SIZE: Size = Size { width: 1280, height: 720 };

pub fn write_png(mut file: OutputFile, size: Option<Size>, simulation: &Simulation) -> Result<()> {
    let framing = Framing::present(simulation.world());
    let mut raster = Raster::new(size.unwrap_or(DEFAULT_SIZE), &framing);
    let bytes = raster.draw(simulation).encode_png().map_err(|cause| file.failure(&cause))?;
    file.write_all(&bytes).map_err(|cause| file.failure(&cause))?;
    file.commit()
}
