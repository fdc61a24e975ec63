//! `pbd2d compare`: the three reference modes and `Direct`, on five models at three steps.

use std::{array, path::Path};

use pbd2d::{ErrorKind, Result, events::Unsolved, prelude::*};

use crate::{
    built_in_scene,
    export::plot::{Division, Panel, PlotFile},
    failure::Outcome,
    modes, terminal,
};

const MODELS: [&str; 5] = ["pendulum", "line", "grid", "swing", "rope"];
/// In seconds.
const STEPS: [f64; 3] = [0.0316, 0.316, 1.0];
/// The step in seconds, the damping in 1/s and the frames with which a model is brought to rest.
const SETTLING: (f64, f64, u64) = (0.1, 0.5, 3000);
const HEADINGS: [&str; 3] = [
    "Firmness: the worst strain of a bar",
    "Friction: the energy lost by the end, as a share of that between the start and hanging at rest",
    "Gain: the most energy above that of the start, as the same share",
];

pub fn compare(plot: Option<&Path>, registry: &Registry) -> Outcome {
    let plot = plot.map(PlotFile::create).transpose()?;
    // For each mode and step, the worst strain among the models.
    let mut worst = [[0.0_f64; STEPS.len()]; 4];
    let [first, second, third] = modes::MODES.map(|(name, _)| name);
    let header = ["model", "step", first, second, third, "direct"].map(str::to_owned);
    let mut tables: [_; 3] = array::from_fn(|_| vec![header.clone()]);
    for name in MODELS {
        let model = built_in_scene(&format!("model-{name}"), registry)?;
        let direct = with_direct(&model, registry)?;
        let mut scenes = Vec::new();
        for (mode, _) in modes::MODES {
            scenes.push(model.clone().with_schedule(modes::load(Path::new(mode), registry)?));
        }
        let swing = energy_of_swing(&direct, registry)?;
        scenes.push(direct);
        for (place, step) in STEPS.into_iter().enumerate() {
            let runs = scenes.iter().map(|scene| measure(scene, step, swing, registry));
            let runs = runs.collect::<Result<Vec<_>>>()?;
            for (worst, (_, strain)) in worst.iter_mut().zip(&runs) {
                worst[place] = worst[place].max(*strain);
            }
            for (figure, table) in tables.iter_mut().enumerate() {
                table.push(array::from_fn(|column| match column {
                    0 => name.to_owned(),
                    1 => format!("{step} s"),
                    _ => runs[column - 2].0[figure].clone(),
                }));
            }
        }
    }
    let points = |strains: [f64; 3]| {
        STEPS.iter().zip(strains).map(|(step, strain)| [*step, 100.0 * strain]).collect()
    };
    let lines = header[2..].iter().cloned().zip(worst.map(points)).collect();
    let [x, y] = ["step, s", "worst strain, %"].map(|axis| (axis.to_owned(), Division::Wide));
    plot.map_or(Ok(()), |plot| plot.write(vec![Panel { x, y, lines }]))?;
    let parts = HEADINGS
        .iter()
        .zip(&tables)
        .map(|(heading, rows)| format!("{heading}\n\n{}", terminal::table(rows, 2)));
    terminal::print(Vec::from_iter(parts).join("\n\n"))
}

/// The one body of a model.
struct Model {
    points: Points,
    edges: Constraints<EdgeLength, 2>,
    physics: Physics,
}

impl Model {
    fn of(simulation: &Simulation) -> Result<Self> {
        let (world, id) = (simulation.world(), simulation.world().find("model")?);
        let parts = world.get::<Points>(id).zip(world.get::<Constraints<EdgeLength, 2>>(id));
        let (points, edges) =
            parts.ok_or_else(|| pbd2d::Error::input("a model is a body with edges"))?;
        Ok(Self {
            points: Points::clone(&points),
            edges: Constraints::clone(&edges),
            physics: Physics::of(world),
        })
    }

    /// Kinetic and potential, in J.
    fn energy(&self) -> f64 {
        self.points.kinetic_energy()
            - self.points.mass() * self.physics.effective_gravity().dot(self.points.center())
    }

    fn strain(&self) -> f64 {
        let place = |point: u32| self.points.positions()[point as usize];
        let strains = self
            .edges
            .iter()
            .map(|([from, to], rest)| place(from).distance(place(to)) / rest - 1.0);
        strains.map(f64::abs).fold(0.0, f64::max)
    }
}

/// The same model with `Direct`, under the standard schedule.
fn with_direct(scene: &Scene, registry: &Registry) -> Result<Scene> {
    let Model { points, edges, physics } = Model::of(&Simulation::new(scene, registry)?)?;
    let mesh = Mesh::default()
        .points(points.positions().to_vec())
        .edges(Vec::from_iter(edges.iter().map(|(ends, _)| ends)));
    let locked =
        (0..).zip(points.inverse_masses()).filter(|(_, w)| **w == 0.0).map(|(point, _)| point);
    let body = Blueprint::new()
        .with(Body::new(mesh).masses(points.masses().to_vec()))
        .with(EdgeLength::default().compliance(edges.compliance()))
        .with(Lock::default().points(Vec::<u32>::from_iter(locked)))
        .with(Direct::default());
    Ok(Scene::new().with(physics).with_frames(scene.frames()).with_entity("model", body))
}

fn start(scene: &Scene, step: f64, registry: &Registry) -> Result<Simulation> {
    Simulation::new(&scene.clone().with(Timing::default().rate(1.0 / step).substeps(1)), registry)
}

/// The energy between the start and hanging at rest.
fn energy_of_swing(direct: &Scene, registry: &Registry) -> Result<f64> {
    let (step, damping, frames) = SETTLING;
    let mut simulation = start(direct, step, registry)?;
    let at_first = Model::of(&simulation)?.energy();
    simulation.world_mut().resource_or_default::<Physics>().damping = damping;
    (0..frames).try_for_each(|_| simulation.step())?;
    Ok(at_first - Model::of(&simulation)?.energy())
}

/// The three figures of one run as text, and its strain.
fn measure(
    scene: &Scene,
    step: f64,
    swing: f64,
    registry: &Registry,
) -> Result<([String; 3], f64)> {
    let mut simulation = start(scene, step, registry)?;
    let at_first = Model::of(&simulation)?.energy();
    let (mut strain, mut lost, mut gained, mut note) = (0.0_f64, 0.0, 0.0_f64, "");
    for _ in 0..scene.frames() {
        match simulation.step() {
            Err(error) if error.kind() == ErrorKind::Diverged => {
                return Ok((array::from_fn(|_| "diverged".to_owned()), f64::INFINITY));
            }
            outcome => outcome?,
        }
        if !simulation.world().events::<Unsolved>().is_empty() {
            note = " (unsolved)";
        }
        let model = Model::of(&simulation)?;
        lost = (at_first - model.energy()) / swing;
        (strain, gained) = (strain.max(model.strain()), gained.max(-lost));
    }
    // Rounding alone moves the energy a little.
    let share = |share: f64| if share < 1e-6 { "0%".to_owned() } else { percent(share) };
    Ok(([percent(strain) + note, share(lost), share(gained)], strain))
}

/// To two or three figures.
fn percent(share: f64) -> String {
    match share * 100.0 {
        value @ 1e-3..1e5 => {
            format!("{value:.*}%", (1.0 - value.log10().floor()).max(0.0) as usize)
        }
        value => format!("{value:.0e}%"),
    }
}
