//! Results do not depend on the order of rows, on the files that hold them, or on the number of threads.

use critlab_recommender_core::random;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::{Folder, seeded, succeeded};

const HEADER: &str = "session,user,strategy,cycle,time,action,critique,target,score\n";

fn on_threads(folder: &Folder, threads: usize, arguments: &str) -> String {
    let mut command = folder.command(arguments);
    succeeded(
        command
            .envs(["RAYON_NUM_THREADS", "POLARS_MAX_THREADS"].map(|name| (name, threads.to_string())))
            .output()
            .unwrap(),
    )
}

/// Some sessions are long, open, or have a row twice.
fn rows(stream: &mut random::Stream, sessions: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for session in 0..sessions {
        let [user, strategy, target, start] = [40, 3, 5, 9999].map(|count| stream.random_range(0..count));
        let (length, score) =
            (stream.random_range(2..if session % 50 == 0 { 150 } else { 12 }), stream.random::<f64>());
        for cycle in 1..=length {
            let actions = ["unit,price<", "compound,price< & zoom>", "browse,", "accept,", "accept,", "abandon,", ","];
            let (action, time) = (
                actions[stream.random_range(0..if cycle == length { 7 } else { 3 })],
                1_700_000_000 + 60 * start + 7 * cycle,
            );
            let row = format!("s{session},u{user},g{strategy},{cycle},{time},{action},t{target},{score}\n");
            rows.extend(std::iter::repeat_n(row, 1 + usize::from(stream.random_bool(0.001))));
        }
    }
    rows
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn an_analysis_is_the_same_bytes(seed: u64, sessions in 5..4000usize, threads in 2..9usize, files in 1..4usize) {
        let mut stream = random::stream([seed]);
        let mut rows = rows(&mut stream, sessions);
        let folder = Folder::with(&[("log.csv", &format!("{HEADER}{}", rows.concat()))]);
        rows.shuffle(&mut stream);
        for (part, rows) in rows.chunks(rows.len().div_ceil(files)).enumerate() {
            folder.write(&format!("parts/{part}.csv"), format!("{HEADER}{}", rows.concat()));
        }
        let expected = on_threads(&folder, 1, "analyse log.csv --metric score --json");
        prop_assert!(on_threads(&folder, threads, "analyse parts --metric score --json") == expected);
        // No two rows share a cycle, so there are no parts to join.
        prop_assert!(on_threads(&folder, threads, "analyse parts --metric score --json --parts") == expected);
    }
}

#[test]
fn simulations_replays_and_reports_are_the_same_bytes() {
    let folder = Folder::with(&[]);
    for arguments in [
        "simulate --sample --sessions 150 --slip 0.1 --log -",
        "simulate --sample --sessions 150 --json",
        "replay --sample --plays 1 --json",
    ] {
        assert!(on_threads(&folder, 1, arguments) == on_threads(&folder, 5, arguments), "{arguments}");
    }
    on_threads(&folder, 1, "analyse --sample --out one");
    on_threads(&folder, 5, "analyse --sample --out five");
    for file in folder.read("one/.critlab-files").lines().filter(|file| !file.ends_with(".pdf")) {
        let [one, five] = ["one", "five"].map(|report| std::fs::read(folder.path(report).join(file)).unwrap());
        assert!(one == five, "{file}");
    }
}
