//! The columns that an Arrow schema gives. Structs are named as nested JSON is: `meta.user`.

use std::ops::Range;

use arrow_schema::{DataType, Fields, Schema};

use super::index::Index;
use super::list_item;
use crate::nesting::{Nesting, Outline, Sample, Siblings};
use crate::{ReadOptions, Result, same_name};

/// Where a column's values come from.
pub(super) enum Origin {
    /// The field at the end of `route`, which starts inside the turns or else at the top.
    Field { route: Vec<String>, is_in_turns: bool },
    /// A range that a data frame has for its index.
    Range { start: i64, step: i64 },
    /// The file's name and the row's number, which name a session.
    RowName { stem: String },
}

pub(crate) struct Leaf {
    pub name: String,
    pub data_type: DataType,
    pub(super) origin: Origin,
    /// The columns of a Parquet file that hold it.
    pub(super) stored: Range<usize>,
}

pub(crate) struct Layout {
    pub leaves: Vec<Leaf>,
    pub nesting: Nesting,
    /// The fields that lead to the list of turns.
    pub(super) turns_route: Option<Vec<String>>,
    /// Whether the first leaf is a data frame's index.
    pub has_index: bool,
    pub(super) wants_placeholders: bool,
}

impl Layout {
    /// `pandas` is the metadata of that name.
    pub fn new(
        schema: &Schema,
        pandas: Option<&str>,
        rows: usize,
        options: &ReadOptions,
        siblings: Siblings,
    ) -> Result<Self> {
        let outline = Outline::of_schema(&sample(&DataType::Struct(schema.fields().clone())));
        let nesting = outline.choose_turns(options, siblings)?;
        let wants_placeholders = options.placeholders;
        let mut layout = Self { leaves: Vec::new(), nesting, turns_route: None, has_index: false, wants_placeholders };
        layout.add_fields(schema.fields(), &[], false, &mut 0);
        if layout.turns_route.is_none() {
            layout.nesting.turns = None;
        } else {
            layout.settle_shared_names();
            if let Some(column) = layout.nesting.session_column.clone() {
                layout.add_first(column, DataType::Utf8, Origin::RowName { stem: siblings.stem.into() });
            }
        }
        if let Some(index) = pandas.and_then(|metadata| Index::from_metadata(metadata, rows)) {
            layout.put_index_first(index);
        }
        Ok(layout)
    }

    /// `stored` counts the Parquet columns before these fields.
    fn add_fields(&mut self, fields: &Fields, above: &[String], is_in_turns: bool, stored: &mut usize) {
        for field in fields {
            let route = [above, std::slice::from_ref(field.name())].concat();
            let name = route.join(".");
            match (field.data_type(), list_item(field.data_type()).map(|item| item.data_type())) {
                (_, Some(DataType::Struct(inner))) if self.turns_route.is_none() && self.nesting.is_turns(&name) => {
                    self.turns_route = Some(route);
                    self.add_fields(inner, &[], true, stored);
                }
                (DataType::Struct(inner), _) | (_, Some(DataType::Struct(inner))) => {
                    self.add_fields(inner, &route, is_in_turns, stored);
                }
                (data_type, _) => {
                    let first = *stored;
                    *stored += stored_columns(data_type);
                    let origin = Origin::Field { route, is_in_turns };
                    self.leaves.push(Leaf { name, data_type: data_type.clone(), origin, stored: first..*stored });
                }
            }
        }
    }

    /// A turn's field hides its document's field of the same name, unless that is `id`.
    fn settle_shared_names(&mut self) {
        let mut in_turns = Vec::new();
        for leaf in self.leaves.iter_mut().filter(|leaf| leaf.is_in_turns()) {
            leaf.name = self.nesting.name_in_turn(&leaf.name);
            in_turns.push(leaf.name.clone());
        }
        self.leaves.retain(|leaf| leaf.is_in_turns() || !in_turns.iter().any(|name| same_name(name, &leaf.name)));
    }

    /// As in the CSV that pandas writes, the index comes first, and has an empty name if it has none of its own.
    fn put_index_first(&mut self, index: Index) {
        let position = |name: &str| self.leaves.iter().position(|leaf| same_name(&leaf.name, name));
        match index {
            Index::Stored(name) => {
                let Some(position) = position(&name) else { return };
                self.leaves[..=position].rotate_right(1);
                if name.starts_with("__index_level_") {
                    self.leaves[0].name.clear();
                }
            }
            Index::Range { name, start, step, .. } => {
                let name = name.unwrap_or_default();
                if position(&name).is_some() {
                    return;
                }
                self.add_first(name, DataType::Int64, Origin::Range { start, step });
            }
        }
        self.has_index = true;
    }

    fn add_first(&mut self, name: String, data_type: DataType, origin: Origin) {
        self.leaves.insert(0, Leaf { name, data_type, origin, stored: 0..0 });
    }

    pub fn column_names(&self) -> Vec<String> {
        self.leaves.iter().map(|leaf| leaf.name.clone()).collect()
    }
}

impl Leaf {
    pub(super) fn is_in_turns(&self) -> bool {
        matches!(self.origin, Origin::Field { is_in_turns: true, .. })
    }

    pub fn may_hold_json(&self) -> bool {
        self.data_type.is_string() || matches!(self.data_type, DataType::Map(..))
    }
}

fn sample(data_type: &DataType) -> Sample {
    match (data_type, list_item(data_type)) {
        (DataType::Struct(fields), _) => {
            Sample::Object(fields.iter().map(|field| (field.name().clone(), sample(field.data_type()))).collect())
        }
        (_, Some(item)) => Sample::Array(vec![sample(item.data_type())]),
        _ => Sample::Scalar(String::new()),
    }
}

/// How many of a Parquet file's columns a field of this type takes.
fn stored_columns(data_type: &DataType) -> usize {
    match (data_type, list_item(data_type)) {
        (DataType::Struct(fields), _) => fields.iter().map(|field| stored_columns(field.data_type())).sum(),
        (DataType::Map(inner, _), _) | (_, Some(inner)) => stored_columns(inner.data_type()),
        _ => 1,
    }
}
