//! What the runner divides among its threads.

use serde::{Deserialize, Serialize};

use crate::{Remap, Result, State};

/// How much work an entity is for the runner, in points. Without it an entity counts as one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Workload(pub u32);

impl State for Workload {
    const NAME: &'static str = "Workload";

    fn remap(&self, piece: &Remap) -> Result<Option<Self>> {
        Ok(Some(Self(piece.sources().len() as u32)))
    }
}
