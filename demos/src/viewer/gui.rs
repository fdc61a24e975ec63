//! egui in a macroquad window: our events go in, and its triangles come out.

use std::collections::HashMap;

use egui::{
    ClippedPrimitive, Context, ImageData, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2,
    RawInput, Rect, TextureId, ViewportId,
    epaint::{ImageDelta, Primitive},
};
use macroquad::{
    camera::{Camera2D, set_camera, set_default_camera},
    input::{KeyCode, MouseButton},
    material::{Material, MaterialParams, gl_use_default_material, gl_use_material, load_material},
    math,
    miniquad::{
        BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource, window,
    },
    models::{Mesh, Vertex, draw_mesh},
    texture::{Image, Texture2D},
};

use super::{host::now, input::Event, mesh_canvas::BATCH_VERTICES};
use crate::failure::{Failure, Outcome};

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
varying highp vec2 uv;
varying lowp vec4 color;
uniform mat4 Projection;
void main() {
    gl_Position = Projection * vec4(position, 1);
    color = color0 / 255.0;
    uv = texcoord;
}";
const FRAGMENT_SHADER: &str = "#version 100
varying highp vec2 uv;
varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = color * texture2D(Texture, uv); }";

pub struct Gui {
    context: Context,
    /// It blends colours that are multiplied by their alpha, as egui's are.
    material: Material,
    textures: HashMap<TextureId, Texture2D>,
    events: Vec<egui::Event>,
    cursor: Pos2,
    primitives: Vec<ClippedPrimitive>,
}

impl Gui {
    pub fn new(context: Context) -> Outcome<Self> {
        let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, BlendFactor::One, behind));
        let pipeline_params = PipelineParams { color_blend, ..PipelineParams::default() };
        let shader = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material =
            load_material(shader, MaterialParams { pipeline_params, ..Default::default() })
                .map_err(|cause| Failure::Machine(format!("cannot compile a shader: {cause}")))?;
        Ok(Self {
            context,
            material,
            textures: HashMap::new(),
            events: Vec::new(),
            cursor: Pos2::ZERO,
            primitives: Vec::new(),
        })
    }

    /// Keys besides Esc go only to a text field or a question, or Tab and Space would work the buttons as well.
    pub fn feed(&mut self, event: Event, is_asking: bool) {
        let (pos, modifiers) = (self.cursor, Modifiers::NONE);
        let button = PointerButton::Primary;
        let click = |pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        let is_typing = is_asking || self.context.wants_keyboard_input();
        self.events.extend(match event {
            Event::Move(to) => {
                self.cursor = Pos2::new(to.x as f32, to.y as f32);
                Some(egui::Event::PointerMoved(self.cursor))
            }
            Event::Press(MouseButton::Left) => Some(click(true)),
            Event::Release(MouseButton::Left) => Some(click(false)),
            Event::Wheel(notches) => {
                let (unit, delta) = (MouseWheelUnit::Line, egui::vec2(0.0, notches as f32));
                Some(egui::Event::MouseWheel { unit, delta, modifiers })
            }
            Event::Text(character) if is_typing => Some(egui::Event::Text(character.into())),
            Event::Key(KeyCode::C, held) if is_typing && held.ctrl => Some(egui::Event::Copy),
            Event::Key(KeyCode::X, held) if is_typing && held.ctrl => Some(egui::Event::Cut),
            Event::Key(KeyCode::V, held) if is_typing && held.ctrl => {
                window::clipboard_get().map(egui::Event::Paste)
            }
            Event::Key(code, held) if is_typing || code == KeyCode::Escape => {
                key(code).map(|key| egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers: Modifiers {
                        shift: held.shift,
                        ctrl: held.ctrl,
                        command: held.ctrl,
                        ..modifiers
                    },
                })
            }
            _ => None,
        });
    }

    /// Lays out what `show` adds to the context, to be drawn later.
    pub fn run<T>(&mut self, show: impl FnOnce() -> T) -> T {
        let scale = window::dpi_scale();
        let size = egui::Vec2::from(window::screen_size()) / scale;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            time: Some(now().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        self.context.begin_pass(input);
        let shown = show();
        let output = self.context.end_pass();
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                window::clipboard_set(text);
            }
        }
        // The only texture is the font's, which is never freed.
        output.textures_delta.set.into_iter().for_each(|(id, delta)| self.upload(id, &delta));
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        shown
    }

    fn upload(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Font(font) = &delta.image else { return };
        // A low gamma thickens the strokes of our light font.
        let bytes = font.srgba_pixels(Some(0.6)).flat_map(|pixel| pixel.to_array()).collect();
        let [width, height] = font.size.map(|side| side as u16);
        let image = Image { bytes, width, height };
        match delta.pos.zip(self.textures.get(&id)) {
            Some(([x, y], texture)) => {
                texture.update_part(&image, x as i32, y as i32, width.into(), height.into());
            }
            None => _ = self.textures.insert(id, Texture2D::from_image(&image)),
        }
    }

    pub fn draw(&self) {
        for ClippedPrimitive { clip_rect, primitive } in &self.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            if !clip_to(*clip_rect) {
                continue;
            }
            gl_use_material(&self.material);
            for indices in mesh.indices.chunks(BATCH_VERTICES / 3 * 3) {
                let vertices =
                    indices.iter().map(|at| mesh.vertices[*at as usize]).map(|it| Vertex {
                        position: math::vec3(it.pos.x, it.pos.y, 0.0),
                        uv: math::vec2(it.uv.x, it.uv.y),
                        color: it.color.to_array(),
                        normal: math::Vec4::ZERO,
                    });
                draw_mesh(&Mesh {
                    vertices: vertices.collect(),
                    indices: (0..indices.len() as u16).collect(),
                    texture: self.textures.get(&mesh.texture_id).cloned(),
                });
            }
        }
        set_default_camera();
        gl_use_default_material();
    }
}

/// Keeps what is drawn from now on within a part of the window, and returns whether that has any pixels.
pub fn clip_to(part: Rect) -> bool {
    let (scale, screen) = (window::dpi_scale(), egui::Vec2::from(window::screen_size()));
    let clip = (part * scale).intersect(Rect::from_min_size(Pos2::ZERO, screen));
    let clip = Rect::from_min_max(clip.min.round(), clip.max.round());
    if clip.is_positive() {
        // A viewport clips, and unlike the scissor it needs no unsafe code.
        let (center, size) = (clip.center() / scale, clip.size());
        let viewport = [clip.min.x, screen.y - clip.max.y, size.x, size.y];
        set_camera(&Camera2D {
            target: math::vec2(center.x, center.y),
            zoom: 2.0 * scale / math::vec2(size.x, size.y),
            viewport: Some(viewport.map(|pixels| pixels as i32).into()),
            ..Camera2D::default()
        });
    }
    clip.is_positive()
}

/// The keys that edit text have the same names in both libraries.
fn key(code: KeyCode) -> Option<Key> {
    Key::from_name(format!("{code:?}").trim_start_matches("Kp"))
}
