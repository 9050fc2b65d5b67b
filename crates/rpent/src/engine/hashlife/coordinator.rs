//! What the threads of one attempt at a step have in common: who wants work, and whether to stop.
//!
//! A thread that has nothing to do says that it is *idle*, and the next to come by a list of unsolved nodes
//! posts it half. That is only advice: a node belongs to whichever thread claims it, and the sender claims what is
//! still free when it gets there. So mail may be dropped, and nothing need be sent back.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crate::engine::Work;
use crate::error::Error;
use crate::geometry::ones;
use crate::quadtree::Id;
use crate::workers::locked;

/// Each has a bit in one word.
pub const MOST_THREADS: usize = u64::BITS as usize;

/// Why a step was not finished.
pub enum Stop {
    Full,
    OverBudget,
    Control(Error),
}

/// Has its cache lines to itself, so that writing it does not slow the readers of anything else.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

#[derive(Default)]
struct Mailbox {
    /// While its owner is idle, it can take nodes below this level.
    below_level: AtomicU32,
    has_mail: AtomicBool,
    /// A level, and nodes of it.
    mail: Mutex<(u32, Vec<Id>)>,
}

pub struct Coordinator {
    idle: Apart<AtomicU64>,
    mailboxes: Vec<Apart<Mailbox>>,
    work: Apart<AtomicU64>,
    most_work: Work,
    is_over: AtomicBool,
    /// The reason, unless it is that there was no room.
    stop: Mutex<Option<Stop>>,
}

impl Coordinator {
    /// For an attempt that gives up after this much work in all.
    pub fn new(threads: usize, most_work: Work) -> Self {
        Self {
            idle: Apart::default(),
            mailboxes: std::iter::repeat_with(Apart::default).take(threads).collect(),
            work: Apart::default(),
            most_work,
            is_over: AtomicBool::new(false),
            stop: Mutex::new(None),
        }
    }

    pub fn threads(&self) -> usize {
        self.mailboxes.len()
    }

    /// Adds a thread's work, and gives what is left of the budget.
    pub fn report(&self, work: Work) -> Work {
        self.most_work.saturating_sub(self.work.0.fetch_add(work, Relaxed) + work)
    }

    pub fn work(&self) -> Work {
        self.work.0.load(Relaxed)
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    /// Ends the attempt for a reason. That of the control stands, since it may not be given twice.
    pub fn stop(&self, reason: Stop) {
        let mut stop = locked(&self.stop);
        if !matches!(*stop, Some(Stop::Control(_))) {
            *stop = Some(reason);
        }
        self.end();
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// Why the attempt failed.
    pub fn reason(&self) -> Stop {
        locked(&self.stop).take().unwrap_or(Stop::Full)
    }

    /// Asks for nodes below a level.
    pub fn ask_for_work(&self, thread: usize, level: u32) {
        self.mailboxes[thread].0.below_level.store(level, Relaxed);
        self.idle.0.fetch_or(1 << thread, Release);
    }

    /// Takes back a thread's request, and says whether it still stood.
    pub fn withdraw(&self, thread: usize) -> bool {
        self.idle.0.fetch_and(!(1 << thread), Relaxed) >> thread & 1 == 1
    }

    /// A thread that can take nodes of this level, and now expects some.
    #[inline]
    pub fn engage(&self, level: u32) -> Option<usize> {
        let idle = ones(self.idle.0.load(Acquire)).map(|thread| thread as usize);
        idle.filter(|&thread| level < self.mailboxes[thread].0.below_level.load(Relaxed))
            .find(|&thread| self.withdraw(thread))
    }

    pub fn post(&self, thread: usize, level: u32, nodes: &[Id]) {
        let mailbox = &self.mailboxes[thread].0;
        let mut mail = locked(&mailbox.mail);
        mail.0 = level;
        nodes.clone_into(&mut mail.1);
        mailbox.has_mail.store(true, Relaxed);
    }

    /// Appends the nodes that were posted to a thread, if any were, and gives their level.
    #[inline]
    pub fn collect(&self, thread: usize, list: &mut Vec<Id>) -> Option<u32> {
        let mailbox = &self.mailboxes[thread].0;
        mailbox.has_mail.load(Relaxed).then(|| {
            let mut mail = locked(&mailbox.mail);
            mailbox.has_mail.store(false, Relaxed);
            list.append(&mut mail.1);
            mail.0
        })
    }
}
