//! What constraints are measured by. With C, the compliance α and the multiplier λ of each row:
//!
//! ```text
//! error = C        residual = C + α·λ/h²        energy = C²/(2α)
//! ```

use glam::DVec2;
use pbd2d_components::body::Points;
use pbd2d_components::constraints::{Constraints, Rest, batches_of, scratch_of};
use pbd2d_components::geometry::pick;
use pbd2d_core::{Work, World};

use super::runs::is_soft;
use crate::body::Errors;

/// One row of a constraint, as it stands.
#[derive(Clone, Copy)]
pub struct Row {
    pub error: f64,
    /// Its compliance, as a multiple of that of its set.
    pub softness: f64,
    /// What errors and residuals are shown as shares of. With 0 they count as none.
    pub unit: f64,
}

impl Row {
    /// One that is shown as it is.
    pub fn plain(error: f64) -> [Self; 1] {
        [Self { error, softness: 1.0, unit: 1.0 }]
    }

    /// One that is shown as a strain.
    pub fn off(now: f64, rest: f64) -> [Self; 1] {
        [Self { error: now - rest, softness: 1.0, unit: rest }]
    }

    fn shown(&self, value: f64) -> f64 {
        if self.unit == 0.0 { 0.0 } else { value / self.unit }
    }
}

/// A kind of constraint, by what gives its rows.
pub struct Gauge<Kind, const N: usize, R, const ROWS: usize> {
    rows: fn([DVec2; N], R) -> [Row; ROWS],
    kind: std::marker::PhantomData<Kind>,
}

/// The compliance of a set under a push or a pull, unless it gives way to that freely.
fn compliance<Kind, const N: usize, R: Rest>(
    set: &Constraints<Kind, N, R>,
    pushes: bool,
) -> Option<f64> {
    let (stiffness, compliance) =
        set.compression().filter(|_| pushes).unwrap_or((set.stiffness(), set.compliance()));
    (stiffness > 0.0).then_some(compliance)
}

/// The sum of something over the bodies with a `T`, in the same order in every run.
pub fn sum_over<T: hecs::Component>(world: &World, measure: impl Fn(&Points, &T) -> f64) -> f64 {
    let mut sum = 0.0;
    Errors::of_bodies(world, |_, points, own: &T| sum += measure(points, own));
    sum
}

impl<Kind: hecs::Component, const N: usize, R: Rest, const ROWS: usize> Gauge<Kind, N, R, ROWS> {
    pub const fn new(rows: fn([DVec2; N], R) -> [Row; ROWS]) -> Self {
        Self { rows, kind: std::marker::PhantomData }
    }

    /// A constraint that is free to give way has none.
    pub fn error(&self, world: &World) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, set: &Constraints<Kind, N, R>| {
            for (corners, rest) in set.iter() {
                let rows = (self.rows)(pick(points.positions(), corners), rest);
                errors.add(length(rows.map(|row| {
                    compliance(set, row.error < 0.0).map_or(0.0, |_| row.shown(row.error))
                })));
            }
        })
    }

    /// Soft bodies whose multipliers have not been kept are left out.
    pub fn residual(&self, world: &World, h: f64) -> Option<f64> {
        Errors::of_bodies(world, |errors, points, set: &Constraints<Kind, N, R>| {
            let (layout, multipliers) = (batches_of(set), &scratch_of(set).multipliers);
            if is_soft(set) && multipliers.is_empty() {
                return;
            }
            for (index, (batch, filled)) in layout.placed().zip(&layout.filled).enumerate() {
                for lane in 0..usize::from(*filled) {
                    let rows = (self.rows)(
                        pick(points.positions(), batch.points.map(|lanes| lanes[lane])),
                        batch.rest[lane],
                    );
                    errors.add(length::<ROWS>(std::array::from_fn(|place| {
                        let (row, total) = (
                            rows[place],
                            multipliers
                                .get(index * ROWS + place)
                                .map_or(0.0, |totals| totals[lane]),
                        );
                        let pushes = if total == 0.0 { row.error < 0.0 } else { total > 0.0 };
                        let borne = |compliance| {
                            if total == 0.0 {
                                0.0
                            } else {
                                compliance * row.softness * total / (h * h)
                            }
                        };
                        compliance(set, pushes)
                            .map_or(0.0, |compliance| row.shown(row.error + borne(compliance)))
                    })));
                }
            }
        })
    }

    pub fn energy(&self, world: &World) -> f64 {
        sum_over(world, |points, set: &Constraints<Kind, N, R>| {
            let rows = set
                .iter()
                .take_while(|_| is_soft(set))
                .flat_map(|(corners, rest)| (self.rows)(pick(points.positions(), corners), rest));
            let stored = |row: Row| {
                let compliance = compliance(set, row.error < 0.0)? * row.softness;
                (compliance > 0.0).then(|| row.error * row.error / (2.0 * compliance))
            };
            rows.filter_map(stored).sum()
        })
    }

    pub fn work(&self, world: &World) -> Option<Work> {
        let mut sets = world.ecs().query::<&Constraints<Kind, N, R>>();
        let count = sets.iter().map(|set| set.iter().len()).reduce(|a, b| a + b)?;
        Some(Work::new(count, "constraints"))
    }
}

fn length<const ROWS: usize>(values: [f64; ROWS]) -> f64 {
    values.iter().map(|value| value * value).sum::<f64>().sqrt()
}

/// The three methods of a system that a [`Gauge`] answers.
macro_rules! measured_by {
    ($gauge:expr) => {
        fn error(&self, world: &World) -> Option<f64> {
            $gauge.error(world)
        }

        fn residual(&self, world: &World, dt: f64) -> Option<f64> {
            $gauge.residual(world, dt)
        }

        fn work(&self, world: &World) -> Option<pbd2d_core::Work> {
            $gauge.work(world)
        }
    };
}
pub(crate) use measured_by;
