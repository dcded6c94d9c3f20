//! Starting and stopping.

use std::net::SocketAddr;
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;

use crate::design::MOST_LETTERS;
use crate::pages::Pages;
use crate::routes::{App, router};
use crate::store::Store;
use crate::{Archive, Design, Error, QuestionKind, Result, Trial, connections, picture_faults, warn};

/// A whole class can connect in the same instant.
const BACKLOG: u32 = 2048;
/// Each participant who waits for an outside recommender holds one.
const MOST_THREADS: usize = 4096;

pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    address: SocketAddr,
    app: App,
    writer: JoinHandle<()>,
}

fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Lets a restart take the port at once. On Windows it would let two servers share it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// 16 KiB, and room for each answer in free text, of which a form spends up to 12 bytes on a letter.
fn most_body_bytes(design: &Design) -> usize {
    let texts = design.questions.iter().filter(|question| question.kind() == QuestionKind::Text).count();
    (16 << 10) + texts * MOST_LETTERS * 12
}

fn warn_of_pictures(trial: &Trial) {
    const MOST_LISTED: usize = 5;
    let faults = picture_faults(&trial.catalogue, trial.pictures.as_deref());
    for fault in faults.iter().take(MOST_LISTED) {
        warn(format!("{fault}, and will not be shown"));
    }
    if faults.len() > MOST_LISTED {
        warn(format!("nor will {} more pictures; `critlab check` lists them all", faults.len() - MOST_LISTED));
    }
}

impl Server {
    /// Creates the database if there is none, brings an older one up to date, and refuses one of another trial.
    pub fn bind(trial: Trial, archive: &Archive, database: &Path, address: SocketAddr) -> Result<Self> {
        if trial.strategies.is_empty() {
            return Err(Error::Refused("a trial needs a strategy".into()));
        }
        trial.design.check(trial.strategies.len())?;
        let pairs = trial.design.pairs(&trial.catalogue, trial.seed)?;
        let pages = Pages::new(&trial)?;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().max_blocking_threads(MOST_THREADS).enable_all().build()?;
        let listener = runtime.block_on(async { listen(address) }).map_err(|error| {
            Error::Refused(format!("cannot listen on {address}: {error}\n  Choose another port with --port."))
        })?;
        let (store, writer) = Store::open(database, &trial, archive)?;
        warn_of_pictures(&trial);
        let app = App::new(trial, pairs, store, pages);
        Ok(Self { runtime, address: listener.local_addr()?, listener, app, writer })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `should_stop`, and then leaves the database as one whole file.
    pub fn run(self, should_stop: impl Fn() -> bool) -> Result<()> {
        let most_body_bytes = most_body_bytes(&self.app.trial.design);
        self.runtime.spawn(connections::accept_all(self.listener, router(self.app), most_body_bytes));
        while !should_stop() {
            std::thread::sleep(Duration::from_millis(20));
        }
        drop(self.runtime);
        self.writer.join().map_err(|_| Error::NotSaved("the database's writer failed".into()))
    }
}
