//! Asking what is where.

mod form;
mod grid;
mod index;
mod volume;

pub use volume::Volume;

use std::cell::Cell;

use glam::DVec2;
use pbd2d_components::contacts::{Filter, HalfPlane, Surface};
use pbd2d_core::{Id, Registry, Result, World, check};

use crate::maths::box_tree::{Corners, meet, pad};
use form::time_to_plane;
use index::Index;

pub(crate) fn register(registry: &mut Registry) {
    index::register(registry);
}

/// Where a probe meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body, obstacle or ground.
    pub entity: Id,
    /// The place on its surface, in metres.
    pub place: DVec2,
    /// The unit normal there, facing the probe.
    pub normal: DVec2,
    /// How far the probe has come by then, in metres.
    pub distance: f64,
}

/// Questions about the bodies, obstacles and grounds of a [`World`], as they stand between frames.
///
/// Bodies count whether or not they collide, with their collision radius if they do. A ring is its edges, not what they
/// enclose. `accept` picks the entities that count: `|_| true`, [`Probe::on_layers`] or a test of your own. Of hits at one
/// distance, the lowest id comes first.
pub trait Probe: pbd2d_core::Sealed {
    /// The first surface on the way from `from` to `to`. A ray that starts inside a solid leaves it unnoticed.
    fn cast_ray(&self, from: DVec2, to: DVec2, accept: impl Fn(Id) -> bool) -> Option<Hit>;

