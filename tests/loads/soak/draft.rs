//! What both soaks make their scenes of.

use std::f64::consts::PI;

use pbd2d::glam::DVec2;

/// A scene whose things can be left out one by one.
#[derive(Clone)]
pub struct Draft {
    /// Its entities that always stay, and its materials.
    pub scenery: String,
    pub materials: String,
    pub things: Vec<Thing>,
    pub actions: String,
    pub seconds: u64,
    /// Whether it is judged by speed, as its bodies are alike and low down. Otherwise it is by energy, as a heavy body may fling a light one.
    pub is_gentle: bool,
    /// Whether a place is within the container, and a little beyond.
    pub holds: fn(pbd2d::glam::DVec2) -> bool,
}

#[derive(Clone)]
pub struct Thing {
    /// Entities, of which the bodies have names that begin with the same letter.
    pub text: String,
    /// Whether it hangs, is hinged or rolls.
    pub may_move: bool,
    /// An action that names it, with a comma.
    pub action: String,
    pub letter: char,
}

impl Draft {
    pub fn text(&self, settings: &str) -> String {
        let things =
            String::from_iter(self.things.iter().map(|thing| format!("        {},\n", thing.text)));
        let Self { scenery, materials, seconds, .. } = self;
        let actions =
            String::from_iter(self.things.iter().map(|thing| &*thing.action)) + &self.actions;
        format!(
            "Scene(\n    frames: {},\n    settings: ({settings}),\n    materials: {{{materials}}},\n    entities: {{\n        {scenery},\n{things}    }},\n    actions: [{actions}],\n)",
            60 * seconds
        )
    }

    pub fn shrunk(mut self, fails: impl Fn(&Self) -> bool) -> Self {
        for index in (0..self.things.len()).rev() {
            let mut smaller = self.clone();
            smaller.things.remove(index);
            if fails(&smaller) {
                self = smaller;
            }
        }
        self
    }
}

pub struct Dice(pub fastrand::Rng);

impl Dice {
    /// With four digits, so that a printed scene can be read.
    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        rounded(least + (most - least) * self.0.f64())
    }

    /// Evenly by ratio.
    pub fn spread(&mut self, least: f64, most: f64) -> f64 {
        rounded(least * (most / least).powf(self.0.f64()))
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(..count) == 0
    }
}

pub fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap()
}

/// A solid within a circle of the diameter `size`: its shape, about its area, and whether it rolls.
pub fn solid(dice: &mut Dice, size: f64) -> (String, f64, bool) {
    let polygon = |corners: Vec<DVec2>| {
        let corners = Vec::from_iter(
            corners.into_iter().map(|at| (rounded(at.x * size), rounded(at.y * size))),
        );
        format!("Polygon(outline: {:?}, spacing: {})", corners, rounded(size / 5.0))
    };
    let (shape, share, rolls) = match dice.0.u32(..5) {
        0 => (format!("Rectangle(size: ({0}, {0}))", rounded(0.7 * size)), 0.49, false),
        1 => (
            format!(
                "Rectangle(size: ({}, {}), points: (11, 3))",
                rounded(0.98 * size),
                rounded(0.196 * size)
            ),
            0.19,
            false,
        ),
        2 => (format!("Circle(radius: {})", size / 2.0), 0.78, true),
        3 => (
            polygon(
                (0..10)
                    .map(|tip| {
                        DVec2::from_angle(PI * f64::from(tip) / 5.0) * [0.5, 0.27][tip as usize % 2]
                    })
                    .collect(),
            ),
            0.4,
            false,
        ),
        _ => (
            polygon(
                [(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)]
                    .map(|(x, y)| DVec2::new(x.into(), y.into()) * 0.35)
                    .into(),
            ),
            0.37,
            false,
        ),
    };
    (shape, share * size * size, rolls)
}

/// What holds a solid of this mass in shape. A soft one is stiff enough to bear itself.
pub fn constraints(dice: &mut Dice, mass: f64, size: f64) -> String {
    let young = rounded(dice.spread(30.0, 300.0) * mass * 9.81 / size);
    match dice.0.u32(..6) {
        0 => format!("EdgeLength(compliance: {}), TriangleArea()", rounded(1.0 / young)),
        1 => "EdgeLength(), TriangleArea()".into(),
        2 => "ShapeMatching()".into(),
        3 => format!("Elastic(young: {young})"),
        4 => [
            format!("Elastic(young: {}), Direct()", 100.0 * young),
            "EdgeLength(), Direct()".into(),
            "Rigid(), Direct()".into(),
        ][dice.0.usize(..3)]
        .clone(),
        _ => "Rigid()".into(),
    }
}
