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
        ["read", "bash", "edit", "write", "grep", "find", "ls"][self as usize]
    }

    /// The name on an approval card.
    pub fn rule_name(self) -> &'static str {
        ["Read", "Bash", "Edit", "Write", "Grep", "Find", "Ls"][self as usize]
    }

    pub fn is_read_only(self) -> bool {
        !matches!(self, Self::Bash | Self::Edit | Self::Write)
    }
}
