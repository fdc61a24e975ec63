//! Descriptions of what files can name but no registry lists.

use pbd2d::{Description, Field, components::Copies, glam::DVec2, params};

params! {
    /// The scene's name and length.
    struct Scene {
        /// Shown above the picture.
        title: String = "",
        /// A sentence or two on what it shows.
        caption: String = "",
        /// How many frames a run without a window lasts.
        frames: u32 = 600,
    }
}

params! {
    /// Starts the entity from a template.
    struct Template {
        /// One of the scene's `templates`.
        name: String,
    }
}

params! {
    /// Runs its systems several times over.
    struct Repeat {
        /// How many times its systems run.
        times: u32,
    }
}

params! {
    /// Runs its systems in a new order each time.
    struct Shuffle {
        /// Equal seeds give equal orders.
        seed: u32 = 0,
    }
}

params! {
    /// Gives a name to some neighbouring systems, and never changes what runs.
    struct Section {
        /// What it is called. It must not begin with a capital.
        name: String,
    }
}

params! {
    /// The fields of all the shapes of an obstacle.
    struct ObstacleShape {
        /// Half its width or thickness, in metres.
        radius: f64,
        /// Its width and height, in metres.
        size: DVec2,
        /// One end, in metres.
        from: DVec2,
        /// The other end, in metres.
        to: DVec2,
        /// Its corners, in metres.
        outline: Vec<DVec2>,
        /// Its corners, in metres.
        points: Vec<DVec2>,
        /// The corners of each loop, in metres.
        loops: Vec<Vec<DVec2>>,
    }
}

pub const OBSTACLE_SHAPES: [&str; 3] = [
    "Rectangle(size: (1, 1))",
    "Circle(radius: 0.5)",
    "Capsule(from: (-0.5, 0), to: (0.5, 0), radius: 0.1)",
];

pub fn of_scene() -> Description {
    Description::of::<Scene>()
}

pub fn of_obstacle_shapes() -> Description {
    Description::of::<ObstacleShape>()
}

/// What an entity lists besides components.
pub fn of_entries() -> [Description; 2] {
    [Description::of::<Template>(), Description::of::<Copies>()]
}

/// What a schedule lists besides systems.
pub fn of_groups() -> [Description; 3] {
    [Description::of::<Repeat>(), Description::of::<Shuffle>(), Description::of::<Section>()]
}

/// The field that names one call of a system.
pub fn label() -> Vec<Field> {
    Description::of::<Section>().fields
}
