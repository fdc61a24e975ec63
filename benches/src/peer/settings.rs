//! rapier2d's trade between cost and quality: the best found for each scene, and flags to vary it.

use std::fmt;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use crate::scenes::SceneName;

/// A spring frequency, in Hz, so far above the substep rate that the spring is rigid.
const HARD: f64 = 1e6;

/// How the peer solves a body's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Solver {
    /// One constraint an edge, swept by Gauss-Seidel
    Springs,
    /// One implicit linear system a body
    Fem,
    /// None: the scene has rigid bodies only
    Rigid,
}

/// Everything about the peer that differs from scene to scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How edges are solved.
    pub solver: Solver,
    /// Natural frequency of the edges and of a ring's pressure, or of the contacts of rigid bodies, in Hz.
    pub frequency: f64,
    /// Substeps a frame: `num_solver_iterations`.
    pub substeps: usize,
    /// Sweeps a substep: `num_internal_pgs_iterations`.
    pub iterations: usize,
    /// Unbiased sweeps that end a substep: `num_internal_stabilization_iterations`.
    pub relaxations: usize,
    /// Cap on the conjugate-gradient iterations of a FEM solve.
    pub linear_iterations: usize,
    /// Collision radius, in metres. Unused in a scene without a bin.
    pub radius: f64,
    /// Whether tangled and overlapping bodies are detected and pushed apart.
    pub recovery: bool,
}

impl Settings {
    /// The cheapest settings found that meet the scene's quality limits. It has no water.
    ///
    /// Pile and blobs are chaotic: their deepest point and end speed pass or fail with small
    /// changes to the radius or the bin, so any such change calls for a new search.
    pub fn cheapest(scene: SceneName) -> Option<Self> {
        let hard = |substeps, iterations| Self {
            solver: Solver::Springs,
            frequency: HARD,
            substeps,
            iterations,
            relaxations: 0,
            linear_iterations: 20,
            radius: 0.02,
            recovery: false,
        };
        let fem =
            |frequency, substeps| Self { solver: Solver::Fem, frequency, ..hard(substeps, 1) };
        let rigid = |substeps| Self {
            solver: Solver::Rigid,
            frequency: 60.0,
            relaxations: 1,
            radius: 0.0,
            ..hard(substeps, 1)
        };
        Some(match scene {
            SceneName::Swarm => hard(4, 1),
            SceneName::Sheet => Self { linear_iterations: 35, ..fem(3e3, 1) },
            SceneName::Block => Self { linear_iterations: 20, ..fem(1e3, 2) },
            SceneName::Ropes => hard(11, 2),
            SceneName::Pile => Self { radius: 0.025, ..hard(10, 1) },
            SceneName::Blobs => hard(19, 1),
            SceneName::Chain => fem(3e3, 16),
            SceneName::PyramidLarge => Self { frequency: 75.0, ..rigid(6) },
            SceneName::Crates => rigid(4),
            SceneName::Dam => return None,
        })
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.solver {
            Solver::Springs => write!(formatter, "springs")?,
            Solver::Rigid => write!(formatter, "rigid, with contacts")?,
            Solver::Fem => write!(formatter, "FEM (linear iterations {})", self.linear_iterations)?,
        }
        write!(
            formatter,
            " at {:e} Hz, {} × {}, relaxations {}, recovery {}",
            self.frequency,
            self.substeps,
            self.iterations,
            self.relaxations,
            if self.recovery { "on" } else { "off" },
        )
    }
}

/// Flags that replace parts of [`Settings::cheapest`], for repeating the search.
#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Peer settings (default: the cheapest found for each scene)")]
pub struct Overrides {
    /// How edges are solved
    #[arg(long, value_name = "SOLVER")]
    peer_solver: Option<Solver>,
    /// Natural frequency of the edges, where 1e6 is rigid, or of rigid contacts
    #[arg(long, value_name = "HZ", value_parser = positive_number)]
    pub(super) peer_frequency: Option<f64>,
    /// Substeps a frame (the S of S × P), or LiquidFun's iterations
    #[arg(long, value_name = "N", value_parser = positive_count())]
    pub(super) peer_substeps: Option<usize>,
    /// Sweeps a substep (the P of S × P)
    #[arg(long, value_name = "N", value_parser = positive_count())]
    peer_iterations: Option<usize>,
    /// Unbiased sweeps that end a substep
    #[arg(long, value_name = "N")]
    peer_relaxations: Option<usize>,
    /// Cap on the conjugate-gradient iterations of a FEM solve
    #[arg(long, value_name = "N", value_parser = positive_count())]
    peer_linear_iterations: Option<usize>,
    /// Collision radius
    #[arg(long, value_name = "METRES", value_parser = positive_number)]
    peer_radius: Option<f64>,
    /// Whether tangled and overlapping bodies are detected and pushed apart
    #[arg(long, value_name = "BOOL")]
    peer_recovery: Option<bool>,
}

impl Overrides {
    /// `base`, with the flags that were given in place of its values.
    pub fn apply(&self, base: Settings) -> Settings {
        Settings {
            solver: self.peer_solver.unwrap_or(base.solver),
            frequency: self.peer_frequency.unwrap_or(base.frequency),
            substeps: self.peer_substeps.unwrap_or(base.substeps),
            iterations: self.peer_iterations.unwrap_or(base.iterations),
            relaxations: self.peer_relaxations.unwrap_or(base.relaxations),
            linear_iterations: self.peer_linear_iterations.unwrap_or(base.linear_iterations),
            radius: self.peer_radius.unwrap_or(base.radius),
            recovery: self.peer_recovery.unwrap_or(base.recovery),
        }
    }
}

fn positive_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn positive_number(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&number: &f64| number > 0.0 && number.is_finite())
        .ok_or("expected a number above zero")
}
