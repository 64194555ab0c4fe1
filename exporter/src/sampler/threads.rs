//! Runs each sampler on a thread of its own, so that none can hold up another.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::snapshot::Snapshot;
use super::{Every, Shared, host, server, tablespaces};
use crate::mysql::client;

const HOST_INTERVAL: Duration = Duration::from_secs(5);
/// A hung mount can stop the host's sampler; its last snapshot is shown no longer than this.
const HOST_FRESH_FOR: Duration = Duration::from_secs(20);
const LOGOUT_WAIT: Duration = Duration::from_secs(2);

/// What the threads publish.
#[derive(Debug, Clone)]
pub struct Published {
    /// The server's snapshot.
    pub server: Shared<Snapshot>,
    host: Shared<Option<(host::Snapshot, Instant)>>,
}

impl Published {
    /// Calls `read` with the server's snapshot and, if it is fresh, the host's.
    pub fn read<T>(
        &self,
        read: impl FnOnce(&Snapshot, Option<&host::Snapshot>, Instant) -> T,
    ) -> T {
        let (mut server, host) = (self.server.lock(), self.host.lock());
        let now = Instant::now();
        server.expire(now);
        let fresh = host.as_ref().filter(|(_, at)| now - *at <= HOST_FRESH_FOR);
        read(&server, fresh.map(|(host, _)| host), now)
    }
}

/// Ends the server's sampler in good order.
#[derive(Debug)]
pub struct Stopper {
    ask: Sender<()>,
    done: Receiver<()>,
}

impl Stopper {
    /// Logs out, so that the server counts no aborted client, unless a statement is stuck.
    pub fn stop(self) {
        drop(self.ask);
        let _ = self.done.recv_timeout(LOGOUT_WAIT);
    }
}

/// Starts sampling.
pub fn start(
    args: &client::Args,
    mut host_sampler: host::Sampler,
    count_tablespaces: bool,
) -> io::Result<(Published, Stopper)> {
    let published = Published {
        server: Shared::new(Snapshot::new(Instant::now())),
        host: Shared::new(None),
    };
    let (found, descriptions) = mpsc::channel();
    let ((ask, asked), (finish, done)) = (mpsc::channel(), mpsc::channel());

    let mut sampler = server::Sampler::new(args.clone(), published.server.clone());
    spawn("mysql", move || {
        let (mut next, mut told) = (Instant::now(), None);
        while asked.recv_timeout(next - Instant::now()) == Err(RecvTimeoutError::Timeout) {
            next = sampler.step();
            if sampler.mysqld() != told.as_ref() {
                told = sampler.mysqld().cloned();
                let _ = found.send(told.clone());
            }
        }
        drop(sampler);
        let _ = finish.send(());
    })?;

    let (latest, mut mysqld) = (published.host.clone(), None);
    // The server's description brings the first sample forward.
    let mut schedule = Every::new(HOST_INTERVAL, Instant::now() + HOST_INTERVAL);
    spawn("host", move || {
        loop {
            match descriptions.recv_timeout(schedule.next - Instant::now()) {
                Ok(description) => mysqld = description,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let now = Instant::now();
            schedule.is_due(now);
            let snapshot = host_sampler.sample(mysqld.as_ref(), now);
            *latest.lock() = Some((snapshot, now));
        }
    })?;

    if count_tablespaces {
        let (args, server) = (args.clone(), published.server.clone());
        spawn("tablespaces", move || tablespaces::run(&args, &server))?;
    } else {
        tablespaces::note_disabled(&published.server);
    }
    Ok((published, Stopper { ask, done }))
}

fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new()
        .name(name.to_owned())
        .spawn(run)
        .map(drop)
}
