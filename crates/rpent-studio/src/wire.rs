//! The page's requests, and their replies. They are the same over a socket and in a worker.
//!
//! Each request gets one reply, in order. Its head has either a `value` or a `fault`.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::command::Command;
use crate::export::Export;
use crate::fault::{Fault, Result};
use crate::gallery;
use crate::host::{self, Host};
use crate::lesson::Lesson;
use crate::message;
use crate::studio::Studio;

/// What a variant's comment names is in the body of the request, or after the arrow in that of the reply.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// The state that the browser has kept, if any.
    Start,
    Obey {
        command: Command,
    },
    /// → The packed frame, if there is a new one.
    Look,
    About,
    /// A file.
    Open {
        name: Option<String>,
        keeps_states: bool,
    },
    /// A file.
    Paste,
    Copy,
    Cut,
    Identify,
    Objects,
    /// → A file.
    Export(Export),
    /// → A saved state.
    SaveState,
    /// A saved state.
    Restore,
    Gallery,
    /// → The packed frame.
    Thumbnail {
        name: String,
    },
    Lesson(Lesson),
    /// The answer.
    Check(Lesson),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Reply<T> {
    Value(T),
    Fault(Fault),
}

fn reply(value: impl Serialize) -> Vec<u8> {
    reply_with(value, &[])
}

fn reply_with(value: impl Serialize, body: &[u8]) -> Vec<u8> {
    message::join(&Reply::Value(value), body)
}

impl Studio {
    /// The reply to a page's request, which may be any bytes at all.
    pub fn answer(&mut self, request: &[u8], host: &dyn Host) -> Vec<u8> {
        self.try_to_answer(request, host).unwrap_or_else(|fault| message::join(&Reply::<()>::Fault(fault), &[]))
    }

    fn try_to_answer(&mut self, request: &[u8], host: &dyn Host) -> Result<Vec<u8>> {
        let (request, body) = message::split(request, "the request")?;
        Ok(match request {
            Request::Start => self.start(Some(body).filter(|saved| !saved.is_empty()), host).map(reply)?,
            Request::Obey { command } => self.obey(command, host).map(reply)?,
            Request::Look => {
                let frame = self.frame()?;
                let packed = frame.as_ref().map(|frame| frame.packed()).unwrap_or_default();
                reply_with(json!({ "status": self.status(), "frame": frame }), &packed)
            }
            Request::About => reply(self.about()),
            Request::Open { name, keeps_states } => {
                self.open_file(body, name.as_deref(), keeps_states, host).map(reply)?
            }
            Request::Paste => self.paste(body, host).map(reply)?,
            Request::Copy => reply(self.copy(host)?),
            Request::Cut => reply(self.cut(host)?),
            Request::Identify => {
                let text = self.identify(host)?;
                reply(json!({ "text": text, "edition": self.edition(), "generation": self.generation().to_string() }))
            }
            Request::Objects => reply(self.list_objects(host)?),
            Request::Export(export) => reply_with((), &self.export(&export, host)?),
            Request::SaveState => reply_with(self.label(), &self.save_state(host)?),
            Request::Restore => self.restore(body, host).map(reply)?,
            Request::Gallery => reply(gallery::exhibits()),
            Request::Thumbnail { name } => {
                let (frame, colours) = Self::thumbnail(&name)?;
                reply_with(json!({ "frame": frame, "colours": colours }), &frame.packed())
            }
            Request::Lesson(lesson) => reply(lesson.rows(self.options())?),
            Request::Check(lesson) => reply(lesson.check(body, self.options(), &mut host::control(host))?),
        })
    }
}
