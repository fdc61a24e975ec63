//! A platformer with a soft hero. The arrow keys run and jump, and holding Space takes the rope.
//!
//! ```sh
//! cargo run --release --example platformer
//! ```

mod game;

use macroquad::prelude::*;
use pbd2d::{
    Id, Mark, Sketch,
    components::Style,
    state::{RenderMesh, Surface},
};

use game::{Game, Input};

/// After a stall the game slows down, rather than falling ever further behind.
const LONGEST_LAG: f32 = 0.1;
/// The metres that the window's height shows.
const VIEW: f32 = 10.0;

#[macroquad::main("Platformer")]
async fn main() -> pbd2d::Result<()> {
    let (mut game, mut lag, mut jump) = (Game::new()?, 0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        // A press must wait for the next step, which may be several pictures away.
        jump |= is_key_pressed(KeyCode::Up);
        let pace = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));
        let step = 1.0 / game.simulation.world().timing().rate as f32;
        lag += get_frame_time().min(LONGEST_LAG);
        while lag >= step {
            lag -= step;
            game.advance(Input {
                pace,
                jump: std::mem::take(&mut jump),
                hold: is_key_down(KeyCode::Space),
            })?;
        }
        draw(&game, lag / step);
        next_frame().await;
    }
    Ok(())
}

/// `blend` is how far the clock has come from the last frame but one to the last.
fn draw(game: &Game, blend: f32) {
    clear_background(Color::from_hex(0xe6f0f8));
    let (world, scale) = (game.simulation.world(), screen_height() / VIEW);
    let origin = vec2(screen_width() / 3.0 - game.place().x as f32 * scale, screen_height() * 0.8);
    // macroquad has its own version of glam, and its y points down.
    let pixel = |at: pbd2d::glam::Vec2| origin + vec2(at.x, -at.y) * scale;

    for (id, mesh, surface) in &mut world.ecs().query::<(&Id, &RenderMesh, Option<&Surface>)>() {
        let color = Style::of(world, *id).color.map_or(GRAY, |color| color.rgba().into());
        let (pixels, radius) = (
            Vec::from_iter(mesh.interpolated(blend).map(pixel)),
            surface.map_or(0.035, Surface::radius) as f32 * scale,
        );
        for [a, b, c] in
            mesh.triangles().iter().map(|corners| corners.map(|corner| pixels[corner as usize]))
        {
            draw_triangle(a, b, c, color);
        }
        for run in mesh.polylines() {
            for (from, to) in run.iter().zip(run.iter().skip(1).chain(run.last())) {
                let [from, to] = [from, to].map(|point| pixels[*point as usize]);
                draw_line(from.x, from.y, to.x, to.y, 2.0 * radius, color);
                draw_circle(from.x, from.y, radius, color);
            }
        }
    }
    let mut sketch = Sketch::default();
    game.simulation.draw(&mut sketch);
    for (mark, _) in sketch.marks() {
        if let Mark::Dot(at) = mark {
            let at = pixel(at.as_vec2());
            draw_circle(at.x, at.y, 0.04 * scale, BLACK);
        }
    }
    draw_text(
        format!("coins {}   hardest hit {:.1} m/s", game.coins, game.hardest_hit),
        16.0,
        36.0,
        32.0,
        DARKGRAY,
    );
    draw_text("arrows: run and jump   hold space: take the rope", 16.0, 62.0, 22.0, GRAY);
}
