//! `rpent objects`

use std::io::Write;

use clap::Args;
use rpent::Component;
use serde_json::{Value, json};

use crate::args::Input;
use crate::failure::{Outcome, warn_all};
use crate::output::{Output, bounds_as_json, write_json_list};
use crate::session::Session;

#[derive(Args)]
pub struct Objects {
    /// Print one JSON object, with numbers as decimal strings
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,
}

impl Objects {
    pub fn execute(self) -> Outcome {
        let session = Session::start(&self.input.limits);
        let pattern = session.advanced(&self.input)?.to_pattern()?;
        let objects = pattern.objects_with(session.options, &mut session.quiet_control())?;
        warn_all(&objects.warnings);
        Output::Stdout.write(&session, |out| {
            if self.json {
                write_json_list(out, "objects", objects.list.iter().map(as_json), &objects.list.len().into())
            } else {
                write_table(out, &objects.list)
            }
        })
    }
}

fn as_json(object: &Component) -> Value {
    let mut fields = bounds_as_json(&object.bounds);
    let (dx, dy) = object.displacement;
    fields["population"] = object.cells.len().to_string().into();
    fields["apgcode"] = json!(object.apgcode);
    fields["name"] = json!(object.name);
    fields["period"] = json!(object.period.map(|period| period.to_string()));
    fields["displacement"] = json!(object.period.map(|_| [dx.to_string(), dy.to_string()]));
    fields
}

fn write_table(out: &mut dyn Write, objects: &[Component]) -> rpent::Result<()> {
    let named = objects.iter().filter(|object| object.apgcode.is_some()).count();
    write!(out, "{named} object{}", if named == 1 { "" } else { "s" })?;
    match objects.len() - named {
        0 => writeln!(out),
        1 => writeln!(out, ", and 1 cluster that was not seen to repeat"),
        others => writeln!(out, ", and {others} clusters that were not seen to repeat"),
    }?;
    if !objects.is_empty() {
        writeln!(out, "\n{:>8} {:>8} {:>6}  object", "x", "y", "cells")?;
    }
    for Component { bounds, cells, apgcode, name, displacement, period, .. } in objects {
        write!(out, "{:>8} {:>8} {:>6}  ", bounds.x(), bounds.y(), cells.len())?;
        match (name, apgcode) {
            (Some(name), Some(apgcode)) => write!(out, "{name} ({apgcode})"),
            (_, Some(apgcode)) => write!(out, "{apgcode}"),
            (_, None) => write!(out, "a cluster of {} x {}", bounds.width(), bounds.height()),
        }?;
        match period.filter(|_| *displacement != (0, 0)) {
            Some(period) => writeln!(out, ", moving by {displacement:?} in {period}"),
            None => writeln!(out),
        }?;
    }
    Ok(())
}
