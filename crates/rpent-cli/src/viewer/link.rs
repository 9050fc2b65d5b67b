//! The viewer's end of the studio's thread.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use rpent::{Pattern, Rule};
use rpent_studio::{Command, Frame, Host, Result, Status, Studio};

use crate::studio_thread::StudioThread;

/// What came of one request.
pub enum Report {
    Done,
    Failed(String),
    Shown(Box<Snapshot>),
    Saved {
        message: String,
        edition: u64,
    },
    Identity(String),
    Copied,
    /// The user wants to quit, and the cells are of this edition.
    Leaving {
        edition: u64,
    },
}

pub struct Snapshot {
    pub status: Status,
    pub rule: Rule,
    /// `None` if the last one still stands.
    pub frame: Option<Frame>,
}

pub struct Link {
    thread: StudioThread,
    sender: Sender<Report>,
    reports: Receiver<Report>,
    /// The requests that have yet to be reported on.
    pub pending: usize,
}

impl Link {
    pub fn new(studio: Studio) -> io::Result<Self> {
        let (sender, reports) = mpsc::channel();
        Ok(Self { thread: StudioThread::spawn(studio)?, sender, reports, pending: 0 })
    }

    pub fn is_alive(&self) -> bool {
        self.thread.is_alive()
    }

    pub fn interrupt(&mut self) {
        self.thread.interrupt();
    }

    pub fn next_report(&mut self) -> Option<Report> {
        self.reports.try_recv().ok().inspect(|_| self.pending -= 1)
    }

    pub fn ask(&mut self, job: impl FnOnce(&mut Studio, &dyn Host) -> Result<Report> + Send + 'static) {
        let sender = self.sender.clone();
        self.pending += 1;
        self.thread.send(move |studio, host| {
            let report = job(studio, host).unwrap_or_else(|fault| Report::Failed(fault.to_string()));
            _ = sender.send(report);
        });
    }

    pub fn obey(&mut self, command: Command) {
        self.ask(|studio, host| studio.obey(command, host).map(|()| Report::Done));
    }

    pub fn look(&mut self) {
        self.ask(|studio, _| {
            let frame = studio.frame()?;
            Ok(Report::Shown(Box::new(Snapshot { frame, status: studio.status(), rule: studio.rule().clone() })))
        });
    }

    pub fn save(&mut self, path: PathBuf) {
        self.ask(move |studio, _| {
            let warnings = studio.pattern()?.save(&path)?;
            let message = [vec![format!("saved {}", path.display())], warnings].concat().join("; ");
            Ok(Report::Saved { message, edition: studio.edition() })
        });
    }

    /// Stops all work, and waits for the cells that are worth saving, and the edition.
    pub fn rescue(&mut self) -> Option<(Pattern, u64)> {
        let (sender, answer) = mpsc::channel();
        self.thread.interrupt();
        self.thread.send(move |studio, _| _ = sender.send(studio.pattern_to_rescue().map(|it| (it, studio.edition()))));
        answer.recv().ok()?.ok()
    }
}
