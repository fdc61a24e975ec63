//! The benchmark scenes, described without reference to any engine.
//!
//! Lengths are metres, masses are kg and y is up. Nothing is damped and nothing sleeps.

mod body;

use std::fmt;

use clap::ValueEnum;
use glam::DVec2;

pub use body::Body;

/// Duration of a frame, in seconds.
pub const FRAME_TIME: f64 = 1.0 / 60.0;
/// Acceleration of every free point, in m/s².
pub const GRAVITY: DVec2 = DVec2::new(0.0, -9.81);
/// From one particle of water to the next, in metres.
pub const WATER_SPACING: f64 = 0.02;
/// Thickness of a bin's walls, in metres: far more than a point travels in a frame.
const WALL_THICKNESS: f64 = 2.0;
/// Height of a bin's walls, in metres: far above the highest body.
const WALL_HEIGHT: f64 = 40.0;
/// How far odd rows in a bin sit to the right, in metres, so that the columns topple.
const ODD_ROW_SHIFT: f64 = 0.15;

/// Which scene to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SceneName {
    /// 400 small lattices, each hanging from a corner
    Swarm,
    /// One large lattice, hanging from its top row
    Sheet,
    /// The same, standing on its bottom row
    Block,
    /// 1,000 swinging ropes
    Ropes,
    /// 400 small lattices dropped into a bin
    Pile,
    /// 200 pressure rings dropped into a bin
    Blobs,
    /// A light chain swinging a heavy weight
    Chain,
    /// A pyramid of 5,050 rigid boxes
    PyramidLarge,
    /// 4,000 rigid boxes dropped into a bin
    Crates,
    /// 10,000 particles of water break loose in a tank
    Dam,
}

impl SceneName {
    /// Whether its bodies are rigid squares, of which the points are the corners.
    pub fn is_rigid(self) -> bool {
        matches!(self, Self::PyramidLarge | Self::Crates)
    }

    /// Whether its points are particles of water.
    pub fn is_water(self) -> bool {
        self == Self::Dam
    }
}

impl fmt::Display for SceneName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// A box centred on x = 0, with its floor at y = 0 and walls of unlimited height.
#[derive(Clone, Copy, Debug)]
pub struct Bin {
    /// Distance between the walls, in metres.
    pub width: f64,
    /// Coulomb friction of every contact: between bodies, and with the bin.
    pub friction: f64,
    /// The height at which it is closed, in metres.
    pub lid: Option<f64>,
}

impl Bin {
    /// Its sides as upright boxes, each a centre and half a size, set `back` by so many metres.
    pub fn boxes(self, back: f64) -> impl Iterator<Item = (DVec2, DVec2)> {
        let (out, height) = (WALL_THICKNESS / 2.0 + back, self.lid.unwrap_or(WALL_HEIGHT));
        let level = |y| {
            (
                DVec2::new(0.0, y),
                DVec2::new(self.width / 2.0 + WALL_THICKNESS, WALL_THICKNESS / 2.0),
            )
        };
        let upright = |side: f64| {
            (
                DVec2::new(side * (self.width / 2.0 + out), height / 2.0),
                DVec2::new(WALL_THICKNESS / 2.0, height / 2.0 + back),
            )
        };
        [level(-out), upright(-1.0), upright(1.0)]
            .into_iter()
            .chain(self.lid.map(|lid| level(lid + out)))
    }
}

/// Everything that an engine needs to set up a run.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Which one this is.
    pub name: SceneName,
    /// The bodies, in scene order. Those on a grid run row by row from the lower left.
    pub bodies: Vec<Body>,
    /// With a bin, bodies collide with it and each other. Without one, nothing collides.
    pub bin: Option<Bin>,
    /// Length of a run, in frames.
    pub frames: usize,
}

impl Scene {
    /// Builds the scene of that name.
    pub fn new(name: SceneName) -> Self {
        let (bodies, bin, frames) = match name {
            SceneName::Swarm => (swarm(), None, 300),
            SceneName::Sheet => (sheet(), None, 300),
            SceneName::Block => (block(), None, 300),
            SceneName::Dam => (dam(), Some(Bin { width: 6.0, friction: 0.0, lid: Some(6.0) }), 300),
            SceneName::Ropes => (ropes(), None, 300),
            SceneName::Pile => (pile(), Some(Bin { width: 13.0, friction: 0.5, lid: None }), 600),
            SceneName::Blobs => (blobs(), Some(Bin { width: 19.0, friction: 0.3, lid: None }), 600),
            SceneName::Chain => (chain(), None, 600),
            SceneName::PyramidLarge => {
                (pyramid(), Some(Bin { width: 200.0, friction: 0.5, lid: None }), 600)
            }
            SceneName::Crates => {
                (crates(), Some(Bin { width: 61.0, friction: 0.5, lid: None }), 600)
            }
        };
        Self { name, bodies, bin, frames }
    }

    /// The number of points in all bodies.
    pub fn point_count(&self) -> usize {
        self.bodies.iter().map(|body| body.positions.len()).sum()
    }

    /// Every point's rest position, in scene order.
    pub fn rest_positions(&self) -> Vec<DVec2> {
        self.bodies.iter().flat_map(|body| body.positions.iter().copied()).collect()
    }

    /// Pairs each body with its share of `points`, which has one value a point in scene order.
    pub fn split<'a>(
        &'a self,
        mut points: &'a [DVec2],
    ) -> impl Iterator<Item = (&'a Body, &'a [DVec2])> {
        assert_eq!(
            points.len(),
            self.point_count(),
            "expected one value for each point of the scene"
        );
        self.bodies.iter().map(move |body| {
            let (own, others) = points.split_at(body.positions.len());
            points = others;
            (body, own)
        })
    }
}

