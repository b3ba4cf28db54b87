//! Runs one command, and leaves nothing of it running after a timeout or Ctrl-C.

use std::io::{self, Seek};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts;
use signal_hook::flag;

use super::Error;
use super::run::Outcome;

const LONGEST_PAUSE: Duration = Duration::from_millis(20);
#[cfg(unix)]
const SIGNALS: [i32; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

/// While it lives, a signal to stop is only noted, so that there is time to clean up.
pub(super) struct Interruption {
    has_come: Arc<AtomicBool>,
    is_over: Arc<AtomicBool>,
}

impl Interruption {
    pub fn watch() -> io::Result<Self> {
        let watch = Self {
            has_come: Arc::default(),
            is_over: Arc::default(),
        };
        for signal in SIGNALS {
            flag::register_conditional_default(signal, watch.is_over.clone())?;
            flag::register(signal, watch.has_come.clone())?;
        }
        Ok(watch)
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.has_come.load(Ordering::Relaxed) {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
    }
}

/// Standard output is for the report, so all that the command prints goes to standard error.
/// If it `has_company`, that waits until it has ended, and so stays in one piece.
pub(super) fn outcome(
    mut command: Command,
    limit: Duration,
    has_company: bool,
    interruption: &Interruption,
) -> Result<Outcome, Error> {
    let mut log = has_company.then(tempfile::tempfile).transpose()?;
    match &log {
        Some(log) => command.stdout(log.try_clone()?).stderr(log.try_clone()?),
        None => command.stdout(io::stderr()),
    };
    let (mut child, started) = (command.stdin(Stdio::null()).spawn()?, Instant::now());
    let outcome = loop {
        match child.try_wait()? {
            Some(status) if status.success() => break Outcome::Passed,
            Some(_) => break Outcome::Failed,
            None if started.elapsed() > limit || interruption.check().is_err() => {
                kill(&mut child)?;
                break Outcome::TimedOut;
            }
            None => std::thread::sleep(LONGEST_PAUSE.min(started.elapsed() / 10)),
        }
    };
    if let Some(log) = &mut log {
        log.rewind()?;
        io::copy(log, &mut io::stderr().lock())?;
    }
    interruption.check().map(|()| outcome)
}

/// What the shell has started would otherwise run on, and spend money.
fn kill(child: &mut Child) -> io::Result<()> {
    let config = kill_tree::Config {
        signal: "SIGKILL".to_owned(),
        ..Default::default()
    };
    kill_tree::blocking::kill_tree_with_config(child.id(), &config)
        .map_or_else(|_| child.kill(), |_| Ok(()))?;
    // A process whose parent has ended is no longer in the tree, but it is still in the group.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    child.wait().map(drop)
}

#[cfg(not(windows))]
pub(super) fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("sh");
    command.arg("-c").arg(line).process_group(0);
    command
}

#[cfg(windows)]
pub(super) fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // `cmd` does not read the quoting that other programs take.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    // Git for Windows has `sh` but keeps it off the PATH, and teams share evals across systems.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let own = std::env::split_paths(&path).find(|it| it.join("git.exe").is_file());
    let above = own.iter().flat_map(|it| it.ancestors());
    let with_sh = above
        .map(|it| it.join("bin"))
        .find(|it| it.join("sh.exe").is_file());
    command.envs(
        std::env::join_paths(std::env::split_paths(&path).chain(with_sh)).map(|it| ("PATH", it)),
    );
    command
}
