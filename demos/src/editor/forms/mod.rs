//! The fields of a component, a system or the scene itself, as rows to fill in. They follow from the registry.

mod input;
pub(super) mod kinds;
mod scene;
mod units;

use pbd2d::{Description, Registry, Result, shapes::Shape};

use super::{Path, Text, quote, tree::Value};
pub use input::{Input, Slot};

const COLORS: [&str; 10] = [
    "#f4836c", "#f6c350", "#9ccb62", "#4fbfae", "#62a5e8", "#9f8fe0", "#ee8fb8", "#c99a6b",
    "#9aa0b4", "#2b2d42",
];

pub struct Form {
    pub title: String,
    pub summary: String,
    pub path: Path,
    pub rows: Vec<Row>,
    /// What a template lists cannot be taken away.
    pub is_removable: bool,
}

pub struct Row {
    pub name: &'static str,
    pub doc: String,
    pub unit: String,
    pub input: Input,
    /// Whether the file gives it, or a template does. Otherwise it has its default.
    pub is_given: bool,
    pub is_required: bool,
    /// Whether it can be taken out of the file.
    pub is_resettable: bool,
    /// Whether it is a field of the row above, as a shape's size is.
    pub is_nested: bool,
    /// Whether it is a number that has no fractions.
    pub is_whole: bool,
    /// Values to offer, as RON.
    pub choices: Vec<String>,
    pub slot: Slot,
}

impl Form {
    /// `given` finds a field's value, and says whether it stands at `path` itself.
    pub(super) fn new<'a>(
        kind: &Description,
        path: &Path,
        given: impl Fn(&str) -> Option<(Value<'a>, bool)>,
    ) -> Self {
        let mut rows = Vec::new();
        for field in &kind.fields {
            let (given, Ok(default)) = (given(field.name), Text::parse(&*field.value)) else {
                continue;
            };
            let value = given.map_or(default.root(), |(value, _)| value);
            let slot = Slot {
                field: path.field(field.name),
                whole: value.compact(),
                part: Path::default(),
            };
            let mut row = Row::new(field, value, given.is_some(), slot.clone());
            row.is_resettable &= given.is_some_and(|(_, is_own)| is_own);
            let shape = (field.name == "shape").then(|| shape_of(kind.name, value)).flatten();
            let Some((shape, choices)) = shape else {
                rows.push(row);
                continue;
            };
            rows.push(Row { input: Input::Summary(value.name().to_owned()), choices, ..row });
            for field in &shape.fields {
                let (given, Ok(default)) = (value.get(field.name), Text::parse(&*field.value))
                else {
                    continue;
                };
                let slot = Slot { part: Path::to(field.name), ..slot.clone() };
                let row = Row::new(field, given.unwrap_or(default.root()), given.is_some(), slot);
                rows.push(Row { is_nested: true, ..row });
            }
        }
        let (title, summary) = (kind.name.to_owned(), kind.summary.clone());
        Self { title, summary, path: path.clone(), rows, is_removable: false }
    }

    /// For a call that is being filled in before it is added to an entity.
    pub fn of_call(kind: &Description, call: &Text) -> Self {
        Self::new(kind, &Path::default(), |field| call.root().get(field).map(|value| (value, true)))
    }

    /// A call with the fields that it cannot do without.
    pub fn least_call(kind: &Description) -> Result<Text> {
        let required = kind.fields.iter().filter(|field| field.required);
        let fields =
            Vec::from_iter(required.map(|field| format!("{}: {}", field.name, field.value)));
        Text::parse(format!("{}({})", kind.name, fields.join(", ")))
    }

    /// What an entity can be given, by name.
    pub fn addable(registry: &Registry) -> Vec<Description> {
        let mut all = Vec::from_iter(registry.components().cloned().chain(kinds::of_entries()));
        all.sort_by_key(|kind| kind.name);
        all
    }
}

/// The fields of the shape of a body or an obstacle, and the other shapes to offer.
fn shape_of(component: &str, shape: Value<'_>) -> Option<(Description, Vec<String>)> {
    match component {
        "Body" => {
            let simple = ["Rectangle()", "Circle()", "Capsule()", "Ring()", "Line()"];
            Some((
                Shape::kinds().find(|kind| kind.name == shape.name())?,
                simple.map(String::from).into(),
            ))
        }
        "Obstacle" => {
            let mut kind = kinds::of_obstacle_shapes();
            kind.fields.retain(|field| shape.get(field.name).is_some());
            Some((kind, kinds::OBSTACLE_SHAPES.map(String::from).into()))
        }
        _ => None,
    }
}

impl Row {
    fn new(field: &pbd2d::Field, value: Value<'_>, is_given: bool, slot: Slot) -> Self {
        let input = Input::of(value);
        let is_color = matches!(input, Input::Words(_) | Input::Ron(_))
            && !value.compact().starts_with('[')
            && ["color", "outline", "background"].contains(&field.name);
        // A field that holds one of a few names gives them in its documentation.
        let is_variant = value.bracket().is_none()
            && value.name().starts_with(char::is_uppercase)
            && value.name() != "None";
        let variants =
            field.doc.split('`').skip(1).step_by(2).filter(|_| is_variant).map(String::from);
        Self {
            name: field.name,
            doc: field.doc.clone(),
            unit: units::unit_in(&field.doc).unwrap_or_default().to_owned(),
            input,
            is_given,
            is_required: field.required,
            is_resettable: is_given && !field.required,
            is_nested: false,
            is_whole: field.value.parse::<i64>().is_ok(),
            choices: if is_color { COLORS.map(quote).into() } else { variants.collect() },
            slot,
        }
    }
}
