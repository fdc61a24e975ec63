//! Catch: a small game that embeds pbd2d in macroquad.
//!
//! Steer a net with the arrow keys and carry the falling jellies until they ripen. Space tosses
//! them, and holding R turns time back.
//!
//! ```sh
//! cargo run --release --example catch
//! ```

mod game;
mod picture;

use macroquad::prelude::*;

use game::{Game, Input};

/// After a stall the game slows down, rather than falling ever further behind.
const LONGEST_LAG: f32 = 0.1;

#[macroquad::main("Catch")]
async fn main() -> pbd2d::Result<()> {
    let mut game = Game::new()?;
    let (mut lag, mut toss) = (0.0, false);
    while !is_key_pressed(KeyCode::Escape) {
        // A press must wait for the next step, which may be several pictures away.
        toss |= is_key_pressed(KeyCode::Space);
        let steer = f64::from(is_key_down(KeyCode::Right)) - f64::from(is_key_down(KeyCode::Left));

        let step = 1.0 / game.world().timing().rate as f32;
        lag += get_frame_time().min(LONGEST_LAG);
        while lag >= step {
            lag -= step;
            if is_key_down(KeyCode::R) {
                game.rewind()?;
            } else {
                game.advance(Input { steer, toss: std::mem::take(&mut toss) })?;
            }
        }

        picture::draw(game.world(), lag / step);
        next_frame().await;
    }
    Ok(())
}
