//! What the left button does to the scene.

use pbd2d::{Edit, Id, Probe, Result, World, glam::DVec2, state::Points};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Grab,
    Lock,
    Unlock,
    Cut,
    Delete,
}

impl Tool {
    /// In the order of their keys, from 1.
    pub const ALL: [Self; 5] = [Self::Grab, Self::Lock, Self::Unlock, Self::Cut, Self::Delete];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Grab => "Drag a body to move it, or click to inspect it",
            Self::Lock => "Click a body to hold its nearest point in place",
            Self::Unlock => "Click a body to free its nearest point",
            Self::Cut => "Drag a line across bodies",
            Self::Delete => "Click a body to remove it",
        }
    }

    /// Uses a tool that works by a click on a point.
    pub fn click(self, world: &mut World, (body, point): (Id, u32)) -> Result<()> {
        match self {
            Self::Lock => world.lock(body, point)?,
            Self::Unlock => world.unlock(body, Some(point))?,
            Self::Delete => _ = world.remove(body),
            Self::Grab | Self::Cut => {}
        }
        Ok(())
    }
}

/// The point nearest to `place`, among the bodies that come within `reach` of it.
pub fn pick(world: &World, place: DVec2, reach: f64) -> Option<(Id, u32)> {
    let nearest = |body| {
        let points = world.get::<Points>(body)?;
        let distances = points.positions().iter().map(|at| at.distance(place)).zip(0..);
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(far, point)| (far, (body, point)))
    };
    let among = |bodies: Vec<Id>| {
        bodies.into_iter().filter_map(nearest).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    };
    among(world.entities_at(place))
        .or_else(|| among(world.entities_in_box(place - reach, place + reach)))
}
