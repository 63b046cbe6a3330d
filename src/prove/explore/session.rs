//! A generated session: actions of the model in `assets/sessions.yaml`, and the journey that they make.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use fastrand::Rng;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::needs::{Need, Needs};
use crate::input::source::Source;
use crate::input::yaml::Document;

/// Opens the line that names an action in the journey.
const HEADING: &str = "  # ";
const NEEDS: [Need; 3] = [Need::ScriptedModel, Need::KeptDirectory, Need::WarmSessions];
const RANDOM_ACTIONS: usize = 8;
/// Most findings take no more actions than this.
const FEW: usize = 3;

pub static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let text = include_str!("../../../assets/sessions.yaml");
    let source = Source::new("sessions.yaml", text);
    let model = Document::parse(&source).and_then(|it| it.typed(&it.value));
    model.expect("the built-in model is valid")
});

type State = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    state: State,
    choices: BTreeMap<String, Vec<String>>,
    head: String,
    #[serde(rename = "parts")]
    _anchors: IgnoredAny,
    opening: Vec<Action>,
    web: Action,
    closing: Action,
    pub actions: Vec<Action>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub name: String,
    pub kind: String,
    when: State,
    needs: Needs,
    pub defect: Option<String>,
    pub no_snapshot: bool,
    parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Part {
    when: State,
    defect: Option<String>,
    steps: String,
    then: State,
}

/// What a target lets a session do.
pub struct Limits {
    pub has: Needs,
    /// The journeys whose defects are known, and so are kept clear of.
    pub defects: BTreeSet<String>,
}

impl Limits {
    pub fn allow_sessions(&self) -> bool {
        NEEDS.iter().all(|need| self.has.contains(need))
    }
}

#[derive(Clone)]
pub struct Session<'a> {
    limits: &'a Limits,
    /// Each with the number that tells its markers from the others', and that picks its values.
    pub actions: Vec<(&'static Action, usize)>,
    state: State,
    steps: String,
}

impl<'a> Session<'a> {
    pub fn empty(limits: &'a Limits) -> Self {
        Self {
            limits,
            actions: Vec::new(),
            state: MODEL.state.clone(),
            steps: String::new(),
        }
    }

    pub fn open(limits: &'a Limits, is_by_web: bool) -> Self {
        let mut session = Self::empty(limits);
        for action in MODEL.opening.iter().chain(is_by_web.then_some(&MODEL.web)) {
            if session.allows(action) {
                session.take(action, 0);
            }
        }
        session
    }

    pub fn close(mut self) -> Self {
        self.take(&MODEL.closing, 0);
        self
    }

    /// Sessions with successive `turn`s try each action of the model in turn, as early as they can.
    /// So none waits for luck, or hides behind another's failure.
    pub fn random(limits: &'a Limits, turn: usize, random: &mut Rng) -> Self {
        let mut session = Self::open(limits, random.bool());
        let mut due = Some(&MODEL.actions[turn % MODEL.actions.len()]);
        for number in (random.usize(1..50)..).take(RANDOM_ACTIONS) {
            let action = due.take_if(|it| session.allows(it));
            let action = action.unwrap_or_else(|| session.any_action(random));
            session.take(action, number);
        }
        session.close()
    }

    /// A kind comes first, so that one which is seldom possible gets its turn.
    fn any_action(&self, random: &mut Rng) -> &'static Action {
        let mut next: Vec<_> = MODEL.actions.iter().filter(|it| self.allows(it)).collect();
        let kinds: BTreeSet<_> = next.iter().map(|it| &it.kind).collect();
        let kind = random.choice(kinds);
        next.retain(|it| Some(&it.kind) == kind);
        random.choice(next).expect("a message can always follow")
    }

    pub fn allows(&self, action: &Action) -> bool {
        action.needs.is_subset(&self.limits.has) && self.holds(&action.when, &action.defect)
    }

    fn holds(&self, when: &State, defect: &Option<String>) -> bool {
        let is_known = defect.iter().any(|it| self.limits.defects.contains(it));
        let mut conditions = when.iter();
        !is_known && conditions.all(|(name, value)| self.state.get(name) == Some(value))
    }

    pub fn take(&mut self, action: &'static Action, number: usize) {
        self.actions.push((action, number));
        self.steps += &format!("{HEADING}{}\n", action.name);
        for part in &action.parts {
            if !self.holds(&part.when, &part.defect) {
                continue;
            }
            for line in self.fill(&part.steps, number).lines() {
                self.steps += &format!("  {line}\n");
            }
            for (name, value) in &part.then {
                self.state.insert(name.clone(), self.fill(value, number));
            }
        }
    }

    fn fill(&self, text: &str, number: usize) -> String {
        let mut text = text.replace("<n>", &number.to_string());
        for (name, value) in &self.state {
            text = text.replace(&format!("<{name}>"), value);
        }
        for (name, values) in &MODEL.choices {
            text = text.replace(&format!("<{name}>"), &values[number % values.len()]);
        }
        text
    }

    pub fn in_words(&self) -> String {
        let names: Vec<_> = self.actions.iter().map(|(it, _)| &*it.name).collect();
        names.join(", ")
    }

    /// The journey's text. `keys` are further lines for its head.
    pub fn text(&self, keys: &str) -> String {
        let mut needs = Needs::from(NEEDS);
        needs.extend(self.actions.iter().flat_map(|(action, _)| &action.needs));
        let needs: Vec<_> = needs.iter().map(Need::to_string).collect();
        let (needs, head) = (needs.join(", "), self.fill(&MODEL.head, 0));
        format!("{keys}needs: [{needs}]\n{head}steps:\n{}", self.steps)
    }

    /// Sessions with less in them, the boldest cuts first. `before` are the journey's lines up to
    /// the check that failed.
    pub fn smaller<'t>(&self, before: impl Iterator<Item = &'t str>) -> Vec<Self> {
        let reached = before.filter(|it| it.starts_with(HEADING)).count();
        // A witness's check belongs to no action.
        let (all, ends) = match reached {
            0 => (&self.actions[..], 1..=self.actions.len()),
            _ => (&self.actions[..reached], reached..=reached),
        };
        let opening = all.iter().take_while(|(it, _)| it.kind.is_empty()).count();
        let mut cuts = Vec::new();
        for kept in [0, opening] {
            for length in 1..=FEW {
                for end in ends.clone().filter(|end| *end >= opening + length) {
                    cuts.push([&all[..kept], &all[end - length..end]].concat());
                }
            }
        }
        // The failing action may only be the first to notice, which the closing does in fewer steps.
        let closing = [(&MODEL.closing, 0)];
        let suspects = &all[opening..all.len().max(opening + 1) - 1];
        for kept in [0, opening] {
            for suspect in suspects.chunks(1) {
                cuts.push([&all[..kept], suspect, &closing].concat());
            }
        }
        cuts.push(all.to_vec());
        for at in 0..all.len() {
            cuts.push([&all[..at], &all[at + 1..]].concat());
        }
        let sessions = cuts.iter().filter_map(|cut| self.of(cut));
        sessions.filter(|it| it.size() < self.size()).collect()
    }

    /// Each action has a line of its own, so one with no steps counts too.
    fn size(&self) -> usize {
        self.steps.lines().count()
    }

    /// `None` if one of `actions` cannot follow those before it.
    fn of(&self, actions: &[(&'static Action, usize)]) -> Option<Self> {
        let mut session = Self::empty(self.limits);
        for (action, number) in actions {
            session.allows(action).then_some(())?;
            session.take(action, *number);
        }
        Some(session)
    }
}
