//! A profile in the Trace Event format, which Perfetto and `chrome://tracing` open.

use pbd2d::{OutputFile, Profile, Result};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    trace_events: Vec<Event>,
}

/// A "complete" event. Times are in microseconds.
#[derive(Serialize)]
struct Event {
    name: &'static str,
    cat: &'static str,
    ph: char,
    ts: f64,
    dur: f64,
    pid: u32,
    tid: u32,
}

pub fn write_chrome_trace(mut file: OutputFile, profile: &Profile) -> Result<()> {
    let events = profile.spans().iter().map(|span| Event {
        name: span.name,
        cat: span.stage.name(),
        ph: 'X',
        ts: span.start.as_nanos() as f64 / 1e3,
        dur: span.duration.as_nanos() as f64 / 1e3,
        pid: 1,
        tid: 1,
    });
    let document = Document { trace_events: events.collect() };
    serde_json::to_writer(&mut file, &document).map_err(|cause| file.failure(&cause))?;
    file.commit()
}
