//! A local preview: it answers from memory, and reloads the browser on a change.

mod http;
mod overlay;
mod preview;
pub mod route;
mod watch;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use preview::Preview;
use watch::Watcher;

use crate::catalog::Audience;
use crate::project::Project;

const DEFAULT_PORT: u16 = 4000;
const PORTS_TRIED: u16 = 100;
/// More than there are cores, so that a slow reader or a heavy page holds up no other request.
const WORKERS: usize = 8;

/// Requests take the current preview and keep it until they are answered, so none sees half of one.
type Current = Arc<RwLock<Arc<Preview>>>;

pub struct Server {
    listener: TcpListener,
    root: PathBuf,
    audience: Audience,
}

impl Server {
    /// Listens on the loopback address only. Without a `port`, it takes the first free one from
    /// 4000.
    pub fn bind(root: PathBuf, audience: Audience, port: Option<u16>) -> io::Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port)?,
            None => (DEFAULT_PORT..DEFAULT_PORT + PORTS_TRIED)
                .find_map(|port| bind(port).ok())
                .ok_or(io::ErrorKind::AddrInUse)?,
        };
        // Connections inherit this. Without it, each keep-alive reply waits 40 ms for an ACK.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        Ok(Self {
            listener,
            root,
            audience,
        })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends. `on_build` is told of each build once it is being served.
    pub fn run(self, mut on_build: impl FnMut(&Project)) -> io::Result<()> {
        let mut watcher = Watcher::new(&self.root)?;
        let mut project = watcher.project().clone();
        let mut preview = Arc::new(Preview::new(&mut project, &self.audience, None));
        let current = Current::new(RwLock::new(preview.clone()));

        let server = Arc::new(
            tiny_http::Server::from_listener(self.listener, None).map_err(io::Error::other)?,
        );
        for _ in 0..WORKERS {
            let (server, current) = (server.clone(), current.clone());
            std::thread::spawn(move || {
                for request in server.incoming_requests() {
                    let preview = current
                        .read()
                        .unwrap_or_else(PoisonError::into_inner)
                        .clone();
                    http::answer(request, &preview);
                }
            });
        }
        loop {
            on_build(&project);
            watcher.wait_for_another_project()?;
            project = watcher.project().clone();
            let next = Arc::new(Preview::new(&mut project, &self.audience, Some(&preview)));
            *current.write().unwrap_or_else(PoisonError::into_inner) = next.clone();
            preview = next;
        }
    }
}
