//! Which things collide with which.

use pbd2d_core::{Result, check};
use serde::{Deserialize, Serialize};

pub(crate) fn check_layers(layers: &[u32]) -> Result<()> {
    check::each(check::between(0, u32::BITS - 1))(layers)
}

/// The layers that something is on and those that it collides with, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    layers: u32,
    mask: u32,
}

impl Filter {
    pub(crate) fn new(layers: &[u32], mask: Option<&[u32]>) -> Self {
        let bits = |layers: &[u32]| layers.iter().fold(0, |bits, layer| bits | 1 << layer);
        Self { layers: bits(layers), mask: mask.map_or(u32::MAX, bits) }
    }

    /// On these `layers`, from 0 to 31, and colliding with those of `mask`, or else with all.
    pub fn checked(layers: &[u32], mask: Option<&[u32]>) -> Result<Self> {
        check_layers(layers).map_err(|error| error.in_field("layers"))?;
        mask.map_or(Ok(()), check_layers).map_err(|error| error.in_field("mask"))?;
        Ok(Self::new(layers, mask))
    }

    /// Its layers and its mask as one number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.layers) << u32::BITS | u64::from(self.mask)
    }

    /// Whether the two are on a common layer.
    #[inline]
    pub fn shares_layer(self, other: Self) -> bool {
        self.layers & other.layers != 0
    }

    /// Whether each is on a layer that the other collides with.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}
