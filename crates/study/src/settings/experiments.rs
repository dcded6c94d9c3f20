//! The people of `simulate`, and how `replay` plays sessions again.

use critlab_experiments::replay::Mode;
use critlab_recommender_core::user::UserKind;
use serde::Deserialize;

use super::Sessions;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ExperimentSettings {
    pub sessions: Option<Sessions>,
    pub slip: Option<f64>,
    pub compound: Option<f64>,
    pub limit: Option<usize>,
    pub user_kind: Option<UserKind>,
    pub people: Option<usize>,
    pub leave_one_out: bool,
    pub mode: Option<Mode>,
    pub plays: Option<u32>,
}
