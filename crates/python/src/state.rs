//! The `state` that a Python ranking or selector is given. Each part is computed when it is first asked for.

use std::sync::Arc;

use critlab_recommender_core::{Catalogue, Feature, Kind, PastCycle, Snapshot, State, Strategy};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict, PyFrozenSet, PyList};
use pyo3::{IntoPyObjectExt, intern};

/// A catalogue, with its data frame once someone has asked for that.
pub struct SharedCatalogue {
    cases: Catalogue,
    frame: PyOnceLock<Py<PyAny>>,
}

impl SharedCatalogue {
    pub fn new(cases: Catalogue) -> Self {
        Self { cases, frame: PyOnceLock::new() }
    }
}

/// A NumPy array of `length` values of eight bytes.
fn array<'py>(
    py: Python<'py>,
    dtype: &str,
    length: usize,
    values: impl Iterator<Item = [u8; 8]>,
) -> PyResult<Bound<'py, PyAny>> {
    static FROM_BUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let bytes = PyByteArray::new_with(py, 8 * length, |bytes| {
        let slots = bytes.as_chunks_mut::<8>().0;
        values.enumerate().for_each(|(position, value)| slots[position] = value);
        Ok(())
    })?;
    FROM_BUFFER.import(py, "numpy", "frombuffer")?.call1((bytes, dtype))
}

fn column<'py>(py: Python<'py>, feature: &Feature, cases: usize) -> PyResult<Bound<'py, PyAny>> {
    let values = (0..cases).map(|case| feature.value(case));
    let filled = values.clone().map(|value| Some(value).filter(|value| !value.is_nan()));
    let levels = filled.clone().map(|value| value.map(|level| feature.levels()[level as usize].as_str()));
    match feature.kind() {
        Kind::Numeric => array(py, "float64", cases, values.map(f64::to_ne_bytes)),
        Kind::Nominal => levels.collect::<Vec<_>>().into_bound_py_any(py),
        Kind::Ordered => {
            let is_ordered = true;
            py.import("pandas")?.call_method1("Categorical", (levels.collect::<Vec<_>>(), feature.levels(), is_ordered))
        }
        Kind::Set => {
            let sets = filled.map(|value| value.map(|set| PyFrozenSet::new(py, feature.members(set))).transpose());
            sets.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}

/// The features as columns, indexed by id.
pub fn frame(py: Python, catalogue: &Catalogue) -> PyResult<Py<PyAny>> {
    let columns = PyDict::new(py);
    for feature in catalogue.features() {
        columns.set_item(&feature.name, column(py, feature, catalogue.size())?)?;
    }
    let ids: Vec<&str> = (0..catalogue.size()).map(|case| catalogue.id(case)).collect();
    let frame = py.import("pandas")?.call_method1("DataFrame", (columns, ids))?;
    Ok(frame.call_method1("rename_axis", ("id",))?.unbind())
}

/// Where a session stands, as a ranking or a selector sees it.
#[pyclass(frozen, name = "State", module = "critlab._critlab")]
pub struct CycleState {
    shared: Arc<SharedCatalogue>,
    strategy: Arc<Strategy>,
    snapshot: Snapshot,
    key: String,
    past: Vec<Arc<PastCycle>>,
    cycles: PyOnceLock<Py<PyAny>>,
    eligible: PyOnceLock<Py<PyAny>>,
    similarity: PyOnceLock<Py<PyAny>>,
    candidates: PyOnceLock<Py<PyAny>>,
}

impl CycleState {
    pub fn new(
        state: &State,
        shared: Arc<SharedCatalogue>,
        strategy: Arc<Strategy>,
        past: Vec<Arc<PastCycle>>,
    ) -> Self {
        Self {
            snapshot: state.snapshot(),
            key: state.key(&strategy),
            shared,
            strategy,
            past,
            cycles: PyOnceLock::new(),
            eligible: PyOnceLock::new(),
            similarity: PyOnceLock::new(),
            candidates: PyOnceLock::new(),
        }
    }
}

#[pymethods]
impl CycleState {
    /// The features as a pandas data frame, indexed by id.
    #[getter]
    fn catalogue(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.shared.frame.get_or_try_init(py, || frame(py, &self.shared.cases))
    }

    /// The id of the current item.
    #[getter]
    fn item(&self) -> &str {
        self.shared.cases.id(self.snapshot.current)
    }

    /// The row number of the current item.
    #[getter]
    fn row(&self) -> usize {
        self.snapshot.current
    }

    /// An opaque key that tells this session from others.
    #[getter]
    fn session(&self) -> &str {
        &self.key
    }

    #[getter]
    fn k(&self) -> usize {
        self.strategy.k
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.strategy.seed
    }

    /// The answered cycles, each a dict of `item`, `offered`, `action` and `critique`.
    #[getter]
    fn cycles(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.cycles.get_or_try_init(py, || {
            let cycles = PyList::empty(py);
            for past in &self.past {
                let cycle = PyDict::new(py);
                cycle.set_item(intern!(py, "item"), &past.item)?;
                cycle.set_item(intern!(py, "offered"), &past.offered)?;
                cycle.set_item(intern!(py, "action"), past.action)?;
                cycle.set_item(intern!(py, "critique"), &past.critique)?;
                cycles.append(cycle)?;
            }
            cycles.into_py_any(py)
        })
    }

    /// The row numbers of the items that have not been shown and, for a ranking, satisfy the critique.
    #[getter]
    fn eligible(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.eligible.get_or_try_init(py, || {
            let rows = self.snapshot.eligible().map(|case| (case as i64).to_ne_bytes());
            array(py, "int64", self.snapshot.eligible_count(), rows).map(Bound::unbind)
        })
    }

    /// Each eligible item's similarity to the current one.
    #[getter]
    fn similarity(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.similarity.get_or_try_init(py, || {
            let similarities = self.snapshot.similarities(&self.shared.cases);
            array(py, "float64", similarities.len(), similarities.into_iter().map(f64::to_ne_bytes)).map(Bound::unbind)
        })
    }

    /// A data frame of the mined compound critiques, rarest first: `critique`, `support` and `matches`.
    #[getter]
    fn candidates(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.candidates.get_or_try_init(py, || {
            let catalogue = &self.shared.cases;
            let mined = self.snapshot.candidates(catalogue, &self.strategy);
            let texts: Vec<String> =
                mined.iter().map(|candidate| catalogue.critique_text(candidate.critique)).collect();
            let supports = mined.iter().map(|candidate| candidate.support.to_ne_bytes());
            let matches = mined.iter().map(|candidate| i64::from(candidate.matches).to_ne_bytes());
            let pandas = py.import(intern!(py, "pandas"))?;
            let columns = PyDict::new(py);
            // Its type is named, since pandas would take an empty list for numbers.
            columns.set_item("critique", pandas.call_method1("array", (texts, "str"))?)?;
            columns.set_item("support", array(py, "float64", mined.len(), supports)?)?;
            columns.set_item("matches", array(py, "int64", mined.len(), matches)?)?;
            Ok(pandas.call_method1("DataFrame", (columns,))?.unbind())
        })
    }
}
