//! The built-in strategies, through the commands.

use serde_json::json;

use crate::support::{Folder, assert_has};

#[test]
fn a_constant_feature_with_a_gap_does_not_hide_the_best_case() {
    // By hand: `b` scores 0.75 × 0.5 + 0.25 = 0.625, and `c` 0.75 × 0.99 = 0.7425.
    let replay = Folder::with(&[]).json(
        "replay @tests/inputs/misread/constant-feature/log.csv --strategy standard --mode steps \
         --catalogue @tests/inputs/misread/constant-feature/cases.csv",
    );
    assert_has(&replay["steps"], json!([{"same_item": 1}]));
}
