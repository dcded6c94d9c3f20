use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A column's scale, and its times.
fn read(cells: &[&str], unit: Option<TimeUnit>) -> (TimeScale, Vec<i64>) {
    let mut reader = TimeReader::default();
    let stamps: Vec<Stamp> = cells.iter().map(|cell| reader.read(cell.as_bytes())).collect();
    let mut evidence = TimeEvidence::default();
    evidence.note_all(&stamps);
    let scale = TimeScale::new(&evidence, None, unit);
    (scale, stamps.iter().map(|&stamp| scale.resolve(stamp)).collect())
}

fn seconds_between(cells: [&str; 2], unit: Option<TimeUnit>) -> Option<f64> {
    let (scale, times) = read(&cells, unit);
    assert!(is_time(times[0]) && times[0] < times[1], "{cells:?} are not in order");
    scale.gives_seconds.then_some((times[1] - times[0]) as f64 / 1e9)
}

#[test]
fn one_moment_in_many_spellings() {
    let spellings = [
        "2004-11-30T14:05:00Z",
        "2004-11-30 15:05:00.000+01:00",
        "2004-11-30 15:05:00+01",
        "2004-11-30T15:05+01:00[Europe/Paris]",
        "2004-11-30 15:05:00 +0100 CET",
        "2004/11/30 14:05",
        "2004/11/30 3:05:00 PM GMT+1",
        "2004/11/30 9:05:00 AM EST",
        "30.11.2004 14:05:00",
        "11/30/2004, 2:05:00 PM",
        "30/Nov/2004:14:05:00",
        "30/Nov/2004:09:05:00 -0500",
        "November 30, 2004 2:05 PM",
        "Tue, 30 Nov 2004 14:05:00 GMT",
        "Tue Nov 30 2004 15:05:00 GMT+0100 (Central European Standard Time)",
        "Tue Nov 30 15:05:00 CET 2004",
        "1101823500",
        "1101823500000.0",
        "20041130140500",
        "38321.5868055556",
    ];
    for text in spellings {
        assert_eq!(read(&[text], None).1, [1_101_823_500 * SECOND_NANOS], "{text}");
    }
}

#[test]
fn a_number_that_is_no_epoch_time_needs_its_unit() {
    let cases = [
        (["1200", "31200"], TimeUnit::Milliseconds),
        (["36000", "36030"], TimeUnit::Seconds),
        (["36000.25", "36030.25"], TimeUnit::Seconds),
        (["2460374.916666667", "2460374.917013889"], TimeUnit::Days),
        (["638452296000000000", "638452296300000000"], TimeUnit::Ticks),
    ];
    for (cells, unit) in cases {
        assert_eq!(seconds_between(cells, None), None, "{cells:?}");
        assert_eq!(seconds_between(cells, Some(unit)), Some(30.0), "{cells:?}");
    }
    assert_eq!(read(&["638452296000000000"], Some(TimeUnit::Ticks)).1, read(&["2024-03-05T10:00:00"], None).1);
    assert_eq!(seconds_between(["2024-03-05", "2024-03-06"], None), None);
}

#[test]
fn durations_keep_their_unit_and_times_their_precision() {
    for later in ["PT1M30.5S", "0 days 00:01:30.500000", "1m 30s 500ms", "90.5 secs"] {
        assert_eq!(seconds_between(["PT0S", later], None), Some(90.5), "{later}");
    }
    assert_eq!(seconds_between(["2024-03-05T10:00:00.000000100", "2024-03-05T10:00:00.0000009"], None), Some(8e-7));
    assert_eq!(seconds_between(["1709632800.0001", "1709632800.0009"], None), Some(0.0008));
}

#[test]
fn the_column_settles_day_and_month() {
    assert!(read(&["01/02/2024 10:00"], None).0.dates_unsettled);
    assert_eq!(seconds_between(["01/12/2024 10:00", "01/13/2024 10:00"], None), Some(86_400.0));
    assert_eq!(seconds_between(["12/01/2024 10:00", "13/01/2024 10:00"], None), Some(86_400.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back(cell in "[-0-9/:.TZ +é]{0,24}|[0-9]{1,4}[-/][01]?[0-9][-/][0-9]{1,4}( 1[0-9]:[0-5][0-9])?") {
        let (scale, times) = read(&[&cell], None);
        if let Some(written) = scale.write(TimeReader::default().read(cell.as_bytes())) {
            prop_assert_eq!(read(&[&written], None).1, times, "{}", written);
        }
    }
}
