//! An image at ever smaller sizes, so that it does not shimmer when it is drawn small.

use pbd2d::{
    Texture,
    glam::{IVec2, Vec2, Vec4},
};

use super::Solid;

/// Each level is half as large as the one before. They are made when first asked for.
pub struct Mipmaps(Vec<Level>);

/// Colours are multiplied by alpha, so that what is hidden in clear pixels stays hidden in a blend.
pub struct Level {
    size: IVec2,
    pixels: Vec<[u8; 4]>,
}

impl Mipmaps {
    pub fn new(texture: &Texture) -> Self {
        let multiply = |&[red, green, blue, alpha]: &[u8; 4]| {
            let scale = |channel| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
            [scale(red), scale(green), scale(blue), alpha]
        };
        let pixels = texture.rgba().as_chunks().0.iter().map(multiply).collect();
        Self(vec![Level { size: size(texture), pixels }])
    }

    pub fn level(&mut self, level: usize) -> &Level {
        while self.0.len() <= level {
            self.0.push(self.0[self.0.len() - 1].halved());
        }
        &self.0[level]
    }
}

fn size(texture: &Texture) -> IVec2 {
    IVec2::new(texture.width() as i32, texture.height() as i32)
}

/// The largest level that has at most `density` texels along a pixel of the solid. One level serves
/// all its triangles, as a change of sharpness between them would show.
pub fn level_for(solid: &Solid<'_>, uvs: &[Vec2], texture: &Texture, density: f32) -> usize {
    let area = |places: &[Vec2]| -> f32 {
        let corners = solid.triangles.iter().map(|corners| corners.map(|at| places[at as usize]));
        corners.map(|[a, b, c]| (b - a).perp_dot(c - a).abs()).sum()
    };
    let texels = area(uvs) * size(texture).as_vec2().element_product();
    let level = ((texels / area(solid.vertices)).sqrt() / density).log2().ceil();
    (level as usize).min(size(texture).max_element().ilog2() as usize)
}

impl Level {
    /// The blend of the four texels around `uv`, from 0 to 255.
    pub fn sample(&self, uv: Vec2) -> Vec4 {
        let place = uv.clamp(Vec2::ZERO, Vec2::ONE) * self.size.as_vec2() - 0.5;
        // Places are above −1, where this rounds down.
        let first = (place + 1.0).as_ivec2() - 1;
        let share = place - first.as_vec2();
        let row = |y| {
            self.texel(first + IVec2::new(0, y)).lerp(self.texel(first + IVec2::new(1, y)), share.x)
        };
        row(0).lerp(row(1), share.y)
    }

    /// Its width and height, and its pixels with plain colours. Clear ones take the colour of their
    /// neighbours, as a graphics card would otherwise blend a dark fringe around what is opaque.
    pub fn unmultiplied(&self) -> ([u16; 2], Vec<u8>) {
        let plain = |at: IVec2| {
            let own = self.texel(at);
            let around = (0..9).map(|cell| self.texel(at + IVec2::new(cell % 3, cell / 3) - 1));
            let color = if own.w > 0.0 { own } else { around.sum() };
            bytes((color * 255.0 / color.w.max(1.0)).with_w(own.w))
        };
        (self.size.as_u16vec2().into(), places(self.size).flat_map(plain).collect())
    }

    fn texel(&self, at: IVec2) -> Vec4 {
        let at = at.clamp(IVec2::ZERO, self.size - 1);
        Vec4::from_array(self.pixels[(at.y * self.size.x + at.x) as usize].map(f32::from))
    }

    fn halved(&self) -> Self {
        let size = (self.size + 1) / 2;
        let mean = |at: IVec2| bytes(self.sample((at.as_vec2() + 0.5) / size.as_vec2()));
        Self { size, pixels: places(size).map(mean).collect() }
    }
}

fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

/// Rounds a colour from 0 to 255.
pub fn bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|channel| (channel + 0.5) as u8)
}
