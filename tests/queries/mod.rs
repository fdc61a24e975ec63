//! Asking what is where.

mod probes;
mod random;
