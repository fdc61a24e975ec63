//! A constraint as a plug-in: `StrainLimit` stops soft edges from stretching too far.
//!
//! The plug-in gives the error and its gradient. Colouring, threads, snapshots and drawing come with
//! [`Constraint`].
//!
//! ```sh
//! cargo run --release --example strain_limit                            # the viewer
//! cargo run --release --example strain_limit -- profile strain_limit   # or any other command
//! ```

use pbd2d::prelude::*;

params! {
    /// Keeps every edge of the body from stretching past a limit.
    pub struct StrainLimit {
        /// The most that an edge may gain, as a share of its rest length.
        strain: f64 = 0.1 => check::non_negative,
    }
}

impl Component for StrainLimit {
    fn build(&self, entity: &mut Build<'_>) -> pbd2d::Result<()> {
        let mesh = entity.mesh()?;
        let limits = mesh.edges().iter().map(|&edge| {
            let [a, b] = edge.map(|point| mesh.positions()[point as usize]);
            (edge, a.distance(b) * (1.0 + self.strain))
        });
        entity.insert(Constraints::<Self, 2>::new(&mesh, limits)?);
        Ok(())
    }
}

impl Constraint<2> for StrainLimit {
    /// The greatest length, in metres.
    type Rest = f64;

    fn evaluate([a, b]: [DVec2; 2], longest: f64) -> Option<(f64, [DVec2; 2])> {
        let (direction, length) = (b - a).normalize_and_length();
        (length > longest).then_some((length - longest, [-direction, direction]))
    }

    /// With this, cuts are straight rather than along the edges.
    fn divide(longest: f64, [a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<f64> {
        Some(longest * c.distance(d) / a.distance(b))
    }
}

const SCENE: &str = r#"Scene(
    title: "Strain limit",
    caption: "Two equally soft cords. The right one may stretch by a fifth.",
    settings: (damping: 2),
    schedule: Standard(after: {"EdgeLength": [StrainLimit()]}),
    templates: {
        "cord": [Body(shape: Line(to: (0, -1), points: 6)), EdgeLength(compliance: 0.05), Lock(points: [0])],
    },
    entities: {
        "free": [Template(name: "cord")],
        "limited": [Template(name: "cord"), Body(at: (1, 0)), StrainLimit(strain: 0.2)],
    },
)"#;

/// Hands the plug-in to the command line and viewer of pbd2d.
pub fn main() -> pbd2d::Result<std::process::ExitCode> {
    let mut registry = pbd2d::registry();
    registry.add_constraint::<StrainLimit, 2>();
    let scene = Scene::from_ron("strain_limit.ron", SCENE, &registry)?;
    let app = pbd2d_demos::App::new(registry).with_scene("strain_limit", scene);
    Ok(app.with_default_scene("strain_limit").run())
}
