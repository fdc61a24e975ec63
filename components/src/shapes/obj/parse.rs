//! The statements of an OBJ file. Crates that read it do not tell on which line an error is.

use glam::DVec3;
use pbd2d_core::{Value, limits};

use super::Remark;

/// Statements that say nothing about the shape.
const IGNORED: [&str; 19] = [
    "vt",
    "vn",
    "vp",
    "o",
    "g",
    "s",
    "mg",
    "mtllib",
    "usemtl",
    "maplib",
    "usemap",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
];
const FREE_FORM: [&str; 5] = ["cstype", "deg", "curv", "curv2", "surf"];

/// An `f`, `l` or `p`.
pub(super) struct Statement {
    pub line: usize,
    /// Counted from 0.
    pub vertices: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Listing {
    /// Each with its line.
    pub vertices: Vec<(DVec3, usize)>,
    pub faces: Vec<Statement>,
    pub lines: Vec<Statement>,
    pub points: Vec<Statement>,
}

pub(super) fn listing(text: &str) -> Result<Listing, Remark> {
    let (mut listing, mut words) = (Listing::default(), Vec::new());
    let mut lines = (1..).zip(text.lines().map(without_comment));
    while let Some((line, mut text)) = lines.next() {
        words.clear();
        while let Some(start) = text.strip_suffix('\\') {
            words.extend(start.split_whitespace());
            text = lines.next().map_or("", |(_, text)| text);
        }
        words.extend(text.split_whitespace());
        listing.add(line, &words).map_err(|cause| Remark::at(line, cause))?;
    }

    let count = listing.vertices.len();
    let beyond = listing.statements().filter_map(|statement| {
        Some((statement.line, statement.vertices.iter().find(|vertex| **vertex as usize >= count)?))
    });
    if let Some((line, vertex)) = beyond.min() {
        let cause = format!("there is no vertex {}, as the file has {count}", vertex + 1);
        return Err(Remark::at(line, cause));
    }
    if listing.statements().next().is_none() {
        let cause = match count {
            0 => "the file is empty: it has no vertices (`v`)",
            _ => "the file has no faces (`f`) or lines (`l`) to join its vertices",
        };
        return Err(Remark(None, cause.to_owned()));
    }
    Ok(listing)
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim_end()
}

impl Listing {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.faces.iter().chain(&self.lines).chain(&self.points)
    }

    fn add(&mut self, line: usize, words: &[&str]) -> Result<(), String> {
        let Some((&keyword, values)) = words.split_first() else { return Ok(()) };
        let (list, least, noun) = match keyword {
            "v" if self.vertices.len() as u64 == limits::POINTS => {
                return Err(format!("this passes the limit of {} points", limits::POINTS));
            }
            "v" => return position(values).map(|at| self.vertices.push((at, line))),
            "f" => (&mut self.faces, 3, "a face needs at least 3 vertices"),
            "l" => (&mut self.lines, 2, "a line needs at least 2 different vertices"),
            "p" => (&mut self.points, 1, "a point needs a vertex"),
            _ if IGNORED.contains(&keyword) => return Ok(()),
            _ if FREE_FORM.contains(&keyword) => {
                return Err("curves and surfaces cannot be read; export them as a mesh".to_owned());
            }
            _ => return Err(format!("{} is not a statement of an OBJ file", quoted(keyword))),
        };
        let vertices = values.iter().map(|value| vertex(value, self.vertices.len()));
        let mut vertices = vertices.collect::<Result<Vec<_>, _>>()?;
        if keyword != "f" {
            vertices.dedup();
        }
        if vertices.len() < least {
            return Err(noun.to_owned());
        }
        list.push(Statement { line, vertices });
        Ok(())
    }
}

/// A weight or a colour may follow the coordinates.
fn position(values: &[&str]) -> Result<DVec3, String> {
    if !matches!(values.len(), 2..=4 | 6 | 7) {
        return Err(format!("a vertex is written `v x y z`, found {} values", values.len()));
    }
    let mut coordinates = [0.0; 7];
    for (coordinate, value) in coordinates.iter_mut().zip(values) {
        let hint = if value.contains(',') { "; write a decimal point and no commas" } else { "" };
        let wrong = |_| format!("expected a number, found {}{hint}", quoted(value));
        *coordinate = value.parse::<f64>().map_err(wrong)?;
        coordinate.check().map_err(|cause| format!("a coordinate {cause}"))?;
    }
    Ok(DVec3::from_slice(&coordinates))
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, after `count` vertices.
fn vertex(value: &str, count: usize) -> Result<u32, String> {
    let mut parts = value.splitn(3, '/');
    let number = parts.next().and_then(|number| number.parse::<i32>().ok());
    let is_index = |part: &str| part.is_empty() || part.parse::<i32>().is_ok();
    match number.filter(|_| parts.all(is_index)) {
        None => Err(format!("expected the number of a vertex, found {}", quoted(value))),
        Some(0) => Err("there is no vertex 0, as they are counted from 1".to_owned()),
        Some(number @ 1..) => Ok(number.unsigned_abs() - 1),
        Some(back) => (count as u32)
            .checked_add_signed(back)
            .ok_or_else(|| format!("there is no vertex {back}, as only {count} come before it")),
    }
}

fn quoted(word: &str) -> String {
    const LONGEST: usize = 32;
    format!("{:?}", word.chars().take(LONGEST).collect::<String>())
}
