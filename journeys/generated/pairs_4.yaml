# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: false
needs: [scripted_model, store, kept_directory, warm_sessions, real_service, real_api, second_project]
harnesses: [pi_core]
client: history
agent:
  instructions: {agents_md: "rules-0-{{nonce}}"}
  tools: [&ask_user {type: client, name: ask_user, description: Asks the user.}]
  runner: {permissions: {default: allow_reads}}
  harness: {permissions: {allow: [Write, "Bash(echo:*)"]}}
steps:
  # promises
  # own_connection
  - request: POST /api/secrets/
    body:
      slug: "own-{{nonce}}"
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key0"}, models: [{slug: gate-model}]}
    keep: {secret: /id}
    undo: DELETE /api/secrets/{{secret}}
  # agenta_tools
  - save: flow
    body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "flow-{{nonce}}"}}}
  # save
  - {save: first, agent: {llm: {model: "own-{{nonce}}/custom/gate-model", connection: {mode: agenta, slug: "own-{{nonce}}"}}, tools: [*ask_user, &flow {type: reference, slug: "{{flow.slug}}", permission: ask}]}}
  # large_client_result
  - {say: "said-28-{{nonce}} ", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-28-{{nonce}} {{model.key}}.key0 {{x*50000}}"
    expect: ran
    output: {contains: "answer-28-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-28-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # approve_by_rest
  - {say: "said-29-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 29 >> runs"}, expect: asks}
  - respond: approve
  - request: GET /api/sessions/interactions/{{card}}
    within: 60
    json: {/interaction/status: {equals: resolved}}
  - {respond: refuse, to: "{{card}}", status: 409}
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # refuse_by_rest
  - {say: "said-30-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 30 >> runs"}, expect: asks}
  - respond: refuse
  - request: GET /api/sessions/interactions/{{card}}
    within: 60
    json: {/interaction/status: {equals: resolved}}
  - {respond: approve, to: "{{card}}", status: 409}
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # close_the_tab
  - {say: "said-31-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - slow: 2
  - interrupt: drop
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # stop_at_a_card
  - {say: "said-32-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 32 >> runs"}, expect: asks}
  - interrupt: stop
  # large_client_result
  - {say: "said-33-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-33-{{nonce}} {{model.key}}.key0 {{x*52000}}"
    expect: ran
    output: {contains: "answer-33-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-28-{{nonce}}", "said-29-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-32-{{nonce}}", "said-33-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # stop_button
  - {say: "said-34-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - {call: bash, input: {command: "echo 34; sleep 90"}, expect: unfinished}
  - interrupt: drop
  - interrupt: stop
  # attachment
  - {say: "said-35-{{nonce}}", revision: first, agent: {}, files: [{name: "é 35.txt", text: "inside-35-{{nonce}} "}]}
  - call: bash
    input: {command: "echo; find . -name '* 35.txt' -exec cat {} +"}
    expect: ran
    output: {contains: "inside-35-{{nonce}} "}
  - sent:
      /messages: {contains: ["said-28-{{nonce}}", "said-29-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-32-{{nonce}}", "said-33-{{nonce}}", "said-35-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[29]"}}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-28-{{nonce}}", "said-29-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-32-{{nonce}}", "said-33-{{nonce}}", "said-35-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
