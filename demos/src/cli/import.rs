//! `pbd2d import`.

use std::path::Path;

use crate::{catalog::Catalog, failure::Outcome, import, terminal};

pub fn import(file: &Path, catalog: &Catalog) -> Outcome {
    let imported = import::import(file, catalog.registry())?;
    imported.warnings.iter().for_each(|warning| terminal::remark("warning", warning));
    terminal::print(imported.scene)
}
