//! Footing, and walkers both soft and rigid.

mod footing;
mod walker;
