//! Between critiques as text and critiques of a catalogue.

use crate::syntax::{self, Part, Syntax};
use crate::{Case, Catalogue, Constraint, Critique, Kind, Operator, Stated, Unit};

/// A written critique whose features have been found in the catalogue.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenCritique {
    parts: Vec<FoundPart>,
    /// The same without its values, if it is made of unit critiques.
    pub units: Option<Critique>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct FoundPart {
    feature: usize,
    operator: Operator,
    /// Without one, the part is relative to the case shown.
    value: Option<f64>,
}

impl FoundPart {
    fn new(catalogue: &Catalogue, part: &Part) -> Result<Self, String> {
        let name = &part.feature;
        let index = catalogue.find_feature(name).ok_or_else(|| format!("the catalogue has no feature `{name}`"))?;
        let feature = &catalogue.features()[index];
        if !feature.kind().is_ordered() && matches!(part.operator, Operator::Less | Operator::More) {
            let kind = if feature.kind() == Kind::Set { "a set" } else { "nominal" };
            return Err(format!("`{name}` is {kind}, so {} does not apply to it", part.operator));
        }
        let value = match &part.value {
            Some(text) => Some(feature.parse(text).ok_or_else(|| format!("`{text}` is no value of `{name}`"))?),
            None => None,
        };
        Ok(Self { feature: index, operator: part.operator, value })
    }
}

impl WrittenCritique {
    /// Fails with the reason why the catalogue cannot take the critique.
    pub fn new(catalogue: &Catalogue, written: &[Part]) -> Result<Self, String> {
        let parts = written.iter().map(|part| FoundPart::new(catalogue, part)).collect::<Result<Vec<_>, _>>()?;
        let units: Option<Vec<Unit>> = parts.iter().map(|part| catalogue.unit(part.feature, part.operator)).collect();
        Ok(Self { units: units.and_then(Critique::from_units), parts })
    }

    /// Reads a critique in the default syntax.
    pub fn parse(catalogue: &Catalogue, text: &str) -> Result<Self, String> {
        let parts = Syntax::default().parse(text).map_err(|error| error.to_string())?;
        Self::new(catalogue, &parts)
    }

    /// Its parts, with the values of `current` where none is written.
    pub fn constraints(&self, catalogue: &Catalogue, current: Case) -> impl Iterator<Item = Constraint> + Clone {
        self.parts.iter().map(move |&FoundPart { feature, operator, value }| {
            let value = value.unwrap_or_else(|| catalogue.features()[feature].value(current));
            Constraint { feature, operator, value }
        })
    }

    pub fn is_compound(&self) -> bool {
        self.parts.len() > 1
    }

    /// Whether `case` satisfies this critique of `current`.
    pub fn fits(&self, catalogue: &Catalogue, case: Case, current: Case) -> bool {
        self.constraints(catalogue, current).all(|part| catalogue.satisfies(case, &part))
    }
}

impl Stated for &WrittenCritique {
    fn constraints(&self, catalogue: &Catalogue, current: Case) -> impl Iterator<Item = Constraint> {
        WrittenCritique::constraints(self, catalogue, current)
    }

    fn is_compound(&self) -> bool {
        WrittenCritique::is_compound(self)
    }
}

impl Catalogue {
    /// A critique as logs hold it: `price< & zoom>`.
    pub fn critique_text(&self, critique: Critique) -> String {
        let part = |&unit: &Unit| (self.features()[unit.feature()].name.as_str(), self.operator(unit), None);
        syntax::write(critique.units().iter().map(part))
    }

    /// The inverse of [`Self::critique_text`]. Fails with the reason why the text is no such critique.
    pub fn parse_critique(&self, text: &str) -> Result<Critique, String> {
        let written = WrittenCritique::parse(self, text)?;
        for (position, part) in written.parts.iter().enumerate() {
            let name = &self.features()[part.feature].name;
            if part.value.is_some() {
                return Err(format!("it gives a value for `{name}`, and must be relative to the item shown"));
            }
            if self.unit(part.feature, part.operator).is_none() {
                return Err(format!("`{name}` is critiqued with < and >, not {}", part.operator));
            }
            if written.parts[..position].iter().any(|earlier| earlier.feature == part.feature) {
                return Err(format!("it names `{name}` twice"));
            }
        }
        written.units.ok_or_else(|| format!("it has more than {} parts", Critique::MAX_PARTS))
    }

    /// Constraints as text, with a value only where it is not that of `current`.
    pub(crate) fn constraints_text(&self, constraints: &[Constraint], current: Case) -> String {
        let part = |constraint: &Constraint| {
            let feature = &self.features()[constraint.feature];
            let is_relative = feature.value(current).total_cmp(&constraint.value).is_eq();
            let value = if is_relative { None } else { Some(feature.text(constraint.value)) };
            Part { feature: feature.name.clone(), operator: constraint.operator, value }
        };
        syntax::write_parts(&constraints.iter().map(part).collect::<Vec<_>>())
    }
}
