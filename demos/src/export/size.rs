//! The size of a picture.

use std::{ops::RangeInclusive, str::FromStr};

use pbd2d::glam::DVec2;

const SIDES: RangeInclusive<u16> = 16..=4096;

/// A width and a height in pixels, written `WxH`.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub width: u16,
    pub height: u16,
}

impl Size {
    pub fn as_dvec2(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
        let sides = text.split_once(['x', 'X']);
        let size = sides.and_then(|(w, h)| Some(Self { width: side(w)?, height: side(h)? }));
        let (least, most) = SIDES.into_inner();
        size.ok_or_else(|| {
            format!("expected a size like 800x600, each side from {least} to {most}")
        })
    }
}
