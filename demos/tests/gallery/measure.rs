//! Measures that use only positions, so that they do not rely on the engine's own contacts.

use pbd2d::{prelude::*, state::HalfPlane};

use crate::demo::Demo;

/// A body at one moment.
pub struct Body {
    pub points: Points,
    mesh: RestMesh,
}

pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

impl Body {
    pub fn of(world: &World, id: Id) -> Option<Self> {
        Some(Self {
            points: Points::clone(&*world.get(id)?),
            mesh: RestMesh::clone(&*world.get(id)?),
        })
    }

    pub fn places(&self) -> impl Iterator<Item = DVec2> {
        self.points.positions().iter().copied()
    }

    pub fn at(&self, point: u32) -> DVec2 {
        self.points.positions()[point as usize]
    }

    pub fn top(&self) -> f64 {
        largest(self.places().map(|at| at.y))
    }

    /// The largest change in length of any edge, as a share of its rest length.
    pub fn strain(&self) -> f64 {
        let rest = self.mesh.positions();
        largest(self.mesh.edges().iter().map(|&[a, b]| {
            (self.at(a).distance(self.at(b)) / rest[a as usize].distance(rest[b as usize]) - 1.0)
                .abs()
        }))
    }

    /// The change in area, as a share of the rest area.
    pub fn area_error(&self) -> f64 {
        let area = |places: &[DVec2]| -> f64 {
            self.mesh
                .external_edges()
                .map(|[a, b]| places[a as usize].perp_dot(places[b as usize]))
                .sum()
        };
        (area(self.points.positions()) / area(self.mesh.positions()) - 1.0).abs()
    }

    /// How many of its triangles are inside out.
    pub fn inverted_triangles(&self) -> usize {
        let corners = self.mesh.triangles().iter().map(|corners| corners.map(|at| self.at(at)));
        corners.filter(|&[a, b, c]| (b - a).perp_dot(c - a) <= 0.0).count()
    }

    /// Kinetic and potential energy at the usual gravity, in J.
    pub fn energy(&self) -> f64 {
        self.points.kinetic_energy() + self.points.mass() * 9.81 * self.points.center().y
    }

    /// How many pairs of its edges cross.
    pub fn crossings(&self) -> f64 {
        let edges =
            Vec::from_iter(self.mesh.edges().iter().map(|ends| ends.map(|end| self.at(end))));
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        let pairs = (0..edges.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.filter(|&(a, b)| parts(edges[a], edges[b]) && parts(edges[b], edges[a])).count()
            as f64
    }

    /// How deep `place` is inside the outline. Negative if it is outside.
    pub fn signed_depth_of(&self, place: DVec2) -> f64 {
        let (mut inside, mut nearest) = (false, f64::INFINITY);
        for [a, b] in self.mesh.external_edges().map(|ends| ends.map(|end| self.at(end))) {
            let straddles = (a.y > place.y) != (b.y > place.y);
            inside ^= straddles && place.x < a.x + (b.x - a.x) * (place.y - a.y) / (b.y - a.y);
            let along = ((place - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            nearest = nearest.min(a.lerp(b, along).distance(place));
        }
        if inside { nearest } else { -nearest }
    }
}

/// How deep the deepest point of one body is inside another.
pub fn overlap(bodies: &[Body]) -> f64 {
    let pairs = bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)));
    let apart = pairs.filter(|(a, b)| !std::ptr::eq(*a, *b));
    largest(apart.flat_map(|(a, b)| a.places().map(|place| b.signed_depth_of(place).max(0.0))))
}

/// How deep the deepest point of any body is inside a ground. Negative if none touches.
pub fn depth_in_grounds(demo: &Demo) -> f64 {
    let (world, bodies) = (demo.simulation.world(), demo.bodies());
    let grounds = world.ids().filter_map(|id| Some(world.get::<HalfPlane>(id)?.surface(world, id)));
    largest(grounds.flat_map(|(at, normal)| {
        bodies.iter().flat_map(Body::places).map(move |place| normal.dot(at - place))
    }))
}

/// Points of two bodies that start out in the same place.
pub struct Seam {
    bodies: [String; 2],
    pairs: Vec<[u32; 2]>,
}

impl Seam {
    pub fn between(demo: &Demo, first: &str, second: &str) -> Self {
        let (a, b) = (demo.body(first), demo.body(second));
        let partner = |place: DVec2| b.places().position(|other| other.distance(place) < 1e-6);
        let pairs =
            (0..).zip(a.places()).filter_map(|(point, at)| Some([point, partner(at)? as u32]));
        let seam = Self { bodies: [first.into(), second.into()], pairs: pairs.collect() };
        assert!(!seam.pairs.is_empty(), "{first} and {second} do not meet");
        seam
    }

    pub fn gap(&self, demo: &Demo) -> f64 {
        let [a, b] = self.bodies.each_ref().map(|name| demo.body(name));
        largest(self.pairs.iter().map(|pair| a.at(pair[0]).distance(b.at(pair[1]))))
    }
}

/// Counts for how many frames on end something has been so.
#[derive(Default)]
pub struct Streak(f64);

impl Streak {
    pub fn note(&mut self, is_so: bool) -> f64 {
        self.0 = if is_so { self.0 + 1.0 } else { 0.0 };
        self.0
    }
}
