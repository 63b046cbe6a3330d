about: Calls whose results must be the same, to the byte, from Pi and from the reference stack.
harnesses: [pi_core]
agent:
  runner: {permissions: {default: allow}}
steps:
  - {call: write, input: {path: d/a.txt, content: "one\ntwo\nthree é\n"}, expect: ran}
  - {call: write, input: {path: d/B.md, content: "Two"}, expect: ran}
  - {call: read, input: {path: d/a.txt}, expect: ran}
  - {call: read, input: {path: d/a.txt, offset: 2, limit: 1}, expect: ran}
  - {call: read, input: {path: d/a.txt, offset: 9}, expect: failed}
  - call: edit
    input: {path: d/a.txt, edits: [{oldText: one, newText: "1"}, {oldText: three, newText: "3"}]}
    expect: ran
  - {call: bash, input: {command: "cat d/a.txt; mkdir d/empty"}, expect: ran}
  - {call: bash, input: {command: "true"}, expect: ran}
  - {call: bash, input: {command: "echo bad >&2; exit 3"}, expect: failed}
  - {call: bash, input: {command: "exit 1"}, expect: failed}
  - {call: bash, input: {command: "sleep 9", timeout: 0.2}, expect: failed}
  - {call: grep, input: {pattern: "t.o", path: d}, expect: ran}
  - {call: grep, input: {pattern: two, path: d, ignoreCase: true, glob: "*.md"}, expect: ran}
  - {call: grep, input: {pattern: two, path: d/a.txt, context: 1}, expect: ran}
  - {call: grep, input: {pattern: "t.o", path: d, literal: true}, expect: ran}
  - {call: find, input: {pattern: "*.txt"}, expect: ran}
  - {call: find, input: {pattern: "d/e*"}, expect: ran}
  - {call: find, input: {pattern: "*.none"}, expect: ran}
  - {call: ls, input: {path: d}, expect: ran}
  - {call: ls, input: {path: d/empty}, expect: ran}
