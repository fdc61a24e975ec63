//! The tab that chooses overlays, and the legend of those that are on.

use std::collections::BTreeSet;

use egui::{Align2, Area, Color32, Context, Id, Label, Rect, RichText, Slider, Ui, vec2};
use pbd2d::{Simulation, Sketch};

use super::style::{faint, panel, scrolling, switch_row, tone};
use crate::viewer::{overlays::Overlays, session::Session};

/// What the built-in systems reveal, and how to read it.
const KNOWN: [(&str, &str, &str); 20] = [
    ("Points", "StepStart", "A dot for each"),
    ("Velocities", "StepEnd", "How far each point goes in 0.1 s"),
    ("Edges by strain", "EdgeLength", "Red is squeezed and blue stretched, fully at 5%"),
    ("Edges by load", "Tear", "Blue is the pull, fully at the one that tears"),
    ("Normals", "PointLineCollision", "The way out through each outer edge"),
    ("Shape frames", "ShapeMatching", "Red is x, green y, and purple leads to the fit"),
    ("Sleeping bodies", "Sleep", "A colour for each island"),
    ("Contacts", "ContactEvents", "Each with the way that it pushes"),
    ("Contact impulses", "ContactSolver", "The mean one is as long as an edge"),
    ("Rigid parts", "RigidStart", "Blue is the outline, ochre a seam, and a dot the centre"),
    ("Rigid contacts", "RigidCollision", "Each with its normal"),
    ("Rigid impulses", "RigidSolver", "The mean one is a third as long as its arm"),
    ("Particles", "ParticleSolver", "Blue to red by pressure, or grains by speed"),
    ("Capsules", "CapsuleCollision", "Edges that have a radius"),
    ("TriField", "PointTriFieldCollision", "The way out, in a colour for each edge"),
    ("Bounds", "Bounds", "The padded box of each body"),
    ("Close pairs", "TreeIntersections", "Bodies that may touch"),
    ("Tree of points", "PointTree", "A colour for each level"),
    ("Tree of edges", "ExternalEdgeTree", "A colour for each level"),
    ("Tree of triangles", "TriangleTree", "A colour for each level"),
];
/// In a legend, for each overlay.
const MOST_SWATCHES: usize = 6;
const DEEPEST_LEVEL: u32 = 16;

pub fn show(ui: &mut Ui, simulation: &Simulation, overlays: &mut Overlays) {
    let Overlays { systems, level, hides_marks, .. } = overlays;
    let chosen = systems.clone();
    let mut offer = |ui: &mut Ui, label, remark, system| {
        if switch_row(ui, label, remark, systems.contains(system)) && !systems.remove(system) {
            systems.insert(system);
        }
    };
    scrolling().id_salt("overlays").show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        *hides_marks ^= switch_row(ui, "Locks, bonds, regions and forces", "", !*hides_marks);
        let mut others = BTreeSet::from_iter(simulation.schedule().names());
        for (label, system, _) in KNOWN.into_iter().filter(|(_, system, _)| others.remove(system)) {
            offer(ui, label, system, system);
        }
        if switch_row(ui, "One level of the trees", "", level.is_some()) {
            *level = level.xor(Some(0));
        }
        if let Some(level) = level {
            ui.spacing_mut().slider_width = ui.available_width() - 60.0;
            ui.add(Slider::new(level, 0..=DEEPEST_LEVEL));
        }
        ui.add_space(8.0);
        ui.collapsing("Other systems", |ui| {
            ui.label(faint("Those whose `reveal` has something to draw."));
            let draws = |system: &&str| {
                let mut sketch = Sketch::default();
                simulation.reveal(system, None, &mut sketch);
                chosen.contains(system) || !sketch.marks().is_empty()
            };
            others.into_iter().filter(draws).for_each(|system| offer(ui, system, "", system));
        });
    });
}

/// The colours that a system draws in just now, from the reddest to the bluest.
fn swatches(simulation: &Simulation, system: &str, level: Option<u32>) -> Vec<Color32> {
    let mut sketch = Sketch::default();
    simulation.reveal(system, level, &mut sketch);
    let colors = sketch.marks().iter().map(|(_, color)| color.rgba());
    let all = BTreeSet::from_iter(
        colors.map(|[red, green, blue, _]| (i16::from(blue) - i16::from(red), red, green, blue)),
    );
    let (all, last) = (Vec::from_iter(&all), all.len().saturating_sub(1));
    let count = all.len().min(MOST_SWATCHES);
    let picked = (0..count).map(|index| all[index * last / (count - 1).max(1)]);
    picked.map(|(_, red, green, blue)| Color32::from_rgb(*red, *green, *blue)).collect()
}

pub fn legend(context: &Context, stage: Rect, session: &Session, overlays: &Overlays) {
    let simulation = session.player.simulation();
    let shown = Vec::from_iter(
        overlays.systems.iter().filter(|system| simulation.schedule().contains(system)),
    );
    if shown.is_empty() {
        return;
    }
    let area =
        Area::new(Id::new(("legend", &shown))).pivot(Align2::RIGHT_BOTTOM).constrain_to(stage);
    area.fixed_pos(stage.max - vec2(8.0, 8.0)).interactable(false).fade_in(false).show(
        context,
        |ui| {
            panel(tone(1.0), 8, 5).stroke((1.0, tone(0.8))).corner_radius(6).show(ui, |ui| {
                ui.set_width((stage.width() - 34.0).clamp(60.0, 270.0));
                (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
                    (vec2(3.0, 1.0), 14.0);
                for system in shown {
                    let known = KNOWN.iter().find(|(_, own, _)| own == system);
                    let (label, _, meaning) = known.unwrap_or(&("", "", ""));
                    let colors = swatches(simulation, system, overlays.level);
                    ui.horizontal(|ui| {
                        ui.label(
                            RichText::new(if known.is_some() { *label } else { *system })
                                .color(tone(0.0)),
                        );
                        for color in &colors {
                            let (_, rect) = ui.allocate_space(vec2(10.0, 10.0));
                            ui.painter().rect_filled(rect, 2, *color);
                        }
                        if colors.is_empty() {
                            ui.label(RichText::new("none just now").small().color(tone(0.4)));
                        }
                    });
                    if known.is_some() {
                        ui.add(
                            Label::new(RichText::new(*meaning).small().color(tone(0.15))).wrap(),
                        );
                    }
                }
            });
        },
    );
}
