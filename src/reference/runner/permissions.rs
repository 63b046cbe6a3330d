//! Whether a call runs, asks or is denied.

use serde_json::Value;

use crate::reference::builtin::Builtin;
use crate::reference::fault::{Fault, Faults};
use crate::reference::wire::{CustomTool, Permission, Permissions, Policy, Rule};

/// The strongest matching rule decides, and the policy if there is none.
pub fn decide(plan: &Permissions, tool: Builtin, input: &Value, faults: &Faults) -> Permission {
    let decides =
        |rule: &&Rule| is_in_force(rule, plan, faults) && matches(rule, tool, input, faults);
    let permissions = plan.rules.iter().filter(decides).map(|it| it.permission);
    let strongest = permissions.max_by_key(|it| strength(*it, faults));
    strongest.unwrap_or_else(|| by_policy(plan.default, tool, faults))
}

/// The client runs such a tool itself, so there is nothing to ask and rules do not apply.
pub fn denies_client_tool(plan: &Permissions, tool: &CustomTool, faults: &Faults) -> bool {
    match tool.permission {
        Some(own) if !faults.has(Fault::OwnPermissionIgnored) => own == Permission::Deny,
        _ => plan.default == Policy::Deny,
    }
}

fn is_in_force(rule: &Rule, plan: &Permissions, faults: &Faults) -> bool {
    let copies = plan.rules.iter().filter(|other| *other == rule);
    if faults.has(Fault::PlantedDuplicateCancels) && copies.count() > 1 {
        return false;
    }
    let ignored_by = match rule.permission {
        Permission::Allow => Fault::AllowRuleIgnored,
        Permission::Ask => Fault::AskRuleIgnored,
        Permission::Deny => Fault::DenyRuleIgnored,
    };
    !faults.has(ignored_by)
}

/// A pattern is a tool's name, or `Name(prefix:*)`.
fn matches(rule: &Rule, tool: Builtin, input: &Value, faults: &Faults) -> bool {
    if rule.permission == Permission::Allow && faults.has(Fault::AllowOpensAll)
        || rule.permission == Permission::Deny && faults.has(Fault::DenyShutsAll)
    {
        return true;
    }
    let opened = rule.pattern.strip_suffix(":*)");
    match opened.and_then(|rest| rest.split_once('(')) {
        Some((name, prefix)) => names(name, tool, faults) && starts(input, prefix, tool, faults),
        None => names(&rule.pattern, tool, faults),
    }
}

fn names(name: &str, tool: Builtin, faults: &Faults) -> bool {
    if faults.has(Fault::CaseSensitiveRules) && name.trim() != tool.rule_name()
        || faults.has(Fault::PlantedNameNotTrimmed) && name.trim() != name
    {
        return false;
    }
    Builtin::named(name) == Some(tool)
}

/// Whether the call's first string argument starts with `prefix`.
fn starts(input: &Value, prefix: &str, tool: Builtin, faults: &Faults) -> bool {
    if faults.has(Fault::PrefixIgnored)
        || faults.has(Fault::PlantedPrefixOnlyForBash) && tool != Builtin::Bash
    {
        return true;
    }
    let mut arguments = input.as_object().into_iter().flat_map(|it| it.values());
    let Some(first) = arguments.find_map(Value::as_str) else {
        return false;
    };
    if faults.has(Fault::PrefixCaseInsensitive) {
        return first.to_lowercase().starts_with(&prefix.to_lowercase());
    }
    first.starts_with(prefix)
}

fn strength(permission: Permission, faults: &Faults) -> u8 {
    match permission {
        Permission::Allow if faults.has(Fault::AllowBeatsDeny) => 6,
        Permission::Ask if faults.has(Fault::AskBeatsDeny) => 5,
        Permission::Deny => 4,
        Permission::Allow if faults.has(Fault::AllowBeatsAsk) => 3,
        Permission::Ask => 2,
        Permission::Allow => 1,
    }
}

fn by_policy(mut policy: Policy, tool: Builtin, faults: &Faults) -> Permission {
    if faults.has(Fault::PolicyIgnored) {
        policy = Policy::AllowReads;
    }
    let counts_as_reading = match tool {
        Builtin::Grep if faults.has(Fault::GrepAsks) => false,
        Builtin::Write | Builtin::Edit if faults.has(Fault::WritesRunUnasked) => true,
        _ => tool.is_read_only(),
    };
    match policy {
        Policy::Allow => Permission::Allow,
        Policy::AllowReads if counts_as_reading => Permission::Allow,
        Policy::AllowReads | Policy::Ask => Permission::Ask,
        Policy::Deny => Permission::Deny,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn decision(rules: &[(&str, Permission)], command: &str, faults: &[Fault]) -> Permission {
        let rules = rules.iter().map(|&(text, permission)| Rule {
            pattern: text.into(),
            permission,
        });
        let plan = Permissions {
            default: Policy::Ask,
            rules: rules.collect(),
        };
        decide(
            &plan,
            Builtin::Bash,
            &json!({"command": command}),
            &Faults(faults.to_vec()),
        )
    }

    #[test]
    fn the_strongest_rule_wins_in_any_spelling() {
        let rules = [("Bash", Permission::Allow), (" bASH ", Permission::Deny)];
        assert_eq!(decision(&rules, "true", &[]), Permission::Deny);
        assert_eq!(
            decision(&rules, "true", &[Fault::PlantedNameNotTrimmed]),
            Permission::Allow
        );
    }

    #[test]
    fn a_prefix_is_plain_text_in_one_case() {
        let rules = [("bash(echo a:*)", Permission::Allow)];
        assert_eq!(decision(&rules, "echo ab && true", &[]), Permission::Allow);
        assert_eq!(decision(&rules, "Echo a", &[]), Permission::Ask);
    }
}
