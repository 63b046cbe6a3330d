about: A skill at every limit arrives whole, and a file is executable only if its skill allows that.
claims: [skills.limits, skills.file_limits, skills.executable]
tags: [template, limits, smoke]
harnesses: [pi_core]
needs: [real_service, real_api]
agent:
  runner: {permissions: {default: allow}}
  skills:
    - name: "{{a*31}}-{{0*32}}"
      description: "{{d*1024}}"
      body: "{{Q*50000}}"
      files:
        - {path: "{{p*100}}/{{q*145}}/large.md", content: "{{x*200000}}"}
        - {path: docs/SKILL.md, content: "nested-{{nonce}}"}
        - {path: barred.sh, content: "#!/bin/sh\necho barred-ran\n", executable: true}
    - name: trusted
      description: Holds a script.
      body: Run it.
      allow_executable_files: true
      files:
        - {path: allowed.sh, content: "#!/bin/sh\necho allowed-ran\n", executable: true}
steps:
  - call: bash
    input: {command: "cd agents/skills/*/a*0 && echo body-$(tr -cd Q < SKILL.md | wc -c)-file-$(cat p*/q*/large.md | wc -c)-$(cat docs/SKILL.md)"}
    expect: ran
    output: {contains: "body-50000-file-200000-nested-{{nonce}}"}
  - call: bash
    input: {command: "ls -l agents/skills/*/*/barred.sh | cut -c1-4"}
    expect: ran
    output: {contains: "-rw-"}
  - call: bash
    input: {command: "ls -l agents/skills/*/*/allowed.sh | cut -c1-4"}
    expect: ran
    output: {contains: "-rwx"}
