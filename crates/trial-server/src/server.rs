use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;

use crate::gate::Turnstile;
use crate::pages::Pages;
use crate::routes::{App, router};
use crate::store::Store;
use crate::{Error, Result, Trial};

/// A whole class can connect in the same instant.
const BACKLOG: u32 = 2048;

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

impl Server {
    /// Creates the database if there is none, and refuses one that belongs to another trial.
    pub fn bind(trial: Trial, database: &Path, address: SocketAddr) -> Result<Self> {
        trial.design.check()?;
        let (pairs, pages) = (trial.design.pairs(&trial.catalogue, trial.seed)?.into(), Pages::new(&trial.design)?);
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let busy =
            |error| Error::Refused(format!("cannot listen on {address}: {error}\n  Choose another port with --port."));
        let listener = runtime.block_on(async { listen(address) }).map_err(busy)?;
        let (store, writer) = Store::open(database, &trial)?;
        let app = App { trial: Arc::new(trial), pairs, store, pages, turnstile: Turnstile::new() };
        Ok(Self { runtime, address: listener.local_addr()?, listener, app, writer })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `should_stop`, and then leaves the database as one whole file.
    pub fn run(self, should_stop: impl Fn() -> bool) -> Result<()> {
        let listener = self.listener.tap_io(|stream| _ = stream.set_nodelay(true));
        self.runtime.spawn(axum::serve(listener, router(self.app)).into_future());
        while !should_stop() {
            std::thread::sleep(Duration::from_millis(20));
        }
        drop(self.runtime);
        self.writer.join().map_err(|_| Error::NotSaved("the database's writer failed".into()))
    }
}
