//! The forms that a scene has: those of its entities, and those that hold for all of it.

use pbd2d::{
    Description, Error, Registry, Result,
    settings::{Camera, Material, Mouse},
};

use super::{Form, kinds};
use crate::editor::{Draft, Path, names::NAMING, quote, tree::Value};

const MOST_CHOICES: usize = 200;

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
