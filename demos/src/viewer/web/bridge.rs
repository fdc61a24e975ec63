//! The calls into JavaScript, whose other side is `demos/web/site/engine.js`.
//!
//! A message is JSON, with the bytes of a file beside it. The invariant: JavaScript touches no memory but the slices
//! that it is given, and only during the call.

#![expect(unsafe_code)]

use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    safe fn page_milliseconds() -> f64;
    /// The length of the next part of a message, or -1 if none is waiting.
    safe fn page_waiting() -> isize;
    fn page_take(into: *mut u8, length: usize);
    fn page_post(json: *const u8, json_length: usize, bytes: *const u8, length: usize);
}

/// The time since some fixed moment.
pub fn now() -> Duration {
    Duration::from_secs_f64(page_milliseconds() / 1e3)
}

pub fn receive<T: DeserializeOwned>() -> Option<(T, Vec<u8>)> {
    let (json, bytes) = (take()?, take()?);
    Some((serde_json::from_slice(&json).expect("the page is of the same build"), bytes))
}

fn take() -> Option<Vec<u8>> {
    let mut part = vec![0; page_waiting().try_into().ok()?];
    // SAFETY: It writes within this slice, by the module's invariant.
    unsafe { page_take(part.as_mut_ptr(), part.len()) };
    Some(part)
}

pub fn post(message: &impl Serialize, bytes: &[u8]) {
    let json = serde_json::to_vec(message).expect("a message is plain data");
    // SAFETY: It copies these two slices, by the module's invariant.
    unsafe { page_post(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len()) };
}
