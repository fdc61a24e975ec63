//! The table of a profile's times.

use std::{cmp::Reverse, time::Duration};

use pbd2d::SystemTime;

use super::{
    accuracy::Accuracy,
    arguments::{Listing, Sort},
    headless::milliseconds,
};
use crate::terminal;

/// Systems with less than this share of the time have one row together.
const TRIFLE: f64 = 0.002;

fn title(time: &SystemTime) -> String {
    time.label().map_or(time.name().to_owned(), |label| {
        format!("{} ({})", time.name(), terminal::plain(label))
    })
}

pub fn table(times: &[SystemTime], accuracy: &Accuracy, listing: &Listing) -> String {
    let sum = |times: &mut dyn Iterator<Item = &SystemTime>| {
        times.map(SystemTime::total).sum::<Duration>()
    };
    let total = sum(&mut times.iter());
    let share = |time: Duration| time.div_duration_f64(total.max(Duration::from_nanos(1)));
    let is_shown = |time: &&SystemTime| match &listing.filter {
        Some(text) => title(time).to_lowercase().contains(&text.to_lowercase()),
        None => {
            listing.all
                || !time.is_idle() && (share(time.total()) >= TRIFLE || time.label().is_some())
        }
    };
    let (mut shown, folded): (Vec<_>, Vec<_>) = times.iter().partition(is_shown);
    match listing.sort {
        Sort::Schedule => {}
        Sort::Total => shown.sort_by_key(|time| Reverse(time.total())),
        Sort::Median => shown.sort_by_key(|time| Reverse(time.median())),
        Sort::Name => shown.sort_by_key(|time| title(time)),
    }

    let us = |time| format!("{:.1}", milliseconds(time) * 1e3);
    let summed = |name: String, time| {
        let mut row: [String; 10] = Default::default();
        (row[0], row[3], row[7]) =
            (name, format!("{:.2}", milliseconds(time)), format!("{:.1}%", 100.0 * share(time)));
        row
    };
    let header = [
        "system",
        "stage",
        "calls",
        "total ms",
        "median µs",
        "mean µs",
        "p99 µs",
        "share",
        "work",
        "ns each",
    ];
    let mut rows = vec![header.map(str::to_owned)];
    for time in shown {
        let row = rows.push_mut(summed(title(time), time.total()));
        (row[1], row[2]) = (time.stage().name().to_owned(), time.calls().to_string());
        row[4..7].clone_from_slice(&[time.median(), time.mean(), time.p99()].map(us));
        if let Some((count, noun)) = accuracy
            .work
            .get(time.name())
            .and_then(|(mean, noun)| Some((mean.value.filter(|count| *count >= 0.5)?, noun)))
        {
            (row[8], row[9]) = (
                format!("{count:.0} {noun}"),
                format!("{:.1}", milliseconds(time.mean()) * 1e6 / count),
            );
        }
    }
    if !folded.is_empty() {
        rows.push(summed(format!("{} others", folded.len()), sum(&mut folded.into_iter())));
    }
    rows.push(summed("all".to_owned(), total));
    terminal::table(&rows, 2)
}
