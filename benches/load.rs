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

fn take_part(address: &str, number: u64, pause: Duration, together: &Barrier) -> Result<Vec<Duration>, ureq::Error> {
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

fn main() {
    println!("| mean pause | steps | errors | steps a second | median | 99th percentile |\n|--:|--:|--:|--:|--:|--:|");
    for pause in [1000, 250, 0].map(Duration::from_millis) {
        // The system's temporary folder may be in memory, where a flush to disk costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        std::fs::write(folder.path().join("critlab.toml"), "trial.tasks = 100").unwrap();
        let mut serve = Command::new(env!("CARGO_BIN_EXE_critlab"));
        serve.arg("serve").current_dir(&folder);
        let (server, together, start) = (&Server::start(serve), &Barrier::new(PARTICIPANTS as usize), Instant::now());
        let outcomes: Vec<_> = std::thread::scope(|scope| {
            let spawn = |number| scope.spawn(move || take_part(&server.address, number, pause, together));
            (0..PARTICIPANTS).map(spawn).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        let errors = outcomes.iter().filter(|outcome| outcome.is_err()).count();
        let mut waits: Vec<Duration> = outcomes.into_iter().flatten().flatten().collect();
        waits.sort_unstable();
        let (steps, rate) = (waits.len(), waits.len() as f64 / start.elapsed().as_secs_f64());
        println!(
            "| {pause:?} | {steps} | {errors} | {rate:.0} | {:.1?} | {:.1?} |",
            waits[steps / 2],
            waits[steps * 99 / 100]
        );
    }
}
