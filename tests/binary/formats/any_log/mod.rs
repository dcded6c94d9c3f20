//! A random log gives the same results in every format and spelling, and after `convert`.

mod log;
mod spelling;
mod writers;

use critlab_recommender_core::random;
use proptest::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::Value;

use crate::support::{Folder, each, seeded};
use log::Log;
use spelling::Spelling;
use writers::{WRITERS, delimited};

const IGNORE: &str = "--action hover=ignore";
const OUTPUTS: [&str; 7] = ["csv", "tsv", "jsonl", "json", "parquet", "arrow", "csv.gz"];

/// The results without the warnings, which may speak of a spelling or of ignored rows. A failure gives its message.
fn results(folder: &Folder, arguments: &str) -> Value {
    let output = folder.command(&format!("analyse {arguments} --metric ease --metric rating --json")).output().unwrap();
    let Ok(Value::Object(mut results)) = serde_json::from_slice(&output.stdout) else {
        return String::from_utf8_lossy(&output.stderr).into();
    };
    results.remove("warnings");
    results.into()
}

fn first_difference(found: &Value, expected: &Value) -> Option<String> {
    let (found, expected) = (format!("{found:#}"), format!("{expected:#}"));
    let (found, expected) = found.lines().zip(expected.lines()).find(|(found, expected)| found != expected)?;
    Some(format!("{} for {}", found.trim(), expected.trim()))
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

    #[test]
    fn every_format_and_spelling_gives_the_same_results(seed: u64, has_cycles: bool, by_device: bool) {
        let mut stream = random::stream([seed]);
        let mut log = Log::random(&mut stream, has_cycles);
        let folder = Folder::with(&[]);
        let by = if by_device { "--by device" } else { "" };
        folder.write("plain.csv", delimited(&log, &Spelling::PLAIN, b','));
        let expected = results(&folder, &format!("plain.csv {IGNORE} {by}"));
        let total = |key: &str| each(&expected["strategies"]).filter_map(|group| group[key].as_u64()).sum::<u64>();
        prop_assert!(expected.is_object(), "{expected}");
        prop_assert_eq!((total("sessions"), total("accepted")), (log.sessions, log.accepted));

        let mut differences = Vec::new();
        for write in WRITERS {
            log.rows.shuffle(&mut stream);
            let spelling = Spelling::random(&mut stream);
            let input = write(&folder, &log, &spelling);
            let clean = format!("clean-{}.{}", input.replace(['.', ' '], "-"), OUTPUTS.choose(&mut stream).unwrap());
            // If it fails, so does the analysis of what it should have written.
            folder.command(&format!("convert {input} {IGNORE} --out {clean}")).output().unwrap();
            for arguments in [format!("{input} {IGNORE} {by}"), format!("{clean} {by}")] {
                if let Some(difference) = first_difference(&results(&folder, &arguments), &expected) {
                    differences.push(format!("{arguments}, {spelling:?}: {difference}"));
                }
            }
        }
        if !differences.is_empty() {
            let kept = folder.path("");
            std::mem::forget(folder);
            prop_assert!(false, "the files are kept in {}\n{}", kept.display(), differences.join("\n"));
        }
    }
}
