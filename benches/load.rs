//! 500 participants at once against `critlab serve` on loopback: `cargo bench --bench load`.

#[path = "../tests/binary/support/server.rs"]
mod server;

use std::process::Command;
use std::sync::Barrier;
use std::time::{Duration, Instant};

use critlab_recommender_core::random;
use rand::RngExt;
use server::{Participant, Server};

const PARTICIPANTS: u64 = 500;
const STEPS: usize = 40;

/// The wait for each form that one participant sends.
type Waits = Result<Vec<Duration>, ureq::Error>;

fn take_part(address: &str, number: u64, pause: Duration, together: &Barrier) -> Waits {
    let mut stream = random::stream([number]);
    together.wait();
    std::thread::sleep(pause.mul_f64(stream.random_range(0.0..2.0)));
    let mut participant = Participant::arrive(address, &format!("p{number}"))?;
    for _ in 0..STEPS {
        std::thread::sleep(pause.mul_f64(stream.random_range(0.0..2.0)));
        participant.step(stream.random_range(0..1000))?;
    }
    Ok(participant.waits)
}

fn all_take_part(address: &str, pause: Duration) -> Vec<Waits> {
    let together = &Barrier::new(PARTICIPANTS as usize);
    std::thread::scope(|scope| {
        let spawn = |number| scope.spawn(move || take_part(address, number, pause, together));
        let threads: Vec<_> = (0..PARTICIPANTS).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn main() {
    println!("| mean pause | steps | errors | steps a second | median | 99th percentile |\n|--:|--:|--:|--:|--:|--:|");
    for pause in [1000, 250, 0].map(Duration::from_millis) {
        // The system's temporary folder may be in memory, where a flush to disk costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        std::fs::write(folder.path().join("critlab.toml"), "trial.tasks = 100").unwrap();
        let mut serve = Command::new(env!("CARGO_BIN_EXE_critlab"));
        serve.arg("serve").current_dir(&folder);
        let server = Server::start(serve);
        let start = Instant::now();
        let outcomes = all_take_part(&server.address, pause);
        let seconds = start.elapsed().as_secs_f64();

        let errors = outcomes.iter().filter(|outcome| outcome.is_err()).count();
        let mut waits: Vec<Duration> = outcomes.into_iter().flatten().flatten().collect();
        waits.sort_unstable();
        let steps = waits.len();
        let rate = steps as f64 / seconds;
        let [median, slow] = [50, 99].map(|percentile| waits[steps * percentile / 100]);
        println!("| {pause:?} | {steps} | {errors} | {rate:.0} | {median:.1?} | {slow:.1?} |");
    }
}
