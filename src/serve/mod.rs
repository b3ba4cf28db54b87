//! A local preview: it answers from memory, and reloads the browser on a change. It may also let
//! the browser edit.

mod edit;
mod http;
mod overlay;
mod preview;
pub mod route;
mod watch;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use edit::Editor;
pub use edit::Token;
use preview::{Current, Preview};
use watch::Watcher;

use crate::catalog::Audience;
use crate::project::Project;
use crate::site::Edition;

const DEFAULT_PORT: u16 = 4000;
const PORTS_TRIED: u16 = 100;
/// More than there are cores, so that a slow reader or a heavy page holds up no other request.
const WORKERS: usize = 8;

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
    /// With a `token`, a page that has it can edit the project.
    pub fn run(self, token: Option<Token>, mut on_build: impl FnMut(&Project)) -> io::Result<()> {
        let (mut watcher, bell) = Watcher::new(&self.root)?;
        let edition = Edition {
            is_editable: token.is_some(),
            ..Edition::of(&self.audience)
        };
        let current = Arc::new(Current::new(Preview::new(
            watcher.project().clone(),
            edition,
            None,
        )));
        let editor = token
            .map(|token| Editor::new(&self.root, &self.audience, token, current.clone(), bell));
        let editor = Arc::new(editor.transpose()?);
        let server = Arc::new(
            tiny_http::Server::from_listener(self.listener, None).map_err(io::Error::other)?,
        );
        for _ in 0..WORKERS {
            let (server, current, editor) = (server.clone(), current.clone(), editor.clone());
            std::thread::spawn(move || {
                for request in server.incoming_requests() {
                    http::answer(request, &current.get(), editor.as_ref().as_ref());
                }
            });
        }
        loop {
            on_build(&current.get().project);
            watcher.wait_for_another_project()?;
            current.set(Preview::new(
                watcher.project().clone(),
                edition,
                Some(&current.get()),
            ));
        }
    }
}
