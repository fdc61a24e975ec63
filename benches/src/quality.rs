//! The quality limits, measured alike for every engine from positions and velocities.

mod measures;

use glam::DVec2;

use crate::scenes::{Scene, SceneName, WATER_SPACING};

/// How deep a point may be in another body, or beyond the bin, in metres.
const MAX_DEPTH: f64 = 0.01;

/// Something that a run must keep small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// |length / rest length − 1|, averaged over all edges and the last half of the frames.
    EdgeStrain,
    /// The worst |area / rest area − 1| of any body in the last half of the frames.
    AreaError,
    /// The worst |total length / rest length − 1| of the chain in any frame.
    LengthError,
    /// The deepest that a point was inside another body in any frame, in metres.
    Penetration,
    /// The most points that were over a centimetre outside the bin in any frame, or for water a spacing and a half.
    Escapes,
    /// The mean speed of all points after the last frame, in m/s.
    EndSpeed,
    /// The collision radius that the engine declares, in metres.
    CollisionRadius,
    /// The furthest that the centre of any body was from its start in any frame, in metres.
    Displacement,
    /// The deepest that a corner is inside another body or beyond the bin after the last frame, in metres.
    EndOverlap,
    /// |mean height / that of water at its true density − 1|, once it has settled.
    LevelError,
}

impl Measure {
    /// The largest value that passes.
    pub fn limit(self) -> f64 {
        match self {
            Self::EdgeStrain | Self::LengthError => 0.01,
            Self::AreaError => 0.05,
            Self::Penetration => MAX_DEPTH,
            Self::Escapes => 0.0,
            Self::EndSpeed => 0.07,
            Self::CollisionRadius => 0.03,
            Self::Displacement => 0.25,
            Self::EndOverlap | Self::LevelError => 0.02,
        }
    }
}

/// The figures of one run: a value for each measure that applies to its scene.
#[derive(Clone, Debug)]
pub struct Quality {
    /// Each measure with its value, which is infinite if the state was ever not finite.
    pub figures: Vec<(Measure, f64)>,
}

impl Quality {
    /// The value of `measure`, if it applies to the scene.
    pub fn get(&self, measure: Measure) -> Option<f64> {
        self.figures.iter().find(|figure| figure.0 == measure).map(|figure| figure.1)
    }

    /// The measures that are over their limits.
    pub fn misses(&self) -> impl Iterator<Item = Measure> {
        self.figures
            .iter()
            .filter(|(measure, value)| *value > measure.limit())
            .map(|figure| figure.0)
    }

    /// Whether every limit is met.
    pub fn passes(&self) -> bool {
        self.misses().next().is_none()
    }

    /// Keeps the worse of each figure, given another run of the same scene.
    pub fn keep_worst(&mut self, other: &Self) {
        for (own, other) in self.figures.iter_mut().zip(&other.figures) {
            own.1 = own.1.max(other.1);
        }
    }
}

/// Gathers the [`Quality`] of one run, a frame at a time.
pub struct Inspector<'a> {
    scene: &'a Scene,
    frames_seen: usize,
    blew_up: bool,
    strain_sum: f64,
    area_error: f64,
    length_error: f64,
    penetration: f64,
    escapes: usize,
    displacement: f64,
    level_error: f64,
}

