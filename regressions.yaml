# The ledger: Agenta's past regressions that the suite catches. Each row's check is broken on the
# `bad` release, where `seen` is what it saw, and holds on the `good` one. tests/ledger holds both
# transcripts, without paths and stack traces, and with long runs of one letter shortened.

- number: 5590
  area: tools
  says: An agent saved with an empty tool list had no tools at all.
  bad: v0.106.2
  good: v0.107.0
  journey: rule_deny
  check: turn1.offered
  seen: missing read, bash, edit, write, grep, find, ls
