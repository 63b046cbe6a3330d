# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: false
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api, second_project]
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
  # stop_button
  - {say: "said-46-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {call: bash, input: {command: "echo 46; sleep 90"}, expect: unfinished}
  - interrupt: drop
  - interrupt: stop
  # stop_button
  - {say: "said-47-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: bash, input: {command: "echo 47; sleep 90"}, expect: unfinished}
  - interrupt: drop
  - interrupt: stop
  # other_agent
  - {save: other48, agent: {}}
  # large_client_result
  - {say: "said-49-{{nonce}} ", revision: other48, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-49-{{nonce}} {{model.key}}.key0 {{x*66000}}"
    expect: ran
    output: {contains: "answer-49-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # large_client_result
  - {say: "said-50-{{nonce}} é ß 中文 العربية", revision: other48, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-50-{{nonce}} {{model.key}}.key0 {{x*4100}}"
    expect: ran
    output: {contains: "answer-50-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-50-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # approve_by_rest
  - {say: "said-52-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: other48, agent: {}}
  - {call: bash, input: {command: "printf 52 >> runs"}, expect: asks}
  - respond: approve
  - request: GET /api/sessions/interactions/{{card}}
    within: 60
    json: {/interaction/status: {equals: resolved}}
  - {respond: refuse, to: "{{card}}", status: 409}
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # provider_error
  - {say: "said-53-{{nonce}} {\"a\": [1, null]}", revision: other48, agent: {}}
  - {model: {status: 400}, text: "no-53-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-53-{{nonce}}"}
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # last_message
  - {say: "said-0-{{nonce}} ", revision: other48, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[52]"}}
  - sent:
      /messages: {contains: ["said-49-{{nonce}}", "said-50-{{nonce}}", "said-52-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
