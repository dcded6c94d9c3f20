//! Which column names the cases.

use super::column::Column;
use super::guess::is_named_as_id;
use crate::{Missing, Problem, Result, Rounding, name_key, plain_id, same_name};

const ITEM_ID_NAMES: [&str; 4] = ["item_id", "itemid", "product_id", "productid"];

/// Whether its values are distinct, and are text or rising whole numbers or stand under the name of an id.
fn could_be_ids(column: &Column) -> bool {
    let whole =
        || column.cells().map(|cell| str::from_utf8(&plain_id(cell.text.as_bytes())).ok()?.parse::<i128>().ok());
    let counts_up = || whole().all(|number| number.is_some()) && whole().is_sorted();
    column.is_distinct() && (!column.is_numeric() || is_named_as_id(column.name) || counts_up())
}

/// The position of the column of ids, unless the unnamed `index` or the row numbers serve.
/// `named_index` is the name of a data frame's index that has one.
pub(super) fn id_column(
    columns: &[Column],
    asked: Option<&str>,
    named_index: Option<&str>,
    index: Option<&Column>,
) -> Option<usize> {
    let named = |name: &str| columns.iter().position(|column| same_name(column.name, name));
    if let Some(asked) = asked {
        return named(asked);
    }
    let distinct_index = named_index.and_then(named).filter(|&position| columns[position].is_distinct());
    if let Some(position) = distinct_index.or_else(|| named("id")) {
        return Some(position);
    }
    if index.is_some_and(|index| !index.is_numeric()) {
        return None;
    }
    let is_item_id = |column: &Column| ITEM_ID_NAMES.contains(&name_key(column.name).as_str()) && column.is_distinct();
    if could_be_ids(&columns[0]) { Some(0) } else { columns.iter().position(is_item_id) }
}

pub(super) fn ids(column: &Column) -> Result<Vec<String>> {
    let mut rounding = Rounding::default();
    for cell in column.cells() {
        rounding.note(cell.text.as_bytes());
    }
    if let Some(example) = rounding.example() {
        let cause =
            format!("ids in column `{}`, such as `{example}`, have been rounded as by a spreadsheet", column.name);
        return Err(Problem::new(cause).remedy("Export the catalogue again, with that column as text.").into());
    }
    let mut first_lines = vec![None; column.texts().count()];
    for cell in column.cells() {
        let cause = match first_lines[cell.code].replace(cell.line) {
            _ if Missing::of(cell.text.as_bytes()) == Some(Missing::Mark) => {
                format!("the case has no `{}`", column.name)
            }
            Some(first) => format!("the id `{}` is that of line {first} too", cell.text),
            None => continue,
        };
        let remedy = "Give each case its own id, or name another column with --id.";
        return Err(Problem::new(cause).line(cell.line.into()).remedy(remedy).into());
    }
    Ok(column.cells().map(|cell| String::from_utf8_lossy(&plain_id(cell.text.as_bytes())).into_owned()).collect())
}
