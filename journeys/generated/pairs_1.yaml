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
  # message
  - {say: "said-1-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # secret
  - {say: "said-2-{{nonce}} {{model.key}}.key0", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "$OPENAI_API_KEY" 2'}, expect: ran, output: {contains: "2"}}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", "said-2-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # approve
  - {say: "said-3-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", "said-2-{{nonce}}", "said-3-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # refuse
  - {say: "said-4-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 4 >> runs"}, card: refuse, expect: denied}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", "said-2-{{nonce}}", "said-3-{{nonce}}", "said-4-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # client_tool
  - {say: "said-5-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-5-{{nonce}} {{{{a}} {% b %}"}
    expect: ran
    output: {contains: "answer-5-{{nonce}}"}
    told: {contains: "answer-5-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", "said-2-{{nonce}}", "said-3-{{nonce}}", "said-4-{{nonce}}", "said-5-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # leave_a_card
  - {say: "said-6-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 6 >> runs"}, expect: asks}
  # leave_a_client_tool
  - {say: "said-7-{{nonce}} ", revision: first, agent: {}}
  - {call: ask_user, input: {question: Which one?}, expect: waits}
  # provider_error
  - {say: "said-8-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-8-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-8-{{nonce}}"}
  # new_instructions
  - {save: first, agent: {instructions: {agents_md: "rules-9-{{nonce}} {{👩‍🔬*30}}"}}}
  # new_key
  - request: PUT /api/secrets/{{secret}}
    body:
      header: {name: "own-{{nonce}}"}
      secret:
        kind: custom_provider
        data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key10"}, models: [{slug: gate-model}]}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-1-{{nonce}}", "said-2-{{nonce}}", "said-3-{{nonce}}", "said-4-{{nonce}}", "said-5-{{nonce}}", "said-6-{{nonce}}", "said-7-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-9-{{nonce}}"}
      /key: {equals: "key10"}
