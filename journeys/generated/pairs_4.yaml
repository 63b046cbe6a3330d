# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: false
needs: [scripted_model, store, kept_directory, warm_sessions, real_service, real_api]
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
  - {say: "said-37-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-37-{{nonce}} {{model.key}}.key0 {{x*66000}}"
    expect: ran
    output: {contains: "answer-37-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # message
  - {say: "said-38-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # close_the_tab
  - {say: "said-39-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - slow: 2
  - interrupt: drop
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # approve_by_rest
  - {say: "said-40-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 40 >> runs"}, expect: asks}
  - respond: approve
  - stored: card
    json: {/interaction/status: {equals: resolved}}
  - {respond: refuse, to: "{{card}}", status: 409}
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # refuse
  - {say: "said-41-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 41 >> runs"}, card: refuse, expect: denied}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-39-{{nonce}}", "said-40-{{nonce}}", "said-41-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # stop_button
  - {say: "said-42-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: "echo 42; sleep 90"}, expect: unfinished}
  - interrupt: drop
  - interrupt: stop
  # large_client_result
  - {say: "said-43-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: "answer-43-{{nonce}} {{model.key}}.key0 {{x*66000}}"
    expect: ran
    output: {contains: "answer-43-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-39-{{nonce}}", "said-40-{{nonce}}", "said-41-{{nonce}}", "said-43-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # new_key
  - request: PUT /api/secrets/{{secret}}
    body:
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key44"}, models: [{slug: gate-model}]}
  # secret
  - {say: "said-45-{{nonce}} {{model.key}}.key44", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "$OPENAI_API_KEY" 45'}, expect: ran, output: {contains: "45"}}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-39-{{nonce}}", "said-40-{{nonce}}", "said-41-{{nonce}}", "said-43-{{nonce}}", "said-45-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key44"}
  # refuse_by_rest
  - {say: "said-46-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 46 >> runs"}, expect: asks}
  - respond: refuse
  - stored: card
    json: {/interaction/status: {equals: resolved}}
  - {respond: approve, to: "{{card}}", status: 409}
  - request: GET /api/sessions/streams/?session_id={{session}}
    within: 60
    json: {/stream/flags/is_running: {equals: false}}
  # attachment
  - {say: "said-47-{{nonce}}", revision: first, agent: {}, files: [{name: "é 47.txt", text: "inside-47-{{nonce}} {{{{a}} {% b %}"}]}
  - call: bash
    input: {command: "echo; find . -name '* 47.txt' -exec cat {} +"}
    expect: ran
    output: {contains: "inside-47-{{nonce}} {{{{a}} {% b %}"}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-39-{{nonce}}", "said-40-{{nonce}}", "said-41-{{nonce}}", "said-43-{{nonce}}", "said-45-{{nonce}}", "said-46-{{nonce}}", "said-47-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key44"}
  # invoke_as_json
  - request: POST /services/agent/v0/invoke
    body:
      session_id: "{{session}}"
      data: {parameters: {agent: "{{first.agent}}"}, inputs: {messages: [{role: user, content: "json-48-{{nonce}} a\r\n\ndata: [DONE]\n\n"}]}}
    json:
      /data/outputs/messages/-1/content: {contains: ["json-48-{{nonce}}", "done-{{nonce}}"]}
      /data/outputs/stop_reason: {equals: end_turn}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[40]"}}
  - sent:
      /messages: {contains: ["said-37-{{nonce}}", "said-38-{{nonce}}", "said-39-{{nonce}}", "said-40-{{nonce}}", "said-41-{{nonce}}", "said-43-{{nonce}}", "said-45-{{nonce}}", "said-46-{{nonce}}", "said-47-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key44"}
