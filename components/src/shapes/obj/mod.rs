//! Wavefront OBJ files, in and out.

mod face;
mod flatten;
mod parse;
mod vertices;

use std::sync::Arc;

use pbd2d_core::{Asset, Decoded, Error, IntoField, Result, params};
use serde::{Deserialize, Serialize};

use super::{Elements, Generator};

params! {
    /// The faces and lines of a Wavefront OBJ file, flattened onto the axis plane that they lie in.
    /// Points are numbered as the file lists them, but from 0.
    pub struct Obj {
        /// The file. Its units are taken as metres.
        path: Asset,
        /// Whether vertices in one place become one point, which joins triangles that each list their own corners.
        weld: bool = false,
    }
}

/// What a file amounts to.
struct Model {
    elements: Elements,
    faces: Faces,
    doubts: Vec<Error>,
}

/// What is wrong or doubtful, and on which line if on any one.
struct Remark(Option<usize>, String);

impl Remark {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self(Some(line), cause.into())
    }
}

impl Obj {
    /// The mesh of a path, or of an [`Asset`] in memory.
    pub fn new(file: impl IntoField<Asset>) -> Self {
        Self::default().path(file)
    }

    fn model(&self) -> Result<Arc<Model>> {
        self.path.made(self.weld, || {
            let Decoded { text, damage, .. } =
                Decoded::new(self.path.name(), &self.path.bytes()?, None);
            let mut remarks = Vec::new();
            let flat = parse::listing(&text)
                .and_then(|listing| flatten::flatten(listing, self.weld, &mut remarks));
            let (elements, faces) = flat.map_err(|fault| self.blame(&fault))?;
            // Unlike `damage` itself, these can still be given the place in the scene that names the file.
            let damage = damage.iter().map(|line| Error::input(line.to_string()));
            let doubts = damage.chain(remarks.iter().map(|remark| self.blame(remark))).collect();
            Ok(Arc::new(Model { elements, faces, doubts }))
        })
    }

    fn blame(&self, Remark(line, cause): &Remark) -> Error {
        let line = line.map_or(String::new(), |line| format!(":{line}"));
        Error::input(format!("{}{line}: {cause}", self.path.name()))
    }
}

impl Generator for Obj {
    fn elements(&self) -> Result<Elements> {
        Ok(self.model()?.elements.clone())
    }

    fn point_count(&self) -> f64 {
        self.model().map_or(0.0, |model| model.elements.points.len() as f64)
    }

    fn load(&self) -> Result<Vec<Error>> {
        Ok(self.model()?.doubts.clone())
    }

    fn faces(&self) -> Result<Option<Faces>> {
        Ok(Some(self.model()?.faces.clone()))
    }
}

/// The `f` and `l` statements that a body came from. They do not outlast a change of topology.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Faces {
    /// The points of each face.
    pub faces: Arc<[Vec<u32>]>,
    /// The points of each line.
    pub lines: Arc<[Vec<u32>]>,
}
