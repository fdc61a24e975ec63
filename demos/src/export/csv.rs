//! Rows of comma-separated values, in which text stays text.

/// One value of a row.
#[derive(Clone)]
pub enum Cell {
    Text(String),
    /// `None` leaves it empty.
    Number(Option<f64>),
}

impl Cell {
    fn written(&self) -> String {
        match self {
            // A spreadsheet would take these for the start of a formula.
            Self::Text(text)
                if text.trim_start().starts_with(['=', '+', '-', '@'])
                    && text.parse::<f64>().is_err() =>
            {
                format!("'{text}")
            }
            Self::Text(text) => text.clone(),
            Self::Number(Some(number)) if number.fract() == 0.0 && number.abs() < 1e15 => {
                format!("{}", number + 0.0)
            }
            Self::Number(number) => number.map(|number| format!("{number:?}")).unwrap_or_default(),
        }
    }
}

/// A row with its line end. Numbers keep full precision.
pub fn csv_row(cells: impl IntoIterator<Item = Cell>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| cell.written())).expect("it writes to memory");
    writer.into_inner().expect("it writes to memory")
}
