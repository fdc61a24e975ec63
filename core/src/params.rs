//! Parameter structs: what a scene or a schedule says about a component, system or action.

use std::path::{Path, PathBuf};

use glam::DVec2;
use ron::ser::{PrettyConfig, Serializer};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Asset, Value};

/// A named struct of parameters that RON can spell. Define one with [`params!`](crate::params!).
pub trait Params: Value + Clone + Default + DeserializeOwned + Send + Sync + 'static {
    /// Its name in RON.
    const NAME: &'static str;
    /// Its documentation. The first paragraph is shown by `pbd2d systems`.
    const DOC: &'static str;

    /// Every field, with its present value.
    fn fields(&self) -> Vec<Field>;
}

/// One field of a parameter struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in RON.
    pub name: &'static str,
    /// Its documentation, on one line.
    pub doc: String,
    /// Its value as RON.
    pub value: String,
    /// Whether a file must give it.
    pub required: bool,
}

impl Field {
    #[doc(hidden)]
    pub fn new(name: &'static str, doc: &str, value: String, required: bool) -> Self {
        Self { name, doc: first_paragraph(doc), value, required }
    }
}

/// A registered name with its documentation and the defaults of its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// Its name in RON.
    pub name: &'static str,
    /// What it does, on one line.
    pub summary: String,
    /// Its fields, holding their defaults.
    pub fields: Vec<Field>,
}

impl Description {
    /// Describes the parameter struct `T`.
    pub fn of<T: Params>() -> Self {
        Self { name: T::NAME, summary: first_paragraph(T::DOC), fields: T::default().fields() }
    }
}

fn first_paragraph(doc: &str) -> String {
    let lines = doc.lines().map(str::trim).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// `params` as RON, without the fields that hold their default.
pub(crate) fn write_call<T: Params>(params: &T) -> String {
    write_fields(T::NAME, params.fields(), T::default().fields())
}

fn write_fields(name: &str, fields: Vec<Field>, defaults: Vec<Field>) -> String {
    let given: Vec<_> = (fields.into_iter().zip(defaults))
        .filter(|(field, default)| field.required || field != default)
        .map(|(field, _)| format!("{}: {}", field.name, field.value))
        .collect();
    format!("{name}({})", given.join(", "))
}

/// A value as one line of RON.
pub fn write_ron(value: &impl Serialize) -> String {
    write_line(&|writer| value.serialize(writer))
}

/// Not generic, so that it is compiled once.
fn write_line(write: &dyn Fn(&mut Serializer<&mut String>) -> ron::Result<()>) -> String {
    let (mut text, style) = (String::new(), PrettyConfig::new().depth_limit(0));
    let outcome = Serializer::with_options(&mut text, Some(style), &crate::text::ron_options())
        .and_then(|mut writer| write(&mut writer));
    outcome.map_or_else(|error| format!("/* {error} */"), |()| text)
}

/// What a builder method accepts for a field of type `T`: the type itself or a short form of it.
pub trait IntoField<T> {
    /// The field's value.
    fn into_field(self) -> T;
}

impl<T> IntoField<T> for T {
    fn into_field(self) -> T {
        self
    }
}

impl<T> IntoField<Option<T>> for T {
    fn into_field(self) -> Option<T> {
        Some(self)
    }
}

impl<T, const N: usize> IntoField<Vec<T>> for [T; N] {
    fn into_field(self) -> Vec<T> {
        self.into()
    }
}

macro_rules! short_form {
    ($($short:ty),* => $field:ty, $convert:path) => {$(
        impl IntoField<$field> for $short {
            fn into_field(self) -> $field {
                $convert(self)
            }
        }

        impl IntoField<Option<$field>> for $short {
            fn into_field(self) -> Option<$field> {
                Some($convert(self))
            }
        }
    )*};
}

// Borrowed, since a second kind of array would leave the items of `[]` and `[place.into()]` without a type.
impl<const N: usize> IntoField<Vec<DVec2>> for &[(f64, f64); N] {
    fn into_field(self) -> Vec<DVec2> {
        self[..].into_field()
    }
}

impl IntoField<Vec<DVec2>> for &[(f64, f64)] {
    fn into_field(self) -> Vec<DVec2> {
        self.iter().copied().map(DVec2::from).collect()
    }
}

impl<Run: AsRef<[(f64, f64)]>, const N: usize> IntoField<Vec<Vec<DVec2>>> for &[Run; N] {
    fn into_field(self) -> Vec<Vec<DVec2>> {
        self.iter().map(|run| run.as_ref().into_field()).collect()
    }
}

impl<const N: usize> IntoField<Option<Vec<DVec2>>> for &[(f64, f64); N] {
    fn into_field(self) -> Option<Vec<DVec2>> {
        Some(self.into_field())
    }
}

short_form!(&str => String, String::from);
short_form!((f64, f64) => DVec2, DVec2::from);
short_form!(&str, String, &String, &Path, PathBuf, &PathBuf => Asset, Asset::new);

/// Defines a parameter struct with its defaults, builder methods, checks and RON form.
///
/// Each field reads `name: Type = default => rule`. Without a default, files must give the field.
/// The rule is optional; see [`check`](crate::check). NaN and infinity are always refused.
/// The calling crate must depend on `serde`.
///
/// ```
/// # use pbd2d_core::{Value, check, params};
/// params! {
///     /// Slows points down.
///     pub struct Drag {
///         /// Share of the speed lost in a second.
///         rate: f64 = 0.1 => check::fraction,
///     }
/// }
///
/// assert_eq!(Drag::default().rate, 0.1);
/// assert!(Drag::default().rate(2.0).check().is_err());
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[doc = $doc:literal])*
        $visibility:vis struct $name:ident {
            $(
                $(#[doc = $field_doc:literal])*
                $field:ident: $type:ty $(= $default:expr)? $(=> $rule:expr)?
            ),* $(,)?
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        $visibility struct $name {
            $(
                $(#[doc = $field_doc])*
                $(#[doc = concat!("\nDefault: `", stringify!($default), "`.")])?
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::params!(@default $type $(, $default)?),)* }
            }
        }

        #[allow(dead_code, clippy::wrong_self_convention)]
        impl $name {
            $(
                $(#[doc = $field_doc])*
                #[must_use]
                pub fn $field(mut self, value: impl $crate::IntoField<$type>) -> Self {
                    self.$field = value.into_field();
                    self
                }
            )*
        }

        impl $crate::Value for $name {
            fn check(&self) -> $crate::Result<()> {
                $($crate::check::field(stringify!($field), &self.$field, |_value| {
                    $(($rule)(_value)?;)?
                    Ok(())
                })?;)*
                Ok(())
            }

            fn written(&self) -> Option<String> {
                Some($crate::write_ron(self))
            }
        }

        impl $crate::Params for $name {
            const NAME: &'static str = stringify!($name);
            const DOC: &'static str = concat!($($doc, "\n"),*);

            fn fields(&self) -> Vec<$crate::Field> {
                vec![$($crate::Field::new(
                    stringify!($field),
                    concat!($($field_doc, "\n"),*),
                    $crate::write_ron(&self.$field),
                    $crate::params!(@required $($default)?),
                )),*]
            }
        }
    };
    (@default $type:ty) => { <$type>::default() };
    (@default $type:ty, $default:expr) => { $crate::IntoField::<$type>::into_field($default) };
    (@required) => { true };
    (@required $default:expr) => { false };
}