fn swarm() -> Vec<Body> {
    const SIDE: usize = 12;
    let top_left = SIDE * (SIDE - 1);
    grid(20, 20, 3.0, 0.0)
        .map(|centre| Body::lattice(centre, 1.0, SIDE).with_locked([top_left]))
        .collect()
}

fn sheet() -> Vec<Body> {
    const SIDE: usize = 128;
    let top_row = SIDE * (SIDE - 1)..SIDE * SIDE;
    vec![Body::lattice(DVec2::ZERO, 4.0, SIDE).with_locked(top_row)]
}

fn block() -> Vec<Body> {
    vec![Body::lattice(DVec2::ZERO, 4.0, 128).with_locked(0..128)]
}

fn dam() -> Vec<Body> {
    let first = DVec2::new(-3.0, 0.0) + WATER_SPACING / 2.0;
    let positions = Vec::from_iter(grid(100, 100, WATER_SPACING, 0.0).map(|offset| first + offset));
    vec![Body {
        masses: vec![WATER_SPACING * WATER_SPACING; positions.len()],
        positions,
        ..Body::default()
    }]
}

fn ropes() -> Vec<Body> {
    grid(40, 25, 4.5, 0.0)
        .map(|start| Body::rope(start, start + 2.0 * DVec2::X, 50).with_locked([0]))
        .collect()
}

fn pile() -> Vec<Body> {
    let first = DVec2::new(-5.775, 0.75);
    grid(20, 20, 0.6, ODD_ROW_SHIFT).map(|offset| Body::lattice(first + offset, 0.5, 5)).collect()
}

fn blobs() -> Vec<Body> {
    let first = DVec2::new(-8.625, 0.9);
    grid(20, 10, 0.9, ODD_ROW_SHIFT)
        .map(|offset| Body::ring(first + offset, 0.4, 24, 0.5))
        .collect()
}

fn chain() -> Vec<Body> {
    const LINKS: usize = 100;
    let mut chain = Body::rope(DVec2::ZERO, 10.0 * DVec2::X, LINKS + 1).with_locked([0]);
    chain.masses[LINKS] = 10.0;
    vec![chain]
}

fn pyramid() -> Vec<Body> {
    const ROWS: u32 = 100;
    let row = |row: u32| {
        let first = DVec2::new(-0.26 * f64::from(ROWS - 1 - row), 0.25 + 0.5 * f64::from(row));
        grid(ROWS - row, 1, 0.52, 0.0).map(move |offset| Body::lattice(first + offset, 0.5, 2))
    };
    (0..ROWS).flat_map(row).collect()
}

fn crates() -> Vec<Body> {
    let first = DVec2::new(-29.775, 0.75);
    grid(100, 40, 0.6, ODD_ROW_SHIFT).map(|offset| Body::lattice(first + offset, 0.5, 2)).collect()
}

/// Places on a grid, row by row from the origin.
fn grid(columns: u32, rows: u32, pitch: f64, odd_row_shift: f64) -> impl Iterator<Item = DVec2> {
    (0..rows).flat_map(move |row| {
        let shift = f64::from(row % 2) * odd_row_shift * DVec2::X;
        (0..columns).map(move |column| pitch * DVec2::new(column.into(), row.into()) + shift)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenes_have_their_stated_size_mass_and_extent() {
        for (name, points, mass, min, max) in [
            (SceneName::Swarm, 57_600, 400.0, [-0.5, -0.5], [57.5, 57.5]),
            (SceneName::Sheet, 16_384, 16.0, [-2.0, -2.0], [2.0, 2.0]),
            (SceneName::Block, 16_384, 16.0, [-2.0, -2.0], [2.0, 2.0]),
            (SceneName::Dam, 10_000, 4.0, [-2.99, 0.01], [-1.01, 1.99]),
            (SceneName::Ropes, 50_000, 500.0, [0.0, 0.0], [177.5, 108.0]),
            (SceneName::Pile, 10_000, 100.0, [-6.025, 0.5], [6.025, 12.4]),
            (SceneName::Blobs, 4_800, 100.0, [-9.025, 0.5], [9.025, 9.4]),
            (SceneName::Chain, 101, 11.0, [0.0, 0.0], [10.0, 0.0]),
            (SceneName::PyramidLarge, 20_200, 1262.5, [-25.99, 0.0], [25.99, 50.0]),
            (SceneName::Crates, 16_000, 1000.0, [-30.025, 0.5], [30.025, 24.4]),
        ] {
            let scene = Scene::new(name);
            let total: f64 = scene.bodies.iter().flat_map(|body| &body.masses).sum();
            let corner = |pick| scene.rest_positions().into_iter().reduce(pick).unwrap();
            assert_eq!(scene.point_count(), points, "{name}");
            assert!((total - mass).abs() < 1e-6, "{name} weighs {total}");
            assert!(corner(DVec2::min as fn(_, _) -> _).abs_diff_eq(min.into(), 1e-9), "{name}");
            assert!(corner(DVec2::max).abs_diff_eq(max.into(), 1e-9), "{name}");
        }
    }

    #[test]
    fn hanging_lattices_are_locked_at_the_top() {
        let second = &swarm()[1];
        assert_eq!(second.positions[second.locked[0]], DVec2::new(2.5, 0.5));
        let sheet = &sheet()[0];
        assert_eq!(sheet.locked.len(), 128);
        assert!(sheet.locked.iter().all(|&point| sheet.positions[point].y == 2.0));
    }
}
