# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: true
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api, second_project]
harnesses: [pi_core]
client: web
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
  # web_client
  # reference_tool
  - {say: "said-25-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {call: "{{flow.slug}}", card: approve, expect: ran, output: {contains: "flow-{{nonce}}"}}
  - sent:
      /messages: {contains: ["said-25-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # leave_a_client_tool
  - {say: "said-26-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: ask_user, input: {question: Which one?}, expect: waits}
  # new_session_id
  - {say: "said-27-{{nonce}}", revision: first, agent: {}, rebuild: true}
  - sent:
      /messages: {contains: ["said-25-{{nonce}}", "said-26-{{nonce}}", "said-27-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # provider_error
  - {say: "said-28-{{nonce}} ", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-28-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-28-{{nonce}}"}
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # approve
  - {say: "said-30-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - sent:
      /messages: {contains: ["said-27-{{nonce}}", "said-30-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # platform_tool
  - say: "said-31-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`"
    revision: first
    agent: {tools: [*ask_user, *flow, {type: platform, op: list_connections, permission: allow}]}
  - {call: list_connections, expect: ran, output: {contains: connections}}
  - sent:
      /messages: {contains: ["said-27-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # new_instructions
  - {save: first, agent: {tools: [*ask_user, *flow], instructions: {agents_md: "rules-32-{{nonce}} {\"a\": [1, null]}"}}}
  # client_tool
  - {say: "said-33-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-33-{{nonce}} {{{{a}} {% b %}"}
    expect: ran
    output: {contains: "answer-33-{{nonce}}"}
    told: {contains: "answer-33-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-27-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-33-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-32-{{nonce}}"}
      /key: {equals: "key0"}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # leave_a_card
  - {say: "said-35-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 35 >> runs"}, expect: asks}
  # client_tool
  - {say: "said-36-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-36-{{nonce}} é ß 中文 العربية"}
    expect: ran
    output: {contains: "answer-36-{{nonce}}"}
    told: {contains: "answer-36-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-27-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-33-{{nonce}}", "said-35-{{nonce}}", "said-36-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-32-{{nonce}}"}
      /key: {equals: "key0"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-27-{{nonce}}", "said-30-{{nonce}}", "said-31-{{nonce}}", "said-33-{{nonce}}", "said-35-{{nonce}}", "said-36-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-32-{{nonce}}"}
      /key: {equals: "key0"}
