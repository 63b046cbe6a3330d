//! The ways in which the reference stack can be told to break its contract.

/// One deliberate bug. Each is a line or two at the place where a real one would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Fault {
    /// An empty `tools` list leaves the agent with no built-ins, as in v0.106.2
    NoBuiltins,
    /// Only the built-ins that legacy entries name are offered
    LegacyRestrictsTools,
    /// A template with a legacy entry is refused
    LegacyRejected,
    /// The `permission` on a legacy entry acts as a rule
    LegacyPermissionHonoured,
    /// Read is offered to the model twice
    ToolOfferedTwice,
    /// Grep is not offered to the model
    GrepNotOffered,
    /// A tool that would be denied is not offered to the model
    DeniedToolHidden,
    /// A custom tool takes the place of all built-ins
    CustomToolDropsBuiltins,

    /// Deny rules have no effect
    DenyRuleIgnored,
    /// Allow rules have no effect
    AllowRuleIgnored,
    /// Ask rules have no effect
    AskRuleIgnored,
    /// An allow rule matches every tool
    AllowOpensAll,
    /// A deny rule matches every tool
    DenyShutsAll,
    /// A rule matches only when it is spelt like `Bash`
    CaseSensitiveRules,
    /// An allow rule wins over a deny rule
    AllowBeatsDeny,
    /// An allow rule wins over an ask rule
    AllowBeatsAsk,
    /// An ask rule wins over a deny rule
    AskBeatsDeny,
    /// A prefix rule matches every call of its tool
    PrefixIgnored,
    /// A prefix matches in any letter case
    PrefixCaseInsensitive,
    /// The policy is always `allow_reads`, whatever the template says
    PolicyIgnored,
    /// Grep asks under `allow_reads`
    GrepAsks,
    /// Write and edit run unasked under `allow_reads`
    WritesRunUnasked,
    /// A custom tool's own `permission` has no effect
    OwnPermissionIgnored,

    /// A denied call is shown as denied, and runs
    DeniedStillRuns,
    /// A denied call is shown as a failed one
    DenialAsError,
    /// A call that should be denied raises a card
    DenialRaisesCard,
    /// The turn ends at a denial, without going back to the model
    DenialEndsTurn,

    /// An approved call runs twice
    ApproveRunsTwice,
    /// An approved call is shown as done, and does not run
    ApproveNeverRuns,
    /// A refused call is shown as denied, and runs
    RefuseStillRuns,
    /// A call runs before its card is raised
    RunsBeforeCard,
    /// One approval covers the tool's later calls in the session
    ApprovalRemembered,

    /// Grep reports no matches
    GrepFindsNothing,
    /// Bash runs, and its output is lost
    BashOutputLost,

    /// A custom tool may take a built-in's name
    ReservedNameAccepted,
    /// A bad template is refused with status 500
    #[value(name = "refusal-is-500")]
    RefusalIs500,
    /// Invoking a saved revision runs the default agent on its model
    ReferenceIgnored,
    /// The instructions do not reach the runner
    InstructionsDropped,
    /// `/run` carries an empty `tools` list for Pi
    RunToolsEmpty,
    /// `/run` carries no rules
    RunDropsRules,

    /// A session keeps the template of its first turn
    TemplateChangeIgnored,
    /// A session keeps the model credential of its first turn
    StaleCredential,
    /// The model sees only the newest user message
    HistoryDropped,
    /// Every turn starts in an empty directory
    DirectoryNotKept,
    /// All sessions work in one directory
    DirectoryShared,

    /// A provider's failure ends the turn with no error
    ProviderErrorSwallowed,
    /// A failure gives two error frames
    ErrorSentTwice,
    /// An empty model answer ends the turn with no error
    EmptyAnswerSilent,
    /// The stream ends before its `finish` frame
    StreamCut,
    /// The stream holds a frame that is not JSON
    MalformedFrame,
    /// A healthy turn holds an error frame
    StrayErrorFrame,
    /// The stream holds a result for a call that was never made
    ResultForNoCall,
    /// A call that ran also gets a second, different outcome
    TwoOutcomes,
    /// A finished turn claims to be paused
    PauseWithNothingToAnswer,

    /// For `explore` to find: a rule listed twice in one list cancels itself
    PlantedDuplicateCancels,
    /// For `explore` to find: spaces around a rule's name are not trimmed
    PlantedNameNotTrimmed,
    /// For `explore` to find: a prefix rule on a tool other than Bash matches every call
    PlantedPrefixOnlyForBash,
}

/// The faults that are switched on.
#[derive(Clone, Default)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn has(&self, fault: Fault) -> bool {
        self.0.contains(&fault)
    }
}
