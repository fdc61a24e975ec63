//! What can be typed. The doc comments here are the text of `--help`.

use std::{path::PathBuf, str::FromStr};

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};
use pbd2d::{Registry, Result};

use crate::{assignment::Assignment, export::Size, modes, overrides::Overrides};

/// 2D soft bodies, rigid bodies and fluids in one world.
///
/// Without a command, it opens the viewer. If there is no display, it runs the default demo, draws
/// it as pbd2d.gif and prints its profile.
#[derive(Parser)]
#[command(name = "pbd2d", version)]
#[command(after_help = "Exit status: 0 success, 2 bad input, 1 any other failure.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show a scene in a window
    View(ViewArguments),
    /// Run a scene without a window, and write traces, pictures or a snapshot
    Run(RunArguments),
    /// Run a scene without a window, and show the time and error of each system
    Profile(ProfileArguments),
    /// Profile a scene with every combination of some values
    Sweep(SweepArguments),
    /// Validate a scene or a schedule
    Check {
        /// A scene file, a schedule file, a PNG, an OBJ or a name from `list`
        file: PathBuf,
        /// Replace one value first, as `run` does
        #[arg(long, value_name = "PATH=VALUE")]
        set: Vec<Assignment>,
    },
    /// Print a SMILE table setup, seen from the side, as a scene
    Import {
        /// An XML file whose root is `tabletop`
        file: PathBuf,
    },
    /// List the built-in scenes
    List,
    /// List the systems, components, shapes, settings and actions, with their fields
    Systems,
    /// Print the standard schedule as RON, or another built-in one
    Schedule {
        /// elastic, matrix or matrix-elastic
        name: Option<String>,
        /// Print one line for each section, instead of one for each system
        #[arg(long, conflicts_with = "name")]
        sections: bool,
    },
    /// Print how firm each solver mode is on five models, and how much energy it loses
    Compare {
        /// Draw the worst of the five, as PNG or SVG
        #[arg(long, value_name = "FILE")]
        plot: Option<PathBuf>,
    },
}

/// What `run`, `profile` and `sweep` share.
#[derive(Args, Clone, Default)]
#[command(group(ArgGroup::new("rows").multiple(true)))]
pub struct HeadlessArguments {
    /// A scene file, a PNG, an OBJ or a name from `list`
    pub scene: PathBuf,
    /// How many frames to step [default: 600, unless the scene says]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    #[command(flatten)]
    pub tuning: Tuning,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write time, energy, momentum, errors and residuals as CSV, a row a frame
    #[arg(long, value_name = "FILE", group = "rows")]
    pub series: Option<PathBuf>,
    /// Draw what has been measured, as PNG or SVG
    #[arg(long, value_name = "FILE", group = "rows")]
    pub plot: Option<PathBuf>,
    /// Add to the series a body, its point BODY:INDEX, or the force in the joint ENTITY/GOAL
    #[arg(long, value_name = "NAME", requires = "rows")]
    pub track: Vec<String>,
}

/// How a scene is stepped.
#[derive(Args, Clone, Default)]
pub struct Tuning {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Substeps in a frame, instead of the scene's
    #[arg(long, value_name = "N")]
    pub substeps: Option<u32>,
    /// A schedule to run instead of the scene's: a file, elastic, matrix or matrix-elastic
    #[arg(long, value_name = "FILE")]
    pub schedule: Option<PathBuf>,
    /// Replace one value, given as RON. PATH is settings.FIELD, materials.NAME.FIELD, entities.NAME.COMPONENT.FIELD,
    /// systems.SYSTEM.FIELD, passes.SYSTEM or schedule
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<Assignment>,
}

impl Tuning {
    pub fn load(&self, registry: &Registry) -> Result<Overrides> {
        let schedule = self.schedule.as_ref().map(|path| modes::load(path, registry));
        let (threads, substeps) = (self.threads, self.substeps);
        let schedule_file = self.schedule.clone().filter(|file| file.is_file());
        Ok(Overrides {
            threads,
            substeps,
            schedule: schedule.transpose()?,
            schedule_file,
            set: self.set.clone(),
        })
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("numbered").multiple(true)))]
pub struct TraceArguments {
    /// Write every body's state as JSON Lines
    #[arg(long, value_name = "FILE", group = "numbered")]
    pub trace: Option<PathBuf>,
    /// Write only every Kth frame, besides the first and the last
    #[arg(long, value_name = "K", requires = "numbered", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub every: u64,
}

