//! Shapes made of bare edges.

use std::{collections::HashMap, f64::consts::TAU};

use glam::DVec2;
use pbd2d_core::{Error, Result, check, params};

use super::{Elements, Generator, Round, at_least, pieces, subdivide};
use crate::geometry::direction;

params! {
    /// Evenly spaced points, joined in a row.
    pub struct Line {
        /// Where point 0 is, in metres.
        from: DVec2 = (0.0, 0.0),
        /// Where the last point is, in metres.
        to: DVec2 = (1.0, 0.0),
        /// How many points it has.
        points: u32 = 10 => at_least(2),
    }
}

impl Generator for Line {
    fn elements(&self) -> Result<Elements> {
        let place = |point| self.from.lerp(self.to, f64::from(point) / f64::from(self.points - 1));
        Ok(Elements {
            points: (0..self.points).map(place).collect(),
            edges: (1..self.points).map(|point| [point - 1, point]).collect(),
            triangles: Vec::new(),
        })
    }

    fn point_count(&self) -> f64 {
        f64::from(self.points)
    }
}

params! {
    /// A closed loop of edges around the origin, counter-clockwise from +x.
    pub struct Ring {
        /// In metres.
        radius: f64 = 0.5 => check::positive,
        /// How many points it has.
        points: u32 = 24 => at_least(3),
    }
}

impl Generator for Ring {
    fn elements(&self) -> Result<Elements> {
        let place =
            |point| direction(TAU * f64::from(point) / f64::from(self.points)) * self.radius;
        Ok(Elements {
            points: (0..self.points).map(place).collect(),
            edges: (0..self.points).map(|point| [point, (point + 1) % self.points]).collect(),
            triangles: Vec::new(),
        })
    }

    fn point_count(&self) -> f64 {
        f64::from(self.points)
    }

    fn round(&self) -> Option<Round> {
        Some(Round::Hoop(self.radius))
    }
}

params! {
    /// Paths of edges, joined wherever they list the same corner. Points are numbered along the paths.
    pub struct Polylines {
        /// The corners of each path, in metres.
        paths: Vec<Vec<DVec2>> = [],
        /// The longest that an edge may be, in metres. Left out, only the corners become points.
        spacing: Option<f64> = None => check::optional(check::positive),
    }
}

impl Generator for Polylines {
    fn elements(&self) -> Result<Elements> {
        let spacing = self.spacing.unwrap_or(f64::INFINITY);
        let mut elements = Elements::default();
        let mut known = HashMap::new();
        let mut joined = std::collections::HashSet::new();
        for (index, path) in self.paths.iter().enumerate() {
            let blame = |cause: &str| Error::input(cause).at_index(index).in_field("paths");
            let [_, .., last] = path[..] else { return Err(blame("a path needs two corners")) };
            let places = path.windows(2).flat_map(|leg| subdivide(leg[0], leg[1], spacing));
            let mut previous: Option<u32> = None;
            for place in places.chain([last]) {
                // Adding zero makes −0 and 0 the same key.
                let point =
                    *known.entry((place + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                        elements.points.push(place);
                        elements.points.len() as u32 - 1
                    });
                if let Some(previous) = previous.replace(point) {
                    if previous == point
                        || !joined.insert([previous.min(point), previous.max(point)])
                    {
                        return Err(blame("this path repeats a corner or a stretch"));
                    }
                    elements.edges.push([previous, point]);
                }
            }
        }
        Ok(elements)
    }

    fn point_count(&self) -> f64 {
        let spacing = self.spacing.unwrap_or(f64::INFINITY);
        let legs = self.paths.iter().flat_map(|path| path.windows(2));
        self.paths.len() as f64
            + legs.map(|leg| pieces(leg[0].distance(leg[1]), spacing)).sum::<f64>()
    }
}
