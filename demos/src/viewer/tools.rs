//! What the left button does.

use macroquad::input::KeyCode;

use crate::editor::Joint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Grab,
    Lock,
    Unlock,
    Cut,
    Delete,
    Select,
    Box,
    Disc,
    Polygon,
    Rope,
    Balloon,
    Water,
    Pin,
    Hinge,
    Motor,
    Spring,
    Weld,
}

impl Tool {
    /// Under their headings, each with its key.
    pub const GROUPS: [(&str, &[(Self, KeyCode)]); 4] = {
        use KeyCode::{A, B, D, E, I, J, K, Key1, Key2, Key3, Key4, Key5, L, O, T, V, W};
        [
            (
                "Poke the run",
                &[
                    (Self::Grab, Key1),
                    (Self::Lock, Key2),
                    (Self::Unlock, Key3),
                    (Self::Cut, Key4),
                    (Self::Delete, Key5),
                ],
            ),
            ("Edit", &[(Self::Select, V)]),
            (
                "Draw",
                &[
                    (Self::Box, B),
                    (Self::Disc, D),
                    (Self::Polygon, O),
                    (Self::Rope, L),
                    (Self::Balloon, A),
                    (Self::Water, W),
                ],
            ),
            (
                "Join",
                &[
                    (Self::Pin, I),
                    (Self::Hinge, J),
                    (Self::Motor, T),
                    (Self::Spring, K),
                    (Self::Weld, E),
                ],
            ),
        ]
    };

    pub fn with_key(key: KeyCode) -> Option<Self> {
        Self::GROUPS.iter().flat_map(|(_, tools)| *tools).find(|it| it.1 == key).map(|it| it.0)
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Grab => "Drag a body to pull it, or click to inspect it",
            Self::Lock => "Click a body to hold its nearest point for this run",
            Self::Unlock => "Click a body to free its nearest point for this run",
            Self::Cut => "Drag a line across bodies to cut them for this run",
            Self::Delete => {
                "Click a body to remove it from this run, or before the run from the scene"
            }
            Self::Select => "Click or drag a box to select. Drag to move, or turn by the knob",
            Self::Box => "Drag from corner to corner",
            Self::Disc => "Drag from the centre to the rim",
            Self::Polygon => "Click each corner and the first again, or draw it in one drag",
            Self::Rope => "Drag from end to end. An end is tied to what it lies on",
            Self::Balloon => "Drag from the centre to the skin",
            Self::Water => "Drag a box to fill with water",
            Self::Pin => "Click a body to pin that place to what lies behind it",
            Self::Hinge => {
                "Click where two bodies overlap, or drag from the pivot on one to the other"
            }
            Self::Motor => "Click a wheel's hub, or a hinge, to drive it",
            Self::Spring => "Drag from a body to another, or to the background",
            Self::Weld => "Click where two bodies overlap, or drag from one to the other",
        }
    }

    /// Whether it works on the scene as it starts, and not on the run.
    pub fn builds(self) -> bool {
        !matches!(self, Self::Grab | Self::Lock | Self::Unlock | Self::Cut | Self::Delete)
    }

    pub fn takes_preset(self) -> bool {
        matches!(self, Self::Box | Self::Disc | Self::Polygon)
    }

    pub fn joint(self) -> Option<Joint> {
        match self {
            Self::Pin => Some(Joint::Pin),
            Self::Hinge => Some(Joint::Hinge),
            Self::Motor => Some(Joint::Motor),
            Self::Spring => Some(Joint::Spring),
            Self::Weld => Some(Joint::Weld),
            _ => None,
        }
    }
}
