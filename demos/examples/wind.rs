//! A force as a plug-in: the system `Breeze` blows on bodies that have the component `Sail`.
//!
//! ```sh
//! cargo run --release --example wind                   # the viewer
//! cargo run --release --example wind -- profile wind   # or any other command of pbd2d
//! ```

use pbd2d::{Color, Mark, Sketch, prelude::*};

const AIR: Color = Color::hex(0x1c7ed6);

params! {
    /// Lets the wind catch the body.
    pub struct Sail {
        /// The rate at which its points take on the wind's velocity, in 1/s.
        drag: f64 = 1.0 => check::non_negative,
    }
}

impl Component for Sail {
    fn build(&self, entity: &mut Build<'_>) -> pbd2d::Result<()> {
        entity.insert(self.clone());
        Ok(())
    }
}

impl State for Sail {
    const NAME: &'static str = "Sail";

    fn remap(&self, _: &Remap) -> pbd2d::Result<Option<Self>> {
        Ok(Some(self.clone()))
    }
}

params! {
    /// Drags bodies that have a Sail along with the air.
    pub struct Breeze {
        /// Of the air, in m/s.
        velocity: DVec2 = (5.0, 0.0),
    }
}

impl BodySystem for Breeze {
    type Parts = (&'static mut Points, &'static Sail);

    const ROLE: Role = Role::force().serves(&["Sail"]);

    fn run(&self, bodies: Bodies<'_, Self::Parts>, step: &Step) {
        for (points, sail) in bodies {
            // Implicit Euler, which cannot overshoot however large the drag is.
            let kept = 1.0 / (1.0 + sail.drag * step.dt());
            for velocity in points.arrays_mut().velocities {
                *velocity = self.velocity.lerp(*velocity, kept);
            }
        }
    }

    fn draw(&self, world: &World, sketch: &mut Sketch) {
        for points in world.ecs().query::<&Points>().with::<&Sail>().iter() {
            let from = points.center();
            sketch.add(Mark::Line(from, from + self.velocity / 10.0), AIR);
        }
    }

    /// The air that each point feels. The viewer offers this under Overlays, "Other systems".
    fn reveal(&self, world: &World, _level: Option<u32>, sketch: &mut Sketch) {
        for points in world.ecs().query::<&Points>().with::<&Sail>().iter() {
            for (&at, velocity) in points.positions().iter().zip(points.velocities()) {
                sketch.add(Mark::Line(at, at + (self.velocity - velocity) / 30.0), AIR);
            }
        }
    }
}

const SCENE: &str = r#"Scene(
    title: "Wind",
    caption: "Only the two ropes on the right have a Sail.",
    schedule: Standard(before: {"StepStart": [Breeze(velocity: (6, 0))]}),
    templates: {"rope": [Body(shape: Line(to: (0, -1.5))), EdgeLength(), Lock(points: [0])]},
    entities: {
        "plain": [Template(name: "rope")],
        "heavy": [Template(name: "rope"), Body(at: (1, 0)), Sail(drag: 0.5)],
        "light": [Template(name: "rope"), Body(at: (2, 0)), Sail(drag: 3)],
    },
)"#;

/// Hands the plug-in to the command line and viewer of pbd2d.
pub fn main() -> pbd2d::Result<std::process::ExitCode> {
    let mut registry = pbd2d::registry();
    registry.add_component::<Sail>().add_state::<Sail>().add_system::<Breeze, _>();
    let scene = Scene::from_ron("wind.ron", SCENE, &registry)?;
    Ok(pbd2d_demos::App::new(registry).with_scene("wind", scene).with_default_scene("wind").run())
}
