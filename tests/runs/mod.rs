//! What holds for any run: it repeats exactly, fails clearly, and can be edited by a game.

mod determinism;
mod divergence;
mod embedding;