impl<'a> Inspector<'a> {
    /// Starts on a run that has not been stepped yet.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            frames_seen: 0,
            blew_up: false,
            strain_sum: 0.0,
            area_error: 0.0,
            length_error: 0.0,
            penetration: 0.0,
            escapes: 0,
            displacement: 0.0,
            level_error: f64::INFINITY,
        }
    }

    /// Takes in the positions after a frame. Call it for every frame.
    pub fn observe(&mut self, positions: &[DVec2]) {
        let scene = self.scene;
        self.frames_seen += 1;
        // Comparisons and `max` both ignore NaN, so it would otherwise pass every limit.
        self.blew_up |= !all_finite(positions);
        if let Some(bin) = scene.bin.filter(|_| scene.name.is_water()) {
            let is_out =
                |point: &&DVec2| measures::distance_outside(bin, **point) > 1.5 * WATER_SPACING;
            self.escapes = self.escapes.max(positions.iter().filter(is_out).count());
            return;
        }
        if scene.name.is_rigid() {
            self.displacement = self.displacement.max(measures::furthest_move(scene, positions));
            if let Some(bin) = scene.bin.filter(|_| self.frames_seen == scene.frames) {
                let outside = positions.iter().map(|point| measures::distance_outside(bin, *point));
                self.penetration =
                    outside.fold(measures::deepest_penetration(scene, positions), f64::max);
            }
            return;
        }
        if self.frames_seen > scene.frames / 2 {
            self.strain_sum += measures::mean_edge_strain(scene, positions);
            self.area_error = self.area_error.max(measures::worst_area_error(scene, positions));
        }
        if scene.name == SceneName::Chain {
            self.length_error =
                self.length_error.max(measures::worst_length_error(scene, positions));
        }
        if let Some(bin) = scene.bin {
            self.penetration =
                self.penetration.max(measures::deepest_penetration(scene, positions));
            let outside = positions
                .iter()
                .filter(|&&point| measures::distance_outside(bin, point) > MAX_DEPTH);
            self.escapes = self.escapes.max(outside.count());
        }
    }

    /// Takes in the positions of water that has been settled after the last frame.
    pub fn observe_settled(&mut self, positions: &[DVec2]) {
        let (count, width) = (positions.len() as f64, self.scene.bin.map_or(0.0, |bin| bin.width));
        let level = count * WATER_SPACING * WATER_SPACING / width;
        self.blew_up |= !all_finite(positions);
        self.level_error =
            (2.0 * positions.iter().map(|at| at.y).sum::<f64>() / count / level - 1.0).abs();
    }

    /// Ends the run, given its last velocities and the engine's collision radius in metres.
    pub fn finish(self, velocities: &[DVec2], collision_radius: f64) -> Quality {
        let scene = self.scene;
        assert_eq!(self.frames_seen, scene.frames, "every frame must be observed");
        assert_eq!(velocities.len(), scene.point_count(), "expected a velocity for each point");

        let strain = self.strain_sum / scene.frames.div_ceil(2) as f64;
        let mut figures = match scene.name {
            SceneName::PyramidLarge => vec![(Measure::Displacement, self.displacement)],
            SceneName::Crates => vec![
                (Measure::EndOverlap, self.penetration),
                (Measure::EndSpeed, measures::mean_speed(velocities)),
            ],
            SceneName::Dam => vec![
                (Measure::Escapes, self.escapes as f64),
                (Measure::LevelError, self.level_error),
            ],
            _ => vec![(Measure::EdgeStrain, strain)],
        };
        if !scene.name.is_rigid() && scene.bodies.iter().any(|body| !body.outline.is_empty()) {
            figures.push((Measure::AreaError, self.area_error));
        }
        if scene.name == SceneName::Chain {
            figures.push((Measure::LengthError, self.length_error));
        }
        if matches!(scene.name, SceneName::Pile | SceneName::Blobs) {
            figures.extend([
                (Measure::Penetration, self.penetration),
                (Measure::Escapes, self.escapes as f64),
                (Measure::EndSpeed, measures::mean_speed(velocities)),
                (Measure::CollisionRadius, collision_radius),
            ]);
        }
        if self.blew_up || !all_finite(velocities) {
            figures.iter_mut().for_each(|figure| figure.1 = f64::INFINITY);
        }
        Quality { figures }
    }
}

