//! Colours, and the typeface.

use pbd2d::{Color, World, components::Style, settings::Camera};

/// Each use of the constant would put a copy in the program.
pub static TYPEFACE: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;

pub const PAPER: Color = Color::hex(0xfaf7f2);
pub const INK: Color = Color::hex(0x2b2d42);
/// That of a fluid without a style.
pub const WATER: Color = Color::hex(0x7cc0f0);
/// Alike in lightness, with warm and cool in turn. Seven do not line up on the usual grids.
pub const BODIES: [Color; 7] = [
    Color::hex(0x9f8fe0),
    Color::hex(0xf4836c),
    Color::hex(0x4fbfae),
    Color::hex(0xf6c350),
    Color::hex(0x62a5e8),
    Color::hex(0xee8fb8),
    Color::hex(0x9ccb62),
];

/// The colours of one scene.
#[derive(Clone, Copy)]
pub struct Theme {
    pub background: Color,
    /// Stands out from the background.
    pub ink: Color,
}

/// The two colours of a thing.
#[derive(Clone, Copy)]
pub struct Coat {
    pub fill: Color,
    pub outline: Color,
}

impl Theme {
    pub const LIGHT: Self = Self { background: PAPER, ink: INK };

    pub fn of(world: &World) -> Self {
        let chosen = world.resource::<Camera>().and_then(|camera| camera.background);
        let Some([red, green, blue, alpha]) = chosen.map(Color::rgba) else { return Self::LIGHT };
        let background =
            mix(PAPER, Color::from_rgba([red, green, blue, u8::MAX]), f32::from(alpha) / 255.0);
        let [red, green, blue, _] = background.rgba().map(f32::from);
        let is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 110.0;
        Self { background, ink: if is_dark { PAPER } else { INK } }
    }

    /// A colour from the background at 0 to the ink at 1.
    pub fn tone(&self, strength: f32) -> Color {
        mix(self.background, self.ink, strength)
    }

    /// The colours of a body. Without a style, they follow from its `number`.
    pub fn body(&self, style: &Style, number: u64) -> Coat {
        let fill = style.color.unwrap_or(BODIES[(number % BODIES.len() as u64) as usize]);
        Coat { fill, outline: style.outline.unwrap_or(shade(fill)) }
    }

    /// The colours of a ground, or of anything else that bodies cannot move.
    pub fn scenery(&self, style: &Style) -> Coat {
        let outline = style.outline.or(style.color.map(shade)).unwrap_or(self.tone(0.7));
        Coat { fill: style.color.unwrap_or(self.tone(0.1)), outline }
    }
}

/// From `from` at 0 to `to` at 1, as opaque as `from`.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    let (mut rgba, to) = (from.rgba(), to.rgba());
    for (channel, to) in rgba.iter_mut().zip(to).take(3) {
        *channel = (f32::from(*channel) * (1.0 - share) + f32::from(to) * share).round() as u8;
    }
    Color::from_rgba(rgba)
}

/// The same colour with only `share` of its opacity.
pub fn fade(color: Color, share: f32) -> Color {
    let [red, green, blue, alpha] = color.rgba();
    Color::from_rgba([red, green, blue, (f32::from(alpha) * share).round() as u8])
}

/// A darker colour of the same hue. Squaring deepens it, where adding black would turn it muddy.
fn shade(color: Color) -> Color {
    let mut rgba = color.rgba();
    for channel in &mut rgba[..3] {
        let level = f32::from(*channel) / 255.0;
        *channel = (255.0 * level * (0.3 + 0.38 * level)) as u8;
    }
    Color::from_rgba(rgba)
}
