//! What is drawn and written.

mod labels;
mod obj;
