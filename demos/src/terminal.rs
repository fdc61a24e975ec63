//! Text for people. Nothing here panics on a closed pipe, as `println!` does.

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::failure::{Failure, Outcome};

/// `text` on one line, with escapes for the characters that a terminal would obey and not show.
pub fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

/// Writes `text` and a line end to stdout. Whatever in it came from a scene must be [`plain`].
pub fn print(text: impl Display) -> Outcome {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(format!("{text}\n").as_bytes()).and_then(|()| stdout.flush());
    written.map_err(unwritable)
}

/// The failure of a write to stdout.
pub fn unwritable(cause: io::Error) -> Failure {
    Failure::Machine(format!("cannot write to standard output: {cause}"))
}

/// Writes `label: text` to stderr. If that fails, there is nowhere left to say so.
pub fn remark(label: &str, text: impl Display) {
    writeln!(io::stderr(), "{label}: {}", plain(text)).ok();
}

pub fn warn(warnings: &[impl Display]) {
    warnings.iter().for_each(|warning| remark("warning", warning));
}

/// Lines up `rows` in columns. The first `text_columns` are set left, and the rest right.
#[cfg(not(target_family = "wasm"))]
pub fn table(rows: &[impl AsRef<[String]>], text_columns: usize) -> String {
    use comfy_table::{CellAlignment, Table, presets};

    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows.iter().map(AsRef::as_ref));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}
