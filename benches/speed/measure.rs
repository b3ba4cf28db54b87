//! Measures whole processes from outside.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use wait4::Wait4;

use crate::Result;

/// Long enough for the preview to be idle again.
const SETTLE: Duration = Duration::from_secs(2);
const GIVE_UP: Duration = Duration::from_secs(60);

pub struct Usage {
    pub time: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    pub fn of(command: &mut Command) -> Result<Self> {
        Self::ending(command, |status| status.success())
    }

    pub fn ending(command: &mut Command, is_expected: impl Fn(ExitStatus) -> bool) -> Result<Self> {
        flush()?;
        let started = Instant::now();
        let used = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?
            .wait4()?;
        if !is_expected(used.status) {
            return Err(format!("{command:?} failed: {}", used.status).into());
        }
        Ok(Self {
            time: started.elapsed(),
            peak_bytes: used.rusage.maxrss,
        })
    }
}

pub struct Preview {
    process: Child,
    address: String,
    token: String,
}

impl Preview {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let mut url = String::new();
        BufReader::new(process.stdout.take().ok_or("no standard output")?).read_line(&mut url)?;
        let (url, token) = url.trim().split_once("#token=").unwrap_or((&url, ""));
        let address = url
            .trim()
            .trim_start_matches("http://")
            .trim_end_matches('/')
            .to_owned();
        Ok(Self {
            process,
            address,
            token: token.to_owned(),
        })
    }

    /// From `save` until `page` holds `marker`.
    pub fn time_until_served(
        &self,
        page: &str,
        marker: &str,
        save: impl Fn() -> io::Result<()>,
    ) -> Result<Duration> {
        self.get(page)?;
        sleep(SETTLE);
        let started = Instant::now();
        save()?;
        while !self.get(page)?.contains(marker) {
            if started.elapsed() > GIVE_UP {
                return Err("the preview did not show the edit".into());
            }
            sleep(Duration::from_millis(5));
        }
        Ok(started.elapsed())
    }

    /// The editor's answer to `request`.
    pub fn edit(&self, request: &Value) -> Result<Value> {
        let (Self { address, token, .. }, body) = (self, request.to_string());
        let mut stream = TcpStream::connect(address)?;
        let headers = format!(
            "Host: {address}\r\nOrigin: http://{address}\r\nX-Katalog-Token: {token}\r\nConnection: close"
        );
        let request = format!(
            "POST /__katalog/edit HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes())?;
        let reply = io::read_to_string(stream)?;
        Ok(serde_json::from_str(
            reply.split_once("\r\n\r\n").ok_or("no reply")?.1,
        )?)
    }

    fn get(&self, page: &str) -> io::Result<String> {
        let mut stream = TcpStream::connect(&self.address)?;
        write!(
            stream,
            "GET {page} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        )?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply)?;
        Ok(reply)
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Without this, a run would pay for writing the last one's files to disk.
pub fn flush() -> io::Result<()> {
    if cfg!(unix) {
        Command::new("sync").status()?;
    }
    Ok(())
}
