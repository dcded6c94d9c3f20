//! How near each of the likely wishes lies to the others.

use std::array::from_fn;

use crate::Case;
use crate::draws::DRAWS;
use crate::people::Terrain;

/// The distance at which a case is taken to be accepted half of the time.
const NEAR_ENOUGH: f32 = 0.03;

/// For each drawn case, were it shown to people who each wish for one of the drawn cases.
pub(super) struct Nearness {
    pub mean_distance: [f32; DRAWS],
    pub accepting_share: [f32; DRAWS],
}

vectorised! {
    pub(super) fn among(terrain: &Terrain, drawn: &[Case], cares: &[f32]) -> Nearness {
        let column = |feature| from_fn(|lane| drawn.get(lane).map_or(0.0, |&case| terrain.place(case, feature)));
        let columns: Vec<[f32; DRAWS]> = (0..cares.len()).map(column).collect();
        let mut nearness = Nearness { mean_distance: [0.0; DRAWS], accepting_share: [0.0; DRAWS] };
        let each = 1.0 / drawn.len() as f32;
        for wish in 0..drawn.len() {
            let mut distances = [0.0; DRAWS];
            for (feature, places) in columns.iter().enumerate().filter(|(_, places)| !places[wish].is_nan()) {
                let is_ordered = terrain.is_ordered(feature);
                for lane in 0..DRAWS {
                    distances[lane] += cares[feature] * terrain.separation(is_ordered, places[lane], places[wish]);
                }
            }
            for (lane, distance) in distances.into_iter().enumerate() {
                nearness.mean_distance[lane] += each * distance;
                nearness.accepting_share[lane] += each / (1.0 + (distance / NEAR_ENOUGH) * (distance / NEAR_ENOUGH));
            }
        }
        nearness
    }
}
