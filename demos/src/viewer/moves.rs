//! What one system, or one substep, did to the points.

use std::collections::BTreeMap;

use pbd2d::{Id, Result, Simulation, Stage, Step, Stride, World, glam::DVec2, state::Points};

use super::meter::{Line, line_of};

pub struct Call {
    /// A system that the schedule only implies has none.
    pub line: Option<Line>,
    pub step: Step,
    /// What it has left, if it says.
    pub residual: Option<f64>,
}

pub struct Moves {
    /// What ran.
    pub cause: String,
    /// The system, if only one did.
    pub call: Option<Call>,
    /// Where each point that moved is now, and by how much it moved.
    pub shifts: Vec<(DVec2, DVec2)>,
}

impl Moves {
    /// Advances the simulation, and notes what that moves.
    pub fn of(simulation: &mut Simulation, stride: Stride) -> Result<Self> {
        let before = positions(simulation.world());
        let last = simulation.advance(stride)?;
        let call = last.filter(|_| stride == Stride::System).map(|(name, step)| Call {
            line: line_of(simulation, name, &step),
            step,
            residual: simulation.residuals().iter().find(|it| it.0 == name).map(|it| it.1),
        });
        let cause = match last {
            None => "The end of the frame".to_owned(),
            Some((name, step)) => match (stride, step.stage()) {
                (Stride::System, Stage::Substep) => {
                    format!("{name}, in substep {},", step.substep() + 1)
                }
                (Stride::System, stage) => format!("{name}, in {},", stage.name()),
                (_, Stage::Substep) => format!("Substep {}", step.substep() + 1),
                _ => "The last substep".to_owned(),
            },
        };
        let mut shifts = Vec::new();
        for (id, after) in positions(simulation.world()) {
            // The points of a body that has torn have other numbers now.
            let Some(before) = before.get(&id).filter(|it| it.len() == after.len()) else {
                continue;
            };
            let moved = after.iter().zip(before).filter(|(to, from)| to != from);
            shifts.extend(moved.map(|(to, from)| (*to, to - from)));
        }
        Ok(Self { cause, call, shifts })
    }

    pub fn longest(&self) -> f64 {
        self.shifts.iter().map(|(_, shift)| shift.length()).fold(0.0, f64::max)
    }

    pub fn summary(&self) -> String {
        match self.shifts.len() {
            0 => format!("{} moved nothing", self.cause),
            1 => format!("{} moved 1 point by {:.1e}", self.cause, self.longest()),
            count => format!("{} moved {count} points by up to {:.1e}", self.cause, self.longest()),
        }
    }
}

fn positions(world: &World) -> BTreeMap<Id, Vec<DVec2>> {
    let body = |id| Some((id, world.get::<Points>(id)?.positions().to_vec()));
    world.ids().filter_map(body).collect()
}

#[cfg(test)]
mod tests {
    use pbd2d::Scene;

    use super::*;

    #[test]
    fn the_first_system_moves_a_body_by_its_velocity() {
        let text = r#"Scene(
            settings: (gravity: (0, 0), rate: 50, substeps: 2),
            schedule: Schedule(substep: [StepStart(), StepEnd()]),
            entities: {"box": [Body(shape: Rectangle(points: (2, 2)), velocity: (3, 0))]},
        )"#;
        let registry = pbd2d::registry();
        let scene = Scene::from_ron("test", text, &registry).unwrap();
        let mut simulation = Simulation::new(&scene, &registry).unwrap();
        let mut next = || Moves::of(&mut simulation, Stride::System).unwrap().summary();
        assert_eq!(next(), "StepStart, in substep 1, moved 4 points by up to 3.0e-2");
        assert_eq!(next(), "StepEnd, in substep 1, moved nothing");
    }

    #[test]
    fn a_call_knows_its_line_its_pass_and_its_residual() {
        let text = r#"Scene(
            schedule: Schedule(substep: [
                StepStart(), Repeat(times: 2, systems: [EdgeLength()]), EdgeLength(), StepEnd(),
            ]),
            entities: {"rope": [Body(shape: Line(), spin: 900), EdgeLength()]},
        )"#;
        let registry = pbd2d::registry();
        let scene = Scene::from_ron("test", text, &registry).unwrap();
        let mut simulation = Simulation::new(&scene, &registry).unwrap();
        let mut next = || Moves::of(&mut simulation, Stride::System).unwrap().call.unwrap();
        assert_eq!(next().line, Some(("StepStart", 0)));
        let calls = [next(), next(), next()];
        let places = calls.each_ref().map(|call| (call.line.unwrap().1, call.step.pass()));
        assert_eq!(places, [(0, 0), (0, 1), (1, 2)]);
        let [first, _, last] = calls.map(|call| call.residual.unwrap());
        assert!(0.0 < last && last < first, "{first} {last}");
    }
}
