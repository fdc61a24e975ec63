//! `pbd2d list` and `pbd2d systems`.

use pbd2d::{
    Description, Field, Registry,
    settings::{Camera, Material, Mouse},
    shapes::Shape,
};

use crate::{
    catalog::{Catalog, Listing},
    terminal::{plain, table},
};

/// A line for each scene, with its name first and then its subject.
pub fn scenes(catalog: &Catalog) -> String {
    let row = |listing: &Listing| {
        let about = match &listing.scene {
            Ok(scene) if scene.caption().is_empty() => plain(scene.title()),
            Ok(scene) => plain(scene.caption()),
            Err(error) => format!("does not load: {}", plain(error)),
        };
        [plain(&listing.name), listing.subject.to_owned(), about]
    };
    table(&catalog.listings().iter().map(row).collect::<Vec<_>>(), 3)
}

/// Everything that a file can name, with its fields.
pub fn registered(registry: &Registry) -> String {
    let shapes: Vec<_> = Shape::kinds().collect();
    let sections = [
        section("SYSTEMS, which a schedule lists", registry.systems()),
        section("COMPONENTS, which an entity lists", registry.components()),
        section("SHAPES, one of which is a body's `shape`", shapes.iter()),
        section("SETTINGS, whose fields go under a scene's `settings`", registry.settings()),
        section("SECTIONS of a scene, written `name: (field: value)`", scene_sections().iter()),
        section("ACTIONS, which also take `time` and `duration` in seconds", registry.actions()),
    ];
    sections.join("\n\n")
}

fn scene_sections() -> [Description; 3] {
    let keyed = |key, mut description: Description| {
        description.name = key;
        description
    };
    let mut materials = keyed("materials", Description::of::<Material>());
    materials.summary += " Each has a name: `materials: {\"name\": (field: value)}`.";
    [
        keyed("camera", Description::of::<Camera>()),
        materials,
        keyed("mouse", Description::of::<Mouse>()),
    ]
}

fn section<'a>(heading: &str, entries: impl Iterator<Item = &'a Description>) -> String {
    let mut text = heading.to_owned();
    for entry in entries {
        text += &format!("\n\n{}\n    {}", entry.name, entry.summary);
        if !entry.fields.is_empty() {
            text += "\n";
            text += &table(&entry.fields.iter().map(field_row).collect::<Vec<_>>(), 2);
        }
    }
    text
}

fn field_row(field: &Field) -> [String; 2] {
    let value = if field.required { "(required)" } else { &field.value };
    [format!("    {}: {value}", field.name), field.doc.clone()]
}
