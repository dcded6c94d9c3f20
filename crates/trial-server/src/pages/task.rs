//! What a task's page shows. It comes from the stored cycles alone, so showing it never calls a recommender.

use critlab_recommender_core::{Case, Catalogue, Critique, Feature, Unit};
use minijinja::{Value, context};
use serde::Serialize;

use super::Pages;
use crate::conversation::Buttons;
use crate::participant::SessionRecord;
use crate::pictures::{Picture, locate};
use crate::{Result, Trial};

#[derive(Serialize)]
struct FeatureRow<'a> {
    title: &'a str,
    value: String,
    wanted: Option<String>,
    /// Says the previous item's value, if it was another.
    was: Option<String>,
    /// `up` or `down`, for a change in an ordered feature.
    trend: &'static str,
    buttons: [Value; 2],
}

struct TaskPage<'a> {
    catalogue: &'a Catalogue,
    pages: &'a Pages,
    buttons: Buttons,
    current: Case,
    previous: Option<Case>,
    target: Option<Case>,
}

impl<'a> TaskPage<'a> {
    fn words(&self, critique: Critique) -> Vec<&'a str> {
        critique.units().iter().map(|unit| self.pages.units[unit.index()].words.as_str()).collect()
    }

    fn value(&self, feature: &Feature, case: Case) -> String {
        match feature.value(case) {
            value if value.is_nan() => self.pages.wording.get("unknown").into(),
            value => feature.display(value),
        }
    }

    fn button(&self, unit: Unit) -> Value {
        let drawn = &self.pages.units[unit.index()];
        if self.buttons.is_unit_possible[unit.index()] { drawn.enabled.clone() } else { drawn.disabled.clone() }
    }

    fn row(&self, index: usize) -> FeatureRow<'a> {
        let feature = &self.catalogue.features()[index];
        let value = self.value(feature, self.current);
        let trend = match self.previous.filter(|_| feature.kind().is_ordered()).map(|case| feature.value(case)) {
            Some(before) if feature.value(self.current) > before => "up",
            Some(before) if feature.value(self.current) < before => "down",
            _ => "",
        };
        let was = self.previous.map(|case| self.value(feature, case)).filter(|was| *was != value);
        FeatureRow {
            title: feature.title(),
            wanted: self.target.map(|case| self.value(feature, case)),
            was: was.map(|was| self.pages.wording.get("was").replace("{value}", &was)),
            value,
            trend,
            buttons: [0, 1].map(|side| self.button(Unit::new(index, side))),
        }
    }
}

/// A picture that cannot be shown is left out. The researcher was told at the start.
fn item(trial: &Trial, case: Case) -> Value {
    let name = trial.catalogue.images.get(case).filter(|name| !name.is_empty());
    let picture = name.and_then(|name| match locate(name, trial.pictures.as_deref()).ok()? {
        Picture::Remote => Some(name.clone()),
        Picture::File { .. } => Some(format!("picture?case={case}")),
    });
    context! { name => trial.catalogue.name(case), picture }
}

pub(super) fn context(trial: &Trial, pages: &Pages, record: &SessionRecord) -> Result<Value> {
    let catalogue = &trial.catalogue;
    let previous = record.cycles.iter().nth_back(1);
    let asked = previous.map(|cycle| cycle.critique(catalogue)).transpose()?.flatten();
    let page = TaskPage {
        catalogue,
        pages,
        buttons: Buttons::of(catalogue, record)?,
        current: record.latest_cycle().case(catalogue)?,
        previous: previous.map(|cycle| cycle.case(catalogue)).transpose()?,
        target: record.target.as_deref().and_then(|id| catalogue.find(id)),
    };
    let offers = page.buttons.offers.iter();
    let offers = offers.map(|offer| context! { parts => page.words(offer.critique), matches => offer.matches });
    Ok(context! {
        features => (0..catalogue.features().len()).map(|index| page.row(index)).collect::<Vec<_>>(),
        offers => offers.collect::<Vec<_>>(),
        current => item(trial, page.current),
        target => page.target.map(|target| item(trial, target)),
        has_pictures => !catalogue.images.is_empty(),
        is_found => record.shows_target(),
        has_passed => record.has_passed_target(),
        asked => asked.map(|critique| page.words(critique)),
        session => record.id,
        cycle => record.cycles.len(),
    })
}
