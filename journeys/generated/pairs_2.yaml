# Generated from assets/sessions.yaml.
about: Whatever came before it, each action keeps the promises of a session.
tags: [generated]
snapshots: true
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
  # attachment
  - {say: "said-13-{{nonce}}", revision: first, agent: {}, files: [{name: "é 13.txt", text: "inside-13-{{nonce}} a\r\n\ndata: [DONE]\n\n"}]}
  - call: bash
    input: {command: "echo; find . -name '* 13.txt' -exec cat {} +"}
    expect: ran
    output: {contains: "inside-13-{{nonce}} a\r\n\ndata: [DONE]\n\n"}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # archive
  - request: POST /api/sessions/archive?session_id={{session}}
  # client_tool
  - {say: "said-15-{{nonce}} é ß 中文 العربية", revision: first, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-15-{{nonce}} é ß 中文 العربية"}
    expect: ran
    output: {contains: "answer-15-{{nonce}}"}
    told: {contains: "answer-15-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # provider_error
  - {say: "said-16-{{nonce}} {{👩‍🔬*30}}", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-16-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-16-{{nonce}}"}
  # provider_error
  - {say: "said-17-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: first, agent: {}}
  - {model: {status: 400}, text: "no-17-{{nonce}} {{model.key}}.key0"}
  - error: {contains: "no-17-{{nonce}}"}
  # two_cards_at_once
  - {say: "said-18-{{nonce}} {\"a\": [1, null]}", revision: first, agent: {}}
  - call: bash
    input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
    card: approve
    expect: ran
    output: {contains: "[1]"}
  - {call: bash, parallel: true, input: {command: "printf 18 >> runs"}, card: refuse, expect: denied}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", "said-18-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # other_agent
  - {save: other19, agent: {}}
  # leave_a_card
  - {say: "said-20-{{nonce}} a\r\n\ndata: [DONE]\n\n", revision: other19, agent: {}}
  - {call: bash, input: {command: "printf 20 >> runs"}, expect: asks}
  # second_project
  - request: POST /api/sessions/streams/
    key: second_project
    body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
  - request: DELETE /api/sessions/streams/?session_id={{session}}
    key: second_project
  # calls_in_parallel
  - {say: "said-22-{{nonce}} é ß 中文 العربية", revision: other19, agent: {}}
  - {call: write, input: {path: "é 22", content: "22 é ß 中文 العربية"}, expect: ran, output: {contains: "é 22"}}
  - {call: read, parallel: true, input: {path: "absent 22"}, expect: failed, output: {contains: "absent 22"}}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", "said-18-{{nonce}}", "said-20-{{nonce}}", "said-22-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # client_tool
  - {say: "said-23-{{nonce}} {{👩‍🔬*30}}", revision: other19, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-23-{{nonce}} {{👩‍🔬*30}}"}
    expect: ran
    output: {contains: "answer-23-{{nonce}}"}
    told: {contains: "answer-23-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", "said-18-{{nonce}}", "said-20-{{nonce}}", "said-22-{{nonce}}", "said-23-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # client_tool
  - {say: "said-24-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`", revision: other19, agent: {}}
  - call: ask_user
    input: {question: Which one?}
    result: {answer: "answer-24-{{nonce}} \"a\" \\n \t <b> %s $HOME `x`"}
    expect: ran
    output: {contains: "answer-24-{{nonce}}"}
    told: {contains: "answer-24-{{nonce}}"}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", "said-18-{{nonce}}", "said-20-{{nonce}}", "said-22-{{nonce}}", "said-23-{{nonce}}", "said-24-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
  # last_message
  - {say: "said-0-{{nonce}} ", revision: other19, agent: {}}
  - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[1]"}}
  - sent:
      /messages: {contains: ["said-13-{{nonce}}", "said-15-{{nonce}}", "said-18-{{nonce}}", "said-20-{{nonce}}", "said-22-{{nonce}}", "said-23-{{nonce}}", "said-24-{{nonce}}", "said-0-{{nonce}}", ]}
      /repeated: {equals: []}
      /system: {contains: "rules-0-{{nonce}}"}
      /key: {equals: "key0"}
