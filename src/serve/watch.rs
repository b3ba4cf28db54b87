//! Waits for the project to change, and compiles it again.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::project::{Options, Project, Session};

/// An editor saves in several steps. They count as one change if no more than this lies between
/// them.
const QUIET: Duration = Duration::from_millis(15);
/// So that a file which is written without pause cannot hold a reload back for ever.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Watcher {
    session: Session,
    watcher: RecommendedWatcher,
    events: Receiver<Option<Sender<()>>>,
    /// Each of these waits until it is dropped, which happens once the last look is being served.
    waiting: Vec<Sender<()>>,
    /// A folder was read before it was watched, so a change in it may have gone unseen.
    must_look_again: bool,
}

/// Lets whoever has changed a file wait until that is being served.
pub(super) struct Bell(Sender<Option<Sender<()>>>);

impl Bell {
    pub fn ring_and_wait(&self) {
        let (waiter, end) = mpsc::channel();
        let _ = self.0.send(Some(waiter));
        let _ = end.recv();
    }
}

impl Watcher {
    pub fn new(root: &Path) -> io::Result<(Self, Bell)> {
        let (sender, events) = mpsc::channel();
        // Our own reading must not count as a change.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let bell = Bell(sender.clone());
        // An error from the watcher means lost events, which call for a look as well.
        let watcher = RecommendedWatcher::new(move |_| _ = sender.send(None), config)
            .map_err(io::Error::other)?;
        let mut watcher = Self {
            session: Session::open(root, Options::default()),
            watcher,
            events,
            waiting: Vec::new(),
            must_look_again: true,
        };
        watcher.watch_new_folders()?;
        Ok((watcher, bell))
    }

    pub fn project(&self) -> &Project {
        self.session.project()
    }

    /// Blocks until the input differs from that of the last build.
    pub fn wait_for_another_project(&mut self) -> io::Result<()> {
        loop {
            self.waiting.clear();
            if !self.must_look_again {
                self.wait_for_a_change()?;
            }
            let is_another = self.session.refresh();
            self.must_look_again = self.watch_new_folders()?;
            if is_another {
                return Ok(());
            }
        }
    }

    fn wait_for_a_change(&mut self) -> io::Result<()> {
        self.waiting
            .extend(self.events.recv().map_err(io::Error::other)?);
        let started = std::time::Instant::now();
        while started.elapsed() < LONGEST_WAIT
            && let Ok(waiter) = self.events.recv_timeout(QUIET)
        {
            self.waiting.extend(waiter);
        }
        Ok(())
    }

    /// Watches the folders that loading has looked into, and says whether any of them is new.
    fn watch_new_folders(&mut self) -> io::Result<bool> {
        let watched = self.watcher.watched_paths().map_err(io::Error::other)?;
        let watched: HashSet<_> = watched.iter().map(|watch| watch.path.as_path()).collect();
        let mut any = false;
        let (root, mut folders) = (self.session.root(), self.project().files.folders_read());
        // Windows renames no folder while one below it is watched, but can watch a whole tree.
        let depth = if cfg!(windows) {
            folders.retain(|it| it == root || !it.starts_with(root));
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        for folder in folders.iter().filter(|it| !watched.contains(it.as_path())) {
            match self.watcher.watch(folder, depth) {
                Ok(()) => any = true,
                // Loading reports a folder that has vanished or cannot be read.
                Err(_) if folder.read_dir().is_err() => {}
                Err(error) => {
                    return Err(io::Error::other(format!(
                        "cannot watch for changes: {error}"
                    )));
                }
            }
        }
        Ok(any)
    }
}
