//! Writes each `instance` out as its `def`, with the variables substituted.

use std::{collections::BTreeMap, rc::Rc};

use pbd2d::{Error, Result, limits};

use super::{
    Losses,
    document::{Attribute, Element, Place},
    solids,
    variables::Scope,
};

/// Elements and attributes that may be gone through. A few definitions that each use the next many
/// times would otherwise fill the memory.
const MOST_WORK: usize = 300_000;
/// What is written out in full, besides the shapes.
const KNOWN: [&str; 6] =
    ["composite", "chain", "sliderJoint", "hostBondPoint", "guestBondPoint", "tightness"];

/// `elements` without definitions, instances or variables.
pub fn expand(elements: &[Element], losses: &mut Losses) -> Result<Vec<Element>> {
    let mut definitions = BTreeMap::new();
    for definition in elements.iter().filter(|element| element.name == "def") {
        let name = definition.required("name")?.value.trim();
        if let Some(earlier) = definitions.insert(name, definition) {
            losses.warn(
                &definition.place,
                format_args!("this def {name:?} replaces the one at {}", earlier.place),
            );
        }
    }
    let mut expander = Expander { definitions, open: Vec::new(), instance: None, work: 0, losses };
    let (scope, mut expanded) = (Scope::new(None, elements, &[])?, Vec::new());
    for element in elements.iter().filter(|element| !["def", "var"].contains(&&*element.name)) {
        expander.write_out(element, &scope, 0, &mut expanded)?;
    }
    Ok(expanded)
}

struct Expander<'a> {
    definitions: BTreeMap<&'a str, &'a Element>,
    /// The definitions being written out, outermost first.
    open: Vec<String>,
    /// The outermost instance among them.
    instance: Option<Rc<Place>>,
    work: usize,
    losses: &'a mut Losses,
}

impl Expander<'_> {
    fn write_out(
        &mut self,
        element: &Element,
        scope: &Scope<'_>,
        depth: usize,
        into: &mut Vec<Element>,
    ) -> Result<()> {
        let place = element.place.within(self.instance.as_ref());
        self.spend(1 + element.attributes.len() + element.children.len(), &place)?;
        if depth > limits::NESTING {
            let cause = format!("instances nest deeper than the limit of {}", limits::NESTING);
            return Err(place.error(cause));
        }
        let name = element.name.as_str();
        match name {
            "instance" => return self.instantiate(element, scope, depth, into),
            "def" | "include" => {
                return Err(place.error(format!("<{name}> belongs directly in <tabletop>")));
            }
            "var" => return Err(place.error("<var> belongs in <def>, <instance> or <tabletop>")),
            _ => {}
        }

        // Of an element that will be skipped only the id is needed, to name it by.
        let is_known = KNOWN.contains(&name) || solids::is_shape(name);
        let mut attributes = Vec::new();
        for attribute in element.attributes.iter().filter(|given| is_known || given.name == "id") {
            let place = attribute.place.within(self.instance.as_ref());
            let value = scope.substitute(attribute, &place)?;
            attributes.push(Attribute { name: attribute.name.clone(), value, place });
        }
        let mut children = Vec::new();
        for child in element.children.iter().filter(|_| is_known) {
            self.write_out(child, scope, depth + 1, &mut children)?;
        }
        into.push(Element { name: name.to_owned(), place, attributes, children });
        Ok(())
    }

    fn instantiate(
        &mut self,
        instance: &Element,
        outer: &Scope<'_>,
        depth: usize,
        into: &mut Vec<Element>,
    ) -> Result<()> {
        instance.expect_attributes(&[&["def"]], self.losses);
        let strays = instance.children.iter().filter(|child| child.name != "var");
        strays.for_each(|stray| stray.skip(self.losses));
        let attribute = instance.required("def")?;
        let place = attribute.place.within(self.instance.as_ref());
        let name = outer.substitute(attribute, &place)?.trim().to_owned();
        let Some(&definition) = self.definitions.get(&*name) else {
            return Err(place.error(Error::unknown(
                "def",
                &name,
                self.definitions.keys().copied(),
            )));
        };
        if let Some(start) = self.open.iter().position(|open| *open == name) {
            let chain = self.open[start..].join(" → ");
            return Err(place.error(format!("a def must not use itself: {chain} → {name}")));
        }
        self.spend(definition.children.len(), &place)?;

        let scope = Scope::new(Some(outer), &definition.children, &instance.children)?;
        self.instance.get_or_insert_with(|| Rc::new(instance.place.clone()));
        self.open.push(name);
        for child in definition.children.iter().filter(|child| child.name != "var") {
            self.write_out(child, &scope, depth + 1, into)?;
        }
        self.open.pop();
        self.instance.take_if(|_| self.open.is_empty());
        scope.warn_of_unused(self.losses);
        Ok(())
    }

    fn spend(&mut self, work: usize, place: &Place) -> Result<()> {
        self.work += work;
        if self.work <= MOST_WORK {
            return Ok(());
        }
        Err(place.error(format!(
            "written out, the file passes the limit of {MOST_WORK} elements and attributes"
        )))
    }
}
