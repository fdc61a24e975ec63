//! An axis that is even, logarithmic or a row of names.

use std::ops::Range;

use plotters::coord::{
    ranged1d::{DefaultFormatting, KeyPointHint, Ranged},
    types::RangedCoordf64,
};

/// Positive values get a logarithmic axis once the largest is this many times the least.
const WIDE: f64 = 30.0;
/// Values further than this below the largest are rounding, and lie at the foot of such an axis.
const DEEPEST: f64 = 1e-18;

/// How an axis may be divided.
#[derive(Clone)]
pub enum Division {
    Even,
    /// By powers of ten, if its values are far enough apart.
    Wide,
    /// The values are 0, 1 and so on, and have these names.
    Names(Vec<String>),
}

#[derive(Clone)]
pub struct Scale {
    /// Of the logarithms, if it has those.
    range: Range<f64>,
    is_logarithmic: bool,
    names: Vec<String>,
}

impl Scale {
    pub fn fit(division: &Division, values: impl Iterator<Item = f64> + Clone) -> Self {
        let extent = |values: &mut dyn Iterator<Item = f64>| {
            values.fold((f64::MAX, f64::MIN), |(least, most), own| (least.min(own), most.max(own)))
        };
        let (least, most) = extent(&mut values.clone());
        let least_positive =
            extent(&mut values.filter(|value| *value > 0.0 && *value > most * DEEPEST)).0;
        let is_logarithmic =
            matches!(division, Division::Wide) && least >= 0.0 && most > WIDE * least_positive;
        let names = if let Division::Names(names) = division { names.clone() } else { Vec::new() };
        let (least, most) = match () {
            _ if !names.is_empty() => (-0.4, names.len() as f64 - 0.6),
            _ if is_logarithmic => (least_positive.log10(), most.log10()),
            _ if most - least > 1e-9 * most.abs() + 1e-300 => (least, most),
            _ if most == least && most == 0.0 || most < least => (0.0, 1.0),
            _ => (least - 0.1 * least.abs() - 1e-300, most + 0.1 * most.abs() + 1e-300),
        };
        let margin = 0.03 * (most - least);
        Self { range: least - margin..most + margin, is_logarithmic, names }
    }

    /// Where a value lies within the range, if it can be shown. Zero lies at the foot of a logarithmic axis.
    pub fn place(&self, value: f64) -> Option<f64> {
        Some(if self.is_logarithmic { value.log10().max(self.range.start) } else { value })
            .filter(|place| self.range.contains(place))
    }

    pub fn label(&self, place: f64) -> String {
        if let Some(name) = self.names.get(place as usize) {
            return name.clone();
        }
        // Ticks are round numbers, but for their last digits.
        let value = if self.is_logarithmic { 10_f64.powf(place) } else { place };
        let is_zero =
            !self.is_logarithmic && value.abs() < 1e-9 * (self.range.end - self.range.start);
        match format!("{value:.9e}").parse::<f64>().unwrap_or(value) {
            _ if is_zero => "0".to_owned(),
            value if (1e-3..1e5).contains(&value.abs()) => value.to_string(),
            value => format!("{value:e}"),
        }
    }
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let (most, Range { start, end }) = (hint.max_num_points().max(1), self.range());
        let whole = Vec::from_iter(
            (start.ceil() as i32..=end.floor() as i32)
                .take_while(|_| self.is_logarithmic || !self.names.is_empty())
                .map(f64::from),
        );
        match whole.len() {
            0 => {
                // The crate finds no ticks in a very narrow range.
                let unit = 10_f64.powf((end - start).log10().floor());
                RangedCoordf64::from(start / unit..end / unit)
                    .key_points(hint)
                    .iter()
                    .map(|place| place * unit)
                    .collect()
            }
            1 | 2 if self.is_logarithmic => {
                let steps = (start.floor() as i32..=end as i32).flat_map(|power| {
                    [1.0, 2.0, 5.0].map(|step| f64::from(power) + f64::log10(step))
                });
                steps.filter(|place| self.range.contains(place)).collect()
            }
            count => whole.into_iter().step_by(count.div_ceil(most)).collect(),
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}
