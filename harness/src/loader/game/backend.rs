//! A plugin game, behind the interface that all games share.

use std::sync::Arc;

use serde_json::Value;
use serde_json::value::RawValue;
use xadmin_game::Options;

use super::pool::Pool;
use super::protocol::{HostedMatch, refusal};
use crate::error::{Checked, Result};
use crate::game::{Backend, HarnessJob, Match};

impl Backend for Arc<Pool> {
    fn start(&self, options: &Options, seats: usize, seed: u64) -> Result<Box<dyn Match>> {
        let started = HostedMatch::start(self.take(), options, seats, seed)?;
        Ok(Box::new(started))
    }

    fn run_harness(&self, job: HarnessJob) -> Result<Checked<()>> {
        let mut process = self.take();
        // A call is one line, and JSON has a line break only where a space would do.
        let on_one_line = |raw: Box<RawValue>| {
            RawValue::from_string(raw.get().replace(['\n', '\r'], " ")).unwrap_or(raw)
        };
        let input: Vec<_> = job.input.map(on_one_line).collect();
        let doing = || format!("in the harness {}", job.name);
        let asked = process.ask_within("harness", (job.name, input), job.limit);
        let reply = asked.map_err(|error| error.during(doing))?;
        if let Some(why) = refusal(&reply) {
            return Ok(Checked::Unfit(why));
        }
        // Python's host gives the `texts` of answers that hold an integer of over 64 bits.
        match (reply["values"].as_array(), reply["texts"].as_array()) {
            (Some(values), _) => values.iter().map(Value::to_string).for_each(job.answer),
            (_, Some(texts)) => texts
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .for_each(job.answer),
            _ => return Err(process.misspoke("harness", &reply).during(doing)),
        }
        Ok(Checked::Sound(()))
    }
}
