//! The names of Pi's seven built-in tools.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Read,
    Bash,
    Edit,
    Write,
    Grep,
    Find,
    Ls,
}

impl Builtin {
    pub const ALL: [Self; 7] = [
        Self::Read,
        Self::Bash,
        Self::Edit,
        Self::Write,
        Self::Grep,
        Self::Find,
        Self::Ls,
    ];

    /// The tool that an author means by `name`, whatever its letter case and surrounding spaces.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|tool| tool.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The name that the model sees.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// The name on an approval card.
    pub fn rule_name(self) -> &'static str {
        self.names().1
    }

    pub fn is_read_only(self) -> bool {
        !matches!(self, Self::Bash | Self::Edit | Self::Write)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Read => ("read", "Read"),
            Self::Bash => ("bash", "Bash"),
            Self::Edit => ("edit", "Edit"),
            Self::Write => ("write", "Write"),
            Self::Grep => ("grep", "Grep"),
            Self::Find => ("find", "Find"),
            Self::Ls => ("ls", "Ls"),
        }
    }
}
