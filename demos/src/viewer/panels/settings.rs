//! The tab for the scene's settings.

use egui::{DragValue, Grid, Ui};
use pbd2d::{Value, settings::Physics};

use super::style::{faint, switch_row, tame};
use crate::{draft::unplaced, viewer::session::Session};

pub fn show(ui: &mut Ui, session: &mut Session) {
    let world = session.player.simulation().world();
    let (mut physics, mut substeps) = (Physics::of(world), world.timing().substeps);
    let mut gravity = physics.effective_gravity();
    let (mut is_retimed, mut is_changed) = (false, false);
    Grid::new("settings").spacing([16.0, 6.0]).show(ui, |ui| {
        ui.label("Substeps");
        is_retimed =
            ui.add(DragValue::new(&mut substeps).speed(0.1).update_while_editing(false)).changed();
        let speed = 0.05 * physics.length_scale;
        for (name, value, speed) in [
            ("Gravity x", &mut gravity.x, speed),
            ("Gravity y", &mut gravity.y, speed),
            ("Damping", &mut physics.damping, 0.01),
        ] {
            ui.end_row();
            ui.label(name);
            is_changed |=
                ui.add(DragValue::new(value).speed(speed).update_while_editing(false)).changed();
        }
    });
    if switch_row(ui, "Bodies at rest fall asleep", "", physics.sleep) {
        (physics.sleep, is_changed) = (!physics.sleep, true);
    }
    ui.label(faint("Drag a number, or click it to type."));

    if is_retimed {
        session.change(|simulation| simulation.set_substeps(substeps.max(1)));
    }
    if is_changed {
        (physics.gravity, physics.damping) = (Some(gravity), physics.damping.max(0.0));
        session.change(|simulation| {
            physics.check()?;
            let world = simulation.world_mut();
            world.insert_resource(physics);
            Vec::from_iter(world.ids()).into_iter().for_each(|id| world.wake(id));
            Ok(())
        });
    }
    for warning in session.player.simulation().warnings() {
        ui.separator();
        ui.label(tame(format_args!("Warning: {}", unplaced(warning))));
    }
}
