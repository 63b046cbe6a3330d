//! What a journey can do to a deployment, in the words that the deployment's command gets.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;

use super::acts::Place;
use super::choices::Seconds;
use crate::input::{named, word};

/// The order in which an upgrade reaches the parts. The API brings the migration with it.
pub const ROLL: [Part; 5] = [
    Part::Api,
    Part::Worker,
    Part::Queues,
    Part::Services,
    Part::Runner,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Verb {
    Stop,
    Kill,
    Start,
    Pause,
    Resume,
    Upgrade,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Part {
    Api,
    Services,
    Runner,
    /// Stores records and traces.
    Worker,
    /// Resumes a run whose card was answered outside the chat.
    Queues,
    Redis,
    Store,
}

/// One call of the deployment's command, such as `kill runner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operation {
    pub verb: Verb,
    pub part: Part,
}

#[derive(Debug)]
pub struct DeploymentStep {
    pub place: Place,
    pub operations: Vec<Operation>,
    /// How many operations of the journey come before these.
    pub earlier: usize,
    /// The seconds that a `stop` may take.
    pub grace: Option<f64>,
    /// How long the journey waits after the last operation.
    pub settle: Option<Seconds>,
}

impl Verb {
    pub fn on(self, part: Part) -> Operation {
        Operation { verb: self, part }
    }
}

impl Operation {
    /// What brings the part back, if this takes it out of service.
    pub fn remedy(self) -> Option<Self> {
        match self.verb {
            Verb::Stop | Verb::Kill => Some(Verb::Start.on(self.part)),
            Verb::Pause => Some(Verb::Resume.on(self.part)),
            Verb::Start | Verb::Resume | Verb::Upgrade => None,
        }
    }

    pub fn words(self) -> [String; 2] {
        [word(&self.verb), word(&self.part)]
    }
}

impl FromStr for Operation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [verb, part] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("write a verb and a part, such as `kill runner`, or `upgrade`".into());
        };
        Ok(named::<Verb>("verb", verb)?.on(named("part", part)?))
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.words().join(" "))
    }
}
