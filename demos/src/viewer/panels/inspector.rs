//! The figures of the body that was clicked.

use egui::{Align, Grid, Label, Layout, RichText, TopBottomPanel, Ui};
use pbd2d::{
    Id, World,
    glam::DVec2,
    state::{Asleep, Points, RestMesh},
};

use super::{
    plot::figure,
    style::{ACCENT, faint, panel, tame, tone},
};

pub fn show(ui: &mut Ui, world: &World, inspected: &mut Option<Id>) {
    let Some(body) = *inspected else { return };
    let Some((points, mesh)) = world.get::<Points>(body).zip(world.get::<RestMesh>(body)) else {
        return;
    };
    let pair = |it: DVec2| format!("{:.3}, {:.3}", it.x, it.y);
    let held = points.inverse_masses().iter().filter(|inverse| **inverse == 0.0).count();
    let kinetic = points.kinetic_energy();
    let figures = [
        ("Points", format!("{}, of which {held} held", points.positions().len())),
        ("Mesh", format!("{} edges, {} triangles", mesh.edges().len(), mesh.triangles().len())),
        ("Mass", format!("{:.4}", points.mass())),
        ("Centre", pair(points.center())),
        ("Velocity", pair(points.velocity())),
        ("Kinetic energy", figure(kinetic)),
    ];
    let state = if world.get::<Asleep>(body).is_some() { "asleep" } else { "awake" };
    TopBottomPanel::bottom("inspector").frame(panel(tone(0.0), 4, 10)).show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                inspected.take_if(|_| ui.button("Close").clicked());
                ui.label(faint(state));
                let name = RichText::new(tame(world.name(body).unwrap_or_default())).color(ACCENT);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(name).truncate());
                });
            });
        });
        Grid::new("figures").min_row_height(16.0).spacing([14.0, 3.0]).show(ui, |ui| {
            for (name, value) in figures {
                ui.label(faint(name));
                ui.add(Label::new(value).extend());
                ui.end_row();
            }
        });
    });
}