#[derive(Args)]
pub struct ViewArguments {
    /// A scene file, a PNG, an OBJ or a name from `list` [default: the first in `list`]
    pub scene: Option<PathBuf>,
    #[command(flatten)]
    pub tuning: Tuning,
    #[command(flatten)]
    pub tracing: TraceArguments,
    /// Start paused
    #[arg(long)]
    pub paused: bool,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub headless: HeadlessArguments,
    #[command(flatten)]
    pub tracing: TraceArguments,
    /// Draw the last frame
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Draw the run as an animation that plays in real time
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Write each frame's bodies as OBJ: NAME.obj stands for NAME-0000.obj, NAME-0001.obj and so on
    #[arg(long, value_name = "FILE", group = "numbered")]
    pub obj: Option<PathBuf>,
    /// The size of pictures in pixels [default: 1280x720 for PNG, 640x360 for GIF]
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Write a snapshot of the last frame
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Start from a snapshot of the same scene; --frames then counts further frames
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
}

/// What `profile` and `sweep` share.
#[derive(Args, Clone, Default)]
pub struct MeasureArguments {
    #[command(flatten)]
    pub headless: HeadlessArguments,
    /// Write every system call for Perfetto or chrome://tracing
    #[arg(long, value_name = "FILE")]
    pub chrome_trace: Option<PathBuf>,
    /// Give the residual after each pass of one substep, and plot that. Both count from 1
    #[arg(long, value_name = "FRAME[:SUBSTEP]")]
    pub convergence: Option<Moment>,
    /// Time this system or named call alone, again and again on the state of the last frame
    #[arg(long, value_name = "NAME")]
    pub system: Option<String>,
    /// How many times to run that frame
    #[arg(long, value_name = "N", requires = "system", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub repeats: u32,
}

/// A substep of a frame, both counted from 1.
#[derive(Clone, Copy)]
pub struct Moment {
    pub frame: u64,
    pub substep: u32,
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.split_once(':').unwrap_or((text, "1")) {
            (frame, substep)
                if let (Ok(frame @ 1..), Ok(substep @ 1..)) = (frame.parse(), substep.parse()) =>
            {
                Ok(Self { frame, substep })
            }
            _ => Err("expected a frame and perhaps a substep, both from 1, such as 30 or 30:2"),
        }
    }
}

#[derive(Args)]
pub struct ProfileArguments {
    #[command(flatten)]
    pub measure: MeasureArguments,
    #[command(flatten)]
    pub listing: Listing,
    /// Run the scene again with this schedule, and compare time and error
    #[arg(long, value_name = "FILE", conflicts_with_all = ["chrome_trace", "rows", "convergence", "system"])]
    pub against: Option<PathBuf>,
}

/// Which rows the table of a profile has.
#[derive(Args, Default)]
pub struct Listing {
    /// Give the idle and the cheapest systems a row each too
    #[arg(long)]
    pub all: bool,
    /// The order of the rows
    #[arg(long, value_name = "BY", value_enum, default_value_t)]
    pub sort: Sort,
    /// Show only the systems whose names hold this text, in any case
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Sort {
    #[default]
    Schedule,
    Total,
    Median,
    Name,
}

#[derive(Args)]
pub struct SweepArguments {
    #[command(flatten)]
    pub measure: MeasureArguments,
    /// A path as for --set, and its values. The first is the x axis of the plot
    #[arg(long, value_name = "PATH=V1,V2,…", required = true)]
    pub vary: Vec<Assignment>,
    /// Take the first values together, then the second and so on, instead of every combination
    #[arg(long)]
    pub zip: bool,
    /// Make the runs one after another, and give their times
    #[arg(long)]
    pub timed: bool,
    /// Write a row for each run, as soon as it has ended
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Print a command line for each run instead, for GNU parallel or a job array
    #[arg(long, conflicts_with_all = ["run", "plot"])]
    pub commands: bool,
    /// Make only the Kth run, from 1. Its files get its number
    #[arg(long, value_name = "K")]
    pub run: Option<usize>,
}
