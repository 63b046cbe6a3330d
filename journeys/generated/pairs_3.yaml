# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: true
needs: [scripted_model, kept_directory, warm_sessions, real_service, real_api]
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
  # new_session_id
  - {say: "said-19-{{nonce}}", revision: first, agent: {}, rebuild: true}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # approve
  - {say: "said-20-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", "said-20-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # archive
  - request: POST /api/sessions/archive?session_id={{session}}
  # mistake
  - request: POST /services/agent/v0/invoke
    body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
    status: 4xx
  # secret
  - {say: "said-23-{{nonce}} {{model.key}}.key0", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "$OPENAI_API_KEY" 23'}, expect: ran, output: {contains: "23"}}
  - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", "said-20-{{nonce}}", "said-23-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # invoke_as_json
  - request: POST /services/agent/v0/invoke
    body:
      session_id: "{{session}}"
      data: {parameters: {agent: "{{first.agent}}"}, inputs: {messages: [{role: user, content: "json-24-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`"}]}}
    json:
      /data/outputs/messages/-1/content: {contains: ["json-24-{{nonce}}", "done-{{nonce}}"]}
      /data/outputs/stop_reason: {equals: end_turn}
  # client_tool
  - {say: "said-25-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-25-{{nonce}} {\"a\": [1, null]}"}
    expect: ran
    output: {contains: "answer-25-{{nonce}}"}
    told: {contains: "answer-25-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", "said-20-{{nonce}}", "said-23-{{nonce}}", "said-25-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # refuse
  - {say: "said-26-{{nonce}} {{{{a}} {% b %}", revision: first, agent: {}}
  - {call: bash, input: {command: "printf 26 >> runs"}, card: refuse, expect: denied}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", "said-20-{{nonce}}", "said-23-{{nonce}}", "said-25-{{nonce}}", "said-26-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # provider_error
  - {say: "said-27-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-27-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-27-{{nonce}}"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: first, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-19-{{nonce}}", "said-20-{{nonce}}", "said-23-{{nonce}}", "said-25-{{nonce}}", "said-26-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
