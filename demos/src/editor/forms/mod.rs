//! The fields of a component, a system or the scene itself, as rows to fill in. They follow from the registry.

pub(super) mod kinds;
mod units;

use pbd2d::{
    Description, Error, Registry, Result,
    settings::{Camera, Material, Mouse},
    shapes::Shape,
};

use super::{Draft, Path, Text, names::NAMING, quote, tree::Value};

/// A longer value is shown by its size.
const MOST_BYTES: usize = 4000;
const MOST_CHOICES: usize = 200;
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

/// A value, in the form in which it is best edited.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Flag(bool),
    Number(String),
    Pair([String; 2]),
    /// A string, without its quotes.
    Words(String),
    /// Anything else. It is empty for `None`.
    Ron(String),
    /// What cannot be typed: the name of a shape, or the size of a long list.
    Summary(String),
}

/// Where a row's value goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    field: Path,
    /// A field replaces a template's or the default whole, so this is written before a part of it is changed.
    whole: String,
    part: Path,
}

impl Slot {
    pub fn path(&self) -> Path {
        self.field.join(&self.part)
    }

    /// That of one half of a pair.
    pub fn half(&self, index: usize) -> Self {
        Self { part: self.part.index(index), ..self.clone() }
    }

    /// Sets it to a value in RON, or takes it out.
    pub fn fill(&self, text: &mut Text, value: Option<&str>) -> Result<()> {
        if text.get(&self.field).is_none() && self.part != Path::default() {
            text.set(&self.field, &self.whole)?;
        }
        match value {
            // The value alone, without any comment that was typed around it.
            Some(value) => text.set(&self.path(), Text::parse(value)?.root().raw()),
            None if text.get(&self.path()).is_some() => text.remove(&self.path()),
            None => Ok(()),
        }
    }
}

impl Input {
    fn of(value: Value<'_>) -> Self {
        let halves = || Vec::from_iter(value.items().map(short)).try_into().ok();
        match (value.name(), value.string(), value.pair().and_then(|_| halves())) {
            _ if value.raw().len() > MOST_BYTES => {
                Self::Summary(format!("{} bytes of text", value.raw().len()))
            }
            (_, Some(words), _) => Self::Words(words),
            (_, _, Some(halves)) => Self::Pair(halves),
            (flag @ ("true" | "false"), ..) => Self::Flag(flag == "true"),
            ("None", ..) => Self::Ron(String::new()),
            _ if value.number().is_some() => Self::Number(short(value)),
            _ => Self::Ron(value.compact()),
        }
    }

    /// What the user may mean by typing this in its place, as RON and the likeliest first. `None` is the default.
    pub fn readings(&self, typed: &str) -> Vec<Option<String>> {
        let text = typed.trim();
        let all = match self {
            Self::Words(_) if !text.is_empty() => vec![quote(typed)],
            _ if text.is_empty() => return vec![None],
            Self::Ron(old) if old.starts_with('[') => vec![text.to_owned(), format!("[{text}]")],
            // The type of a field that is `None` is not known.
            Self::Ron(old) if old.is_empty() => {
                match text.starts_with(|first: char| first.is_alphabetic() || first == '#') {
                    true => vec![quote(text), text.to_owned()],
                    false if Text::parse(text).is_ok() => vec![text.to_owned(), quote(text)],
                    false => vec![format!("({text})"), format!("[{text}]"), quote(text)],
                }
            }
            _ => vec![text.to_owned()],
        };
        all.into_iter().map(Some).collect()
    }
}

fn short(number: Value<'_>) -> String {
    number.name().strip_suffix(".0").unwrap_or(number.name()).to_owned()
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
            is_resettable: is_given && !field.required,
            is_nested: false,
            is_whole: field.value.parse::<i64>().is_ok(),
            choices: if is_color { COLORS.map(quote).into() } else { variants.collect() },
            slot,
        }
    }
}

impl Draft {
    /// One for each component of the entity at `route`.
    pub fn entity_forms(&self, route: &[String], registry: &Registry) -> Vec<Form> {
        let (kinds, entity) = (Form::addable(registry), self.entity(route));
        let forms = entity.iter().flat_map(|entity| &entity.components).filter_map(|component| {
            let kind = kinds.iter().find(|kind| kind.name == component.name)?;
            let is_own = |field: &str| self.text.get(&component.path.field(field)).is_some();
            let mut form = Form::new(kind, &component.path, |field| {
                Some((component.get(field)?, is_own(field)))
            });
            self.offer_names(&mut form);
            Some(Form { is_removable: !component.is_inherited, ..form })
        });
        forms.collect()
    }

    /// Gives the rows that take a name those of the scene to choose from.
    pub fn offer_names(&self, form: &mut Form) {
        for row in &mut form.rows {
            let map = match row.name {
                "material" => "materials",
                "name" if form.title == "Template" => "templates",
                name if NAMING.contains(&name) => "entities",
                _ => continue,
            };
            let names = self.text.items(&Path::to(map)).filter_map(Value::key);
            row.choices = names.take(MOST_CHOICES).map(quote).collect();
        }
    }

    /// Those of `settings`, as one.
    pub fn settings_form(&self, registry: &Registry) -> Form {
        let mut kinds = Vec::from_iter(registry.settings());
        kinds.sort_by_key(|kind| kind.name != "Timing");
        let mut all = kinds::of_scene();
        (all.name, all.summary) = ("Settings", "Time, gravity and units.".to_owned());
        all.fields = kinds.into_iter().flat_map(|kind| kind.fields.clone()).collect();
        self.form_at(&all, &Path::to("settings"))
    }

    /// The scene's title, each of its materials, its camera and its mouse.
    pub fn scene_forms(&self) -> Vec<Form> {
        let materials =
            self.text.items(&Path::to("materials")).filter_map(Value::key).map(|name| {
                let form =
                    self.form_at(&Description::of::<Material>(), &Path::to("materials").key(name));
                Form { title: format!("Material {name}"), is_removable: true, ..form }
            });
        let scene = self.form_at(&kinds::of_scene(), &Path::default());
        let camera = self.form_at(&Description::of::<Camera>(), &Path::to("camera"));
        let mouse = self.form_at(&Description::of::<Mouse>(), &Path::to("mouse"));
        [scene].into_iter().chain(materials).chain([camera, mouse]).collect()
    }

    pub fn add_material(&mut self, name: &str) -> Result<()> {
        let path = Path::to("materials").key(name);
        match self.text.get(&path) {
            Some(_) => Err(Error::input(format!("the name {name:?} is taken"))),
            None => self.text.set(&path, "()"),
        }
    }

    fn form_at(&self, kind: &Description, path: &Path) -> Form {
        Form::new(kind, path, |field| self.text.get(&path.field(field)).map(|value| (value, true)))
    }
}
