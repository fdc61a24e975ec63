//! One palette for all frames of a GIF, grown as colours turn up.
//!
//! The pictures are flat colours with smoothed edges. Flat colours get exact entries, so that they
//! neither shift nor flicker, and the blends along edges share near ones.

use std::{cmp::Reverse, collections::HashMap};

pub type Rgb = [u8; 3];

/// The index of "as in the frame before".
pub const UNCHANGED: u8 = 0;
const ENTRIES: usize = 256;
/// A colour counts as flat if one frame has this many pixels of it side by side.
const FLAT_RUN: usize = 12;

pub struct Palette {
    entries: Vec<Rgb>,
    indices: HashMap<Rgb, u8>,
}

impl Palette {
    pub fn new() -> Self {
        Self { entries: vec![[0; 3]], indices: HashMap::new() }
    }

    /// The index of each pixel, where `None` is [`UNCHANGED`].
    pub fn index(&mut self, pixels: &[Option<Rgb>]) -> Vec<u8> {
        let runs = || pixels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
        let mut newcomers = HashMap::<Rgb, (usize, usize)>::new();
        for (color, length) in runs() {
            if let Some(color) = color.filter(|color| !self.indices.contains_key(color)) {
                let (count, longest) = newcomers.entry(color).or_default();
                (*count, *longest) = (*count + length, length.max(*longest));
            }
        }
        let mut newcomers: Vec<_> = newcomers.into_iter().collect();
        newcomers.sort_unstable_by_key(|(color, (count, _))| (Reverse(*count), *color));
        for (color, (_, longest)) in newcomers {
            self.admit(color, longest >= FLAT_RUN);
        }

        let mut indices = Vec::with_capacity(pixels.len());
        for (color, length) in runs() {
            let index = color.map_or(UNCHANGED, |color| self.indices[&color]);
            indices.resize(indices.len() + length, index);
        }
        indices
    }

    fn admit(&mut self, color: Rgb, flat: bool) {
        let distances = self.entries.iter().map(|entry| distance_squared(*entry, color));
        let nearest = distances.zip(0..=u8::MAX).skip(1).min();
        // The fuller the palette, the more a colour must differ, which leaves room for latecomers.
        let used = self.entries.len();
        let tolerance = if flat { used / 32 } else { 10 + used / 10 };
        let index = match nearest {
            Some((distance, index)) if used == ENTRIES || distance <= tolerance.pow(2) => index,
            _ => {
                self.entries.push(color);
                used as u8
            }
        };
        self.indices.insert(color, index);
    }

    /// Red, green and blue of every entry.
    pub fn bytes(&self) -> &[u8] {
        self.entries.as_flattened()
    }
}

fn distance_squared(a: Rgb, b: Rgb) -> usize {
    a.into_iter().zip(b).map(|(a, b)| usize::from(a.abs_diff(b)).pow(2)).sum()
}