fn all_finite(vectors: &[DVec2]) -> bool {
    vectors.iter().all(|vector| vector.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenes::{Bin, Body};

    /// Two unit squares on the floor, one against each wall of a bin 4 m wide.
    fn squares() -> Scene {
        Scene {
            name: SceneName::Pile,
            bodies: [-1.5, 1.5].map(|x| Body::lattice(DVec2::new(x, 0.5), 1.0, 2)).into(),
            bin: Some(Bin { width: 4.0, friction: 0.5, lid: None }),
            frames: 4,
        }
    }

    /// A run that stays at rest, except for `disturb` in one frame (counted from 1).
    fn disturbed(scene: &Scene, frame: usize, disturb: impl Fn(DVec2) -> DVec2) -> Quality {
        let mut inspector = Inspector::new(scene);
        let rest = scene.rest_positions();
        let moved: Vec<_> = rest.iter().copied().map(disturb).collect();
        for current in 1..=scene.frames {
            inspector.observe(if current == frame { &moved } else { &rest });
        }
        inspector.finish(&vec![DVec2::ZERO; rest.len()], 0.0)
    }

    fn misses(quality: &Quality) -> Vec<Measure> {
        quality.misses().collect()
    }

    #[test]
    fn strain_and_area_count_only_in_the_last_half() {
        assert!(disturbed(&squares(), 2, |point| 0.5 * point).passes());
        let late = disturbed(&squares(), 3, |point| 0.5 * point);
        assert_eq!(late.get(Measure::EdgeStrain), Some(0.25));
        assert_eq!(late.get(Measure::AreaError), Some(0.75));
    }

    #[test]
    fn chain_length_counts_from_the_first_frame() {
        let chain = Scene::new(SceneName::Chain);
        assert!(disturbed(&chain, 1, |point| 1.009 * point).passes());
        assert_eq!(misses(&disturbed(&chain, 1, |point| 1.011 * point)), [Measure::LengthError]);
    }

    #[test]
    fn a_brief_overlap_is_remembered() {
        let shift = DVec2::new(-2.25, 0.5);
        let quality =
            disturbed(&squares(), 1, |point| if point.x > 0.0 { point + shift } else { point });
        assert_eq!(quality.get(Measure::Penetration), Some(0.25));
        assert_eq!(misses(&quality), [Measure::Penetration]);
    }

    #[test]
    fn a_pyramid_may_never_move_and_crates_must_end_apart_and_inside() {
        let pyramid = Scene { name: SceneName::PyramidLarge, ..squares() };
        assert!(disturbed(&pyramid, 1, |point| point + 0.24 * DVec2::X).passes());
        assert_eq!(
            misses(&disturbed(&pyramid, 1, |point| point + 0.26 * DVec2::X)),
            [Measure::Displacement]
        );
        let crates = Scene { name: SceneName::Crates, ..squares() };
        assert!(disturbed(&crates, 3, |point| point - 0.03 * DVec2::Y).passes());
        assert_eq!(
            misses(&disturbed(&crates, 4, |point| point - 0.03 * DVec2::Y)),
            [Measure::EndOverlap]
        );
        let shift = DVec2::new(-2.03, 0.5);
        assert_eq!(
            misses(&disturbed(&crates, 4, |point| if point.x > 0.0 {
                point + shift
            } else {
                point
            })),
            [Measure::EndOverlap]
        );
    }

    #[test]
    fn points_escape_through_the_floor_and_walls_but_not_upwards() {
        let escapes =
            |x, y| disturbed(&squares(), 1, |point| point + DVec2::new(x, y)).get(Measure::Escapes);
        assert_eq!(escapes(0.0, -0.02), Some(4.0));
        assert_eq!(escapes(0.02, 0.0), Some(2.0));
        assert_eq!(escapes(-0.02, 0.0), Some(2.0));
        assert_eq!(escapes(0.005, 100.0), Some(0.0));
    }

    #[test]
    fn a_restless_pile_and_a_thick_skin_fail() {
        let scene = squares();
        let mut inspector = Inspector::new(&scene);
        (0..scene.frames).for_each(|_| inspector.observe(&scene.rest_positions()));
        let velocities = [DVec2::new(3.0, 4.0), DVec2::new(-1.0, 0.0)].repeat(4);
        let quality = inspector.finish(&velocities, 0.04);
        assert_eq!(quality.get(Measure::EndSpeed), Some(3.0));
        assert_eq!(misses(&quality), [Measure::EndSpeed, Measure::CollisionRadius]);
    }

    #[test]
    fn one_frame_of_nan_fails_the_run_and_its_repeats() {
        let mut quality = disturbed(&squares(), 1, |point| point);
        assert!(quality.passes());
        quality.keep_worst(&disturbed(&squares(), 1, |_| DVec2::NAN));
        assert!(!quality.passes());
    }
}
