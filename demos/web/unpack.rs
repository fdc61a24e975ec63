//! A small module that unpacks the large one, which the site holds as Brotli.
//!
//! With gzip that would be a third larger, and gzip is all that every host sends and every browser's scripts unpack.

#[cfg(target_family = "wasm")]
#[path = "../src/viewer/web/bridge.rs"]
#[expect(dead_code)]
mod bridge;

fn main() {
    #[cfg(target_family = "wasm")]
    if let Some((serde::de::IgnoredAny, packed)) = bridge::receive() {
        let mut bytes = Vec::new();
        let report = match brotli_decompressor::BrotliDecompress(&mut &packed[..], &mut bytes) {
            Ok(()) => serde_json::json!({"kind": "unpacked"}),
            Err(_) => serde_json::json!({"kind": "failed", "message": "its download is damaged"}),
        };
        bridge::post(&report, &bytes);
    }
}
