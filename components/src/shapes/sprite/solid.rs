//! Which pixels of an image are the body.

use pbd2d_core::Value;
use serde::{Deserialize, Serialize};

use crate::shapes::Texture;

/// How far from black or white a mask's pixels may be, of 255.
const PURE: u8 = 24;

/// What makes a pixel of a [`Sprite`](super::Sprite) solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SolidPixels {
    /// Its alpha. The body wears the image.
    #[default]
    Opaque,
    /// Its brightness, as in a white shape on black. The body has a plain colour.
    Bright,
    /// Its darkness, as in a black shape on white. The body has a plain colour.
    Dark,
}

impl Value for SolidPixels {}

impl SolidPixels {
    /// How solid each pixel is, of 255.
    pub(super) fn levels(self, texture: &Texture) -> Vec<u8> {
        let level = |&[red, green, blue, alpha]: &[u8; 4]| {
            // The luma of Rec. 709, in 256ths.
            let luma = (54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) / 256;
            let share = match self {
                Self::Opaque => 255,
                Self::Bright => luma,
                Self::Dark => 255 - luma,
            };
            (share * u32::from(alpha) / 255) as u8
        };
        texture.rgba().as_chunks().0.iter().map(level).collect()
    }

    /// How to trace an opaque image that is nearly all black and white. Its upper left corner is taken for the background.
    pub(super) fn of_mask(texture: &Texture) -> Option<Self> {
        let pixels = texture.rgba().as_chunks::<4>().0;
        let share = |is_pure: fn(u8) -> bool| {
            pixels.iter().filter(|pixel| pixel[..3].iter().copied().all(is_pure)).count() as f64
                / pixels.len() as f64
        };
        let (black, white) = (share(|value| value <= PURE), share(|value| value >= u8::MAX - PURE));
        let is_mask = pixels.iter().all(|pixel| pixel[3] == u8::MAX)
            && black.min(white) > 0.0
            && black + white > 0.8;
        is_mask.then_some(if pixels[0][1] < 128 { Self::Bright } else { Self::Dark })
    }
}
