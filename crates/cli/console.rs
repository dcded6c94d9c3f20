//! Standard output, messages, progress and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Once, mpsc};
use std::time::Duration;

use critlab_study::{Answer, Error, Progress, Result, Summary, Watch, finish_writing, printable};
use indicatif::{ProgressBar, ProgressStyle};

pub const INTERRUPTED: u8 = 130;
/// A job shorter than this shows no progress.
const QUIET_FOR: Duration = Duration::from_millis(400);

static WATCH: LazyLock<Watch> = LazyLock::new(Watch::default);
/// Set while a job must be left to stop by itself.
static STOPS_ITSELF: AtomicBool = AtomicBool::new(false);

/// A reader that has gone, as with `| head`, is no error.
pub fn print(text: &str) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Output(format!("the results cannot be written: {error}")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub fn say(message: &str) {
    for line in message.split('\n') {
        // There is nowhere to report that standard error is closed.
        writeln!(io::stderr(), "{}", printable(line)).ok();
    }
}

pub fn print_summary(summary: &Summary) -> Result<ExitCode> {
    let width = terminal_size::terminal_size_of(io::stdout())
        .map_or(Summary::WIDTH, |(width, _)| usize::from(width.0).clamp(60, 130));
    print(&summary.render(width, io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()))
}

pub fn print_answer(answer: &Answer, as_json: bool) -> Result<ExitCode> {
    let printed = if as_json { print(&answer.json) } else { print_summary(&answer.summary) }?;
    Ok(if answer.is_faulty { ExitCode::FAILURE } else { printed })
}

/// From here on, Ctrl-C cancels the job and waits for it.
pub fn leave_to_stop_itself() {
    STOPS_ITSELF.store(true, Relaxed);
}

fn show_progress(finished: &mpsc::Receiver<()>) {
    let is_running = |wait| finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if !is_running(QUIET_FOR) {
        return;
    }
    let bar = ProgressBar::no_length();
    while is_running(Duration::from_millis(80)) && !STOPS_ITSELF.load(Relaxed) {
        let Progress { stage, done, total } = WATCH.progress();
        let template = if total > 0 {
            "{msg} {bar:30} {percent}%"
        } else if done > 0 {
            "{spinner} {msg} {human_pos}"
        } else {
            "{spinner} {msg}"
        };
        bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner()));
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(stage);
        bar.tick();
    }
    bar.finish_and_clear();
}

fn interrupt() {
    WATCH.cancel();
    if !STOPS_ITSELF.load(Relaxed) {
        let _no_writing = finish_writing();
        say(if io::stderr().is_terminal() { "\nerror: cancelled" } else { "error: cancelled" });
        std::process::exit(INTERRUPTED.into());
    }
}

/// Ctrl-C and `kill` interrupt the job. A hang-up is left as the program found it, so that `nohup` works.
fn listen_for_signals() {
    // Without a handler a signal still ends the program, and the next run clears its temporary files.
    ctrlc::set_handler(interrupt).ok();
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || {
            for _signal in signals.forever() {
                interrupt();
            }
        });
    }
}

/// Runs a job with progress on a terminal. Ctrl-C ends the program as soon as no output is half written.
pub fn watched<T>(job: impl FnOnce(&Watch) -> Result<T>) -> Result<T> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen_for_signals);
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel();
        if io::stderr().is_terminal() {
            scope.spawn(move || show_progress(&finished));
        }
        job(&WATCH)
    })
}
