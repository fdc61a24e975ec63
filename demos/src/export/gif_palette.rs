//! The palette of one picture of a GIF.
//!
//! The pictures are flat colours with smoothed edges. Flat colours get exact entries, so that they
//! neither shift nor flicker, and Wu's quantiser deals out the rest.

use std::{cmp::Reverse, collections::BTreeMap};

use quantette::{
    PaletteCounts, PaletteSize,
    deps::palette::Srgb,
    wu::{BinnerU8x3, WuU8x3},
};

pub type Rgb = [u8; 3];
/// The same in a map, where comparing arrays would cost a call each time.
type Key = (u8, u8, u8);

/// The index of "as in the picture before".
pub const UNCHANGED: u8 = 0;
/// A colour counts as flat if the picture has this many pixels of it side by side.
const FLAT_RUN: usize = 12;
const MOST_FLAT: usize = 127;
const ENTRIES: usize = 256;

/// A palette for the pixels that have `changed`, and the index of every pixel.
pub fn index(pixels: &[Rgb], changed: &[bool]) -> (Vec<Rgb>, Vec<u8>) {
    let new = || pixels.iter().zip(changed).map(|(color, changed)| changed.then_some(color));
    let mut counts = BTreeMap::<Key, u32>::new();
    new().flatten().for_each(|color| *counts.entry(Key::from(*color)).or_default() += 1);
    let long_runs = pixels.chunk_by(|a, b| a == b).filter(|run| run.len() >= FLAT_RUN);
    let mut flat = Vec::from_iter(
        long_runs.filter_map(|run| Some((Reverse(*counts.get(&run[0].into())?), run[0]))),
    );
    flat.sort_unstable();
    flat.dedup();
    let mut palette = vec![[0; 3]];
    palette.extend(flat.iter().take(MOST_FLAT).map(|(_, color)| color));

    let blends = counts.iter().filter(|(color, _)| !palette[1..].contains(&Rgb::from(**color)));
    let (colors, weights) = blends.map(|(color, count)| (Srgb::<u8>::from(*color), *count)).unzip();
    let blends = PaletteCounts::new(colors, weights).ok();
    if let Some(quantiser) =
        blends.and_then(|blends| WuU8x3::run_palette_counts(&blends, BinnerU8x3::rgb()))
    {
        let room = PaletteSize::from_usize_clamped(ENTRIES - palette.len());
        palette.extend(quantiser.palette(room).iter().map(|color| Rgb::from(*color)));
    }
    let nearest = |color: Rgb| {
        let distance = |entry: &Rgb| {
            entry.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
        };
        palette
            .iter()
            .map(distance)
            .zip(0..=u8::MAX)
            .skip(1)
            .min()
            .map_or(UNCHANGED, |(_, index)| index)
    };
    let indices =
        BTreeMap::from_iter(counts.into_keys().map(|color| (color, nearest(color.into()))));
    let indices =
        new().map(|color| color.map_or(UNCHANGED, |color| indices[&Key::from(*color)])).collect();
    (palette, indices)
}
