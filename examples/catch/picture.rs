//! Draws the world's render meshes with macroquad.

use macroquad::prelude::*;
use pbd2d::{World, state::RenderMesh};

use crate::game::{HALF_WIDTH, Jelly, Player, SKY};

/// `blend` is how far the clock has come from the last frame but one to the last.
pub fn draw(world: &World, blend: f32) {
    clear_background(Color::from_hex(0x1b2433));
    let scale = (screen_width() / (2.0 * HALF_WIDTH as f32)).min(screen_height() / SKY as f32);
    let origin = vec2(screen_width() / 2.0, screen_height());

    for (mesh, jelly) in &mut world.ecs().query::<(&RenderMesh, Option<&Jelly>)>() {
        // macroquad has its own version of glam, and its y points down.
        let pixels: Vec<_> =
            mesh.interpolated(blend).map(|at| origin + vec2(at.x, -at.y) * scale).collect();
        let ripeness = jelly.map_or(0.0, |jelly| jelly.ripeness);
        let fill = Color::from_vec(LIME.to_vec().lerp(RED.to_vec(), ripeness));
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|corner| pixels[corner as usize]);
            draw_triangle(a, b, c, fill);
        }
        mesh.outlines().for_each(|outline| stroke(&pixels, outline, 0.03 * scale, WHITE));
        mesh.polylines().for_each(|rope| stroke(&pixels, rope, 0.08 * scale, BEIGE));
    }

    if let Some(player) = world.resource::<Player>() {
        let score = format!("caught {}   dropped {}", player.caught, player.dropped);
        draw_text(&score, 16.0, 36.0, 36.0, WHITE);
    }
    draw_text("arrows: steer   space: toss   hold R: rewind", 16.0, 64.0, 22.0, LIGHTGRAY);
}

fn stroke(pixels: &[Vec2], path: &[u32], width: f32, color: Color) {
    for leg in path.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(|point| pixels[point as usize]);
        draw_line(from.x, from.y, to.x, to.y, width, color);
        draw_circle(to.x, to.y, width / 2.0, color);
    }
}