    /// The first surface of each entity on that way, the nearest first.
    fn cast_ray_through(
        &self,
        from: impl Into<DVec2>,
        to: impl Into<DVec2>,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Vec<Hit>>;

    /// The first surface that a volume touches as it moves by `path`, in metres. What it overlaps at the start is met at the
    /// distance 0, at its first corner.
    fn cast_volume(
        &self,
        volume: &Volume,
        path: impl Into<DVec2>,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Option<Hit>>;

    /// The nearest place of anything that is `within` so many metres. From inside something, that is `place` itself.
    fn nearest(
        &self,
        place: impl Into<DVec2>,
        within: f64,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Option<Hit>>;

    /// The entities that reach into a volume, by id.
    fn entities_in(&self, volume: &Volume, accept: impl Fn(Id) -> bool) -> Result<Vec<Id>>;

    /// The entities that cover `place`, by id.
    fn entities_at(&self, place: DVec2) -> Vec<Id>;

    /// The entities that reach into the box with these two opposite corners, by id.
    fn entities_in_box(&self, corner: DVec2, opposite: DVec2) -> Vec<Id>;

    /// Accepts the colliders, obstacles and grounds that are on any of these layers, from 0 to 31.
    fn on_layers(&self, layers: &[u32]) -> Result<impl Fn(Id) -> bool + Copy>;
}

fn is_before(hit: &Hit, other: &Hit) -> bool {
    (hit.distance, hit.entity) < (other.distance, other.entity)
}

fn finite(name: &str, place: impl Into<DVec2>) -> Result<DVec2> {
    let place = place.into();
    check::field(name, &place, |_| Ok(())).map(|()| place)
}

/// The box around one that moves by `path`.
#[inline(always)]
fn swept((min, max): Corners, path: DVec2) -> Corners {
    (min.min(min + path), max.max(max + path))
}

/// Whether a box that moves by `path` may come to meet another.
#[inline(always)]
fn sweeps((min, max): Corners, path: DVec2, other: Corners) -> bool {
    let (offset, size) = ((other.0 + other.1) - (min + max), (other.1 - other.0) + (max - min));
    meet(swept((min, max), path), other)
        && path.perp_dot(offset).abs() <= path.perp().abs().dot(size) * (1.0 + 1e-9)
}

/// Offers each entity's first hit. `offer` returns the distance beyond which no more are wanted.
#[inline(always)]
fn cast(world: &World, from: DVec2, path: DVec2, mut offer: impl FnMut(Hit) -> f64) {
    Index::read(world, |index| {
        let (length, left) = (path.length(), Cell::new(path));
        let mut offer = |entity, (time, normal): (f64, DVec2)| {
            let wanted =
                offer(Hit { entity, place: from + path * time, normal, distance: length * time });
            left.set(path * (wanted / length * (1.0 + 1e-9)).min(1.0));
        };
        for &(id, at, normal) in &index.grounds {
            time_to_plane(from - at, path, normal)
                .into_iter()
                .for_each(|time| offer(id, (time, normal)));
        }
        index.search(
            swept((from, from), path),
            |other| sweeps((from, from), left.get(), other),
            |id, form| {
                form.cast_ray(from, path).into_iter().for_each(|meeting| offer(id, meeting));
            },
        );
    });
}

/// How far a volume's lowest corner is above a ground, and that corner.
fn lowest(volume: &Volume, at: DVec2, normal: DVec2) -> (f64, DVec2) {
    let heights =
        volume.corners.iter().map(|corner| (normal.dot(*corner - at) - volume.radius, *corner));
    heights.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

impl Probe for World {
    fn cast_ray(&self, from: DVec2, to: DVec2, accept: impl Fn(Id) -> bool) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        cast(self, from, to - from, |hit| {
            if first.is_none_or(|first| is_before(&hit, &first)) && accept(hit.entity) {
                first = Some(hit);
            }
            first.map_or(f64::INFINITY, |first| first.distance)
        });
        first
    }

    fn cast_ray_through(
        &self,
        from: impl Into<DVec2>,
        to: impl Into<DVec2>,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Vec<Hit>> {
        let (from, to, mut hits) = (finite("from", from)?, finite("to", to)?, Vec::new());
        cast(self, from, to - from, |hit| {
            hits.extend(accept(hit.entity).then_some(hit));
            f64::INFINITY
        });
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.entity.cmp(&b.entity)));
        Ok(hits)
    }

    fn cast_volume(
        &self,
        volume: &Volume,
        path: impl Into<DVec2>,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Option<Hit>> {
        let (path, bounds) = (volume.check().and(finite("path", path))?, volume.bounds());
        let at_once = ((0.0, -path.normalize_or(DVec2::NEG_Y)), volume.corners[0]);
        let mut first = None::<Hit>;
        let mut offer = |entity, meeting: Option<((f64, DVec2), DVec2)>| {
            let hit = meeting.map(|((time, normal), place)| Hit {
                entity,
                place,
                normal,
                distance: path.length() * time,
            });
            first = hit
                .filter(|hit| first.is_none_or(|first| is_before(hit, &first)) && accept(entity))
                .or(first);
        };
        Index::read(self, |index| {
            for &(id, at, normal) in &index.grounds {
                let (height, corner) = lowest(volume, at, normal);
                let meeting =
                    |time| ((time, normal), corner + path * time - normal * volume.radius);
                offer(
                    id,
                    if height <= 0.0 {
                        Some(at_once)
                    } else {
                        time_to_plane(normal * height, path, normal).map(meeting)
                    },
                );
            }
            index.search(
                swept(bounds, path),
                |other| sweeps(bounds, path, other),
                |id, form| {
                    offer(
                        id,
                        if form.overlaps(volume) {
                            Some(at_once)
                        } else {
                            form.cast_volume(volume, path)
                        },
                    );
                },
            );
        });
        Ok(first)
    }

    fn nearest(
        &self,
        place: impl Into<DVec2>,
        within: f64,
        accept: impl Fn(Id) -> bool,
    ) -> Result<Option<Hit>> {
        check::require(within >= 0.0, "must not be negative", &within)
            .map_err(|error| error.in_field("within"))?;
        let (place, within, mut best) = (finite("place", place)?, Cell::new(within), None::<Hit>);
        let mut offer = |entity, (distance, place, normal)| {
            let hit = Hit { entity, place, normal, distance };
            if distance <= within.get()
                && best.is_none_or(|best| is_before(&hit, &best))
                && accept(entity)
            {
                best = Some(hit);
                within.set(distance);
            }
        };
        Index::read(self, |index| {
            for &(id, at, normal) in &index.grounds {
                let height = normal.dot(place - at).max(0.0);
                offer(id, (height, place - normal * height, normal));
            }
            let reach = || within.get() * (1.0 + 1e-9);
            let bounds = || pad((place, place), reach());
            index.search(
                bounds(),
                |other| meet(bounds(), other),
                |id, form| {
                    form.nearest(place, reach()).into_iter().for_each(|found| offer(id, found))
                },
            );
        });
        Ok(best)
    }

    fn entities_in(&self, volume: &Volume, accept: impl Fn(Id) -> bool) -> Result<Vec<Id>> {
        volume.check().map(|()| overlapping(self, volume, accept))
    }

    fn entities_at(&self, place: DVec2) -> Vec<Id> {
        overlapping(self, &Volume::circle(place, 0.0), |_| true)
    }

    fn entities_in_box(&self, corner: DVec2, opposite: DVec2) -> Vec<Id> {
        let (min, max) = (corner.min(opposite), corner.max(opposite));
        overlapping(
            self,
            &Volume {
                corners: [min, min.with_x(max.x), max, max.with_x(min.x)].into(),
                radius: 0.0,
            },
            |_| true,
        )
    }

    fn on_layers(&self, layers: &[u32]) -> Result<impl Fn(Id) -> bool + Copy> {
        let wanted = Filter::checked(layers, None)?;
        Ok(move |id| {
            let filter = self
                .get::<Surface>(id)
                .map(|surface| surface.filter)
                .or_else(|| Some(self.get::<HalfPlane>(id)?.filter));
            filter.is_some_and(|filter| filter.shares_layer(wanted))
        })
    }
}

fn overlapping(world: &World, volume: &Volume, accept: impl Fn(Id) -> bool) -> Vec<Id> {
    let mut found = Vec::new();
    Index::read(world, |index| {
        found.extend(
            index
                .grounds
                .iter()
                .filter(|(_, at, normal)| lowest(volume, *at, *normal).0 <= 0.0)
                .map(|ground| ground.0),
        );
        index.search(
            volume.bounds(),
            |_| true,
            |id, form| found.extend(form.overlaps(volume).then_some(id)),
        );
    });
    found.retain(|id| accept(*id));
    found.sort_unstable();
    found.dedup();
    found
}
