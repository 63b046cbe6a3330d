# The model of a session: what a user can do next, and what must then be true. `explore` walks it at random, and
# journeys/generated/ is a fixed walk. docs/explore.md says how to add an action.
#
# An action can come next `when` the state has these values. Its parts are taken in order, each also only `when`
# its own hold. A part adds its `steps` to the journey, and `then` changes the state. In both, `<name>` stands for
# a value of the state or of `choices`, and `<n>` for the action's number.

state:
  client: history
  agent: ""          # the saved agent,
  names: ""          # and the keys by which a message names it
  sandbox: none      # or warm, if the next turn must find it still running
  card: none         # or open
  runs: ""           # a 1 for each approved call so far, as the file `runs` must hold them
  said: ""           # a marker for each message that the model must still be sent
  rules: rules-0     # the marker in the instructions
  label: ""          # what follows the scripted model's key in the session's connection,
  suffix: ""         # and the same with its dot
  llm: ""            # these two go into the first saved agent
  tools: ""
  reset: ""          # takes a platform tool out again, since no commit may hold one

choices:
  text:
    - ''
    - 'é ß 中文 العربية'
    - '{{👩‍🔬*30}}'
    - '\"a\" \\n \t <b> %s $HOME `x`'
    - '{\"a\": [1, null]}'
    - '{{{{a}} {% b %}'
    - 'a\r\n\ndata: [DONE]\n\n'
  # Either side of what a rebuilt session quotes of a result, of Pi's output, and of a record.
  size: ["3900", "66000", "4100", "52000", "50000", "64000"]

head: |
  harnesses: [pi_core]
  client: <client>
  agent:
    instructions: {agents_md: "rules-0-{{nonce}}"}
    tools: [&ask_user {type: client, name: ask_user, description: Asks the user.}]
    runner: {permissions: {default: allow_reads}}
    harness: {permissions: {allow: [Write, "Bash(echo:*)"]}}

# The parts that several actions share.
parts:
  - &say
    steps: |
      - {say: "said-<n>-{{nonce}} <text>"<names>}
    then: {card: none}
  - &heard
    then: {said: '<said>"said-<n>-{{nonce}}", '}
  - &was_warm
    when: {promises: "on", sandbox: warm}
    steps: |
      - frames: {"": {text: {contains: finish, lacks: environment_starting}}}
  - &was_sent
    when: {promises: "on"}
    steps: |
      - sent:
          /messages: {contains: [<said>]}
          /repeated: {equals: []}
          /system: {contains: "<rules>-{{nonce}}"}
          /key: {equals: "<label>"}
  - &is_warm
    then: {sandbox: warm}
  - &may_be_cold
    then: {sandbox: none}
  - &approved
    steps: |
      - call: bash
        input: {command: 'printf 1 >> runs; echo "[$(cat runs)]"'}
        card: approve
        expect: ran
        output: {contains: "[<runs>1]"}
    then: {runs: <runs>1}
  - &left_at_a_card
    steps: |
      - {call: bash, input: {command: "printf <n> >> runs"}, expect: asks}
    then: {card: open, pending: <n>, sandbox: none}
  - &at_a_card       # the one that is open, or else a new one
    when: {card: none}
    steps: |
      - {say: "said-<n>-{{nonce}} <text>"<names>}
      - {call: bash, input: {command: "printf <n> >> runs"}, expect: asks}
    then: {card: open, pending: <n>, sandbox: none, said: '<said>"said-<n>-{{nonce}}", '}
  - &has_ended
    steps: |
      - request: GET /api/sessions/streams/?session_id={{session}}
        within: 60
        json: {/stream/flags/is_running: {equals: false}}
  - &running
    steps: |
      - {call: bash, input: {command: "echo <n>; sleep 90"}, expect: unfinished}

# A session begins with these. Shrinking takes them out like any other action.
opening:
  - name: promises
    parts: [{then: {promises: "on"}}]
  - name: own_connection
    needs: [real_api]
    parts:
      - steps: |
          - request: POST /api/secrets/
            body:
              slug: "own-{{nonce}}"
              header: {name: "own-{{nonce}}"}
              secret:
                kind: custom_provider
                data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key0"}, models: [{slug: gate-model}]}
            keep: {secret: /id}
            undo: DELETE /api/secrets/{{secret}}
        then:
          connection: own
          label: key0
          suffix: .key0
          llm: 'llm: {model: "own-{{nonce}}/custom/gate-model", connection: {mode: agenta, slug: "own-{{nonce}}"}}, '
  - name: agenta_tools
    needs: [real_api, real_service]
    parts:
      - steps: |
          - save: flow
            body: {uri: "agenta:custom:mock:v0", parameters: {key: static, kwargs: {output: "flow-{{nonce}}"}}}
        then:
          has_tools: "yes"
          tools: 'tools: [*ask_user, &flow {type: reference, slug: "{{flow.slug}}", permission: ask}]'
  - name: save
    parts:
      - steps: |
          - {save: first, agent: {<llm><tools>}}
        then: {agent: first, names: ", revision: first, agent: {}", saved: "yes"}

# Half of the sessions talk as the web app does.
web:
  name: web_client
  needs: [real_api]
  parts: [{then: {client: web}}]

# After anything at all, a message is answered, and only the approved calls have run.
closing:
  name: last_message
  parts:
    - *say
    - steps: |
        - {call: bash, input: {command: 'echo "[$(cat runs 2> /dev/null)]"'}, expect: ran, output: {contains: "[<runs>]"}}
    - *heard
    - *was_warm
    - *was_sent

# The fixed walk holds each pair of kinds once. An action with a `defect` is left out while the journey of that name
# has a known failure, or is for older releases only. One with `no_snapshot` varies from run to run, or is too large.
actions:
  - name: message
    kind: message
    parts: [*say, *heard, *was_warm, *was_sent, *is_warm]
  - name: secret
    kind: message
    parts:
      - steps: |
          - {say: "said-<n>-{{nonce}} {{model.key}}<suffix>"<names>}
          - {call: bash, input: {command: 'echo "$OPENAI_API_KEY" <n>'}, expect: ran, output: {contains: "<n>"}}
        then: {card: none}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm
  - name: attachment
    kind: message
    needs: [real_api, store]
    parts:
      - steps: |
          - {say: "said-<n>-{{nonce}}"<names>, files: [{name: "é <n>.txt", text: "inside-<n>-{{nonce}} <text>"}]}
          - call: bash
            input: {command: "echo; find . -name '* <n>.txt' -exec cat {} +"}
            expect: ran
            output: {contains: "inside-<n>-{{nonce}} <text>"}
        then: {card: none}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm
  - name: calls_in_parallel
    kind: message
    parts:
      - *say
      - steps: |
          - {call: write, input: {path: "é <n>", content: "<n> <text>"}, expect: ran, output: {contains: "é <n>"}}
          - {call: read, parallel: true, input: {path: "absent <n>"}, expect: failed, output: {contains: "absent <n>"}}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm
  - name: platform_tool
    kind: message
    when: {has_tools: "yes", saved: "yes"}
    parts:
      - steps: |
          - say: "said-<n>-{{nonce}} <text>"
            revision: <agent>
            agent: {tools: [*ask_user, *flow, {type: platform, op: list_connections, permission: allow}]}
          - {call: list_connections, expect: ran, output: {contains: connections}}
        then: {card: none, reset: "tools: [*ask_user, *flow], "}
      - *heard
      - *was_sent
      - *is_warm

  - name: approve
    kind: card
    parts: [*say, *approved, *heard, *was_warm, *was_sent, *is_warm]
  - name: refuse
    kind: card
    parts:
      - *say
      - steps: |
          - {call: bash, input: {command: "printf <n> >> runs"}, card: refuse, expect: denied}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm
  - name: approve_the_same_twice
    kind: card
    defect: same_call_twice
    parts: [*say, *approved, *approved, *heard, *was_warm, *was_sent, *is_warm]
  - name: two_cards_at_once
    kind: card
    parts:
      - *say
      - *approved
      - steps: |
          - {call: bash, parallel: true, input: {command: "printf <n> >> runs"}, card: refuse, expect: denied}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm
  - name: reference_tool
    kind: card
    when: {has_tools: "yes"}
    parts:
      - *say
      - steps: |
          - {call: "{{flow.slug}}", card: approve, expect: ran, output: {contains: "flow-{{nonce}}"}}
      - *heard
      - *was_warm
      - *was_sent
      - *is_warm

  # The question is always the same, so an earlier answer could be taken for this one's.
  - name: client_tool
    kind: client
    parts:
      - *say
      - steps: |
          - call: ask_user
            input: {question: Which one?}
            result: {answer: "answer-<n>-{{nonce}} <text>"}
            expect: ran
            output: {contains: "answer-<n>-{{nonce}}"}
            told: {contains: "answer-<n>-{{nonce}}"}
      - *heard
      - *was_sent
      - *may_be_cold
  - name: large_client_result
    kind: client
    no_snapshot: true
    parts:
      - *say
      - steps: |
          - call: ask_user
            input: {question: Which one?}
            result: "answer-<n>-{{nonce}} {{model.key}}<suffix> {{x*<size>}}"
            expect: ran
            output: {contains: "answer-<n>-{{nonce}}"}
      - *heard
      - *was_sent
      - *may_be_cold

  - name: leave_a_card
    kind: pause
    parts: [*say, *heard, *left_at_a_card]
  - name: leave_a_client_tool
    kind: pause
    parts:
      - *say
      - *heard
      - steps: |
          - {call: ask_user, input: {question: Which one?}, expect: waits}
      - *may_be_cold

  - name: approve_by_rest
    kind: pause
    when: {saved: "yes"}
    needs: [real_api]
    no_snapshot: true
    parts:
      - *at_a_card
      - steps: |
          - respond: approve
          - stored: card
            json: {/interaction/status: {equals: resolved}}
          - {respond: refuse, to: "{{card}}", status: 409}
        then: {card: none, runs: <runs><pending>}
      - *has_ended
  - name: refuse_by_rest
    kind: pause
    when: {saved: "yes"}
    needs: [real_api]
    no_snapshot: true
    parts:
      - *at_a_card
      - steps: |
          - respond: refuse
          - stored: card
            json: {/interaction/status: {equals: resolved}}
          - {respond: approve, to: "{{card}}", status: 409}
        then: {card: none}
      - *has_ended
  - name: stop_at_a_card
    kind: pause
    needs: [real_api]
    no_snapshot: true
    parts:
      - *at_a_card
      - steps: |
          - interrupt: stop
        then: {card: none}
      - defect: stop_at_card
        steps: |
          - stored: card
            within: 10
            json: {/interaction/status: {equals: cancelled}}

  - name: provider_error
    kind: cut
    parts:
      - *say
      - steps: |
          - {model: {status: 400}, text: "no-<n>-{{nonce}} {{model.key}}<suffix>"}
          - error: {contains: "no-<n>-{{nonce}}"}
      - *may_be_cold
  - name: close_the_tab
    kind: cut
    needs: [real_api]
    no_snapshot: true
    parts:
      - *say
      - steps: |
          - slow: 2
          - interrupt: drop
      - *has_ended
      - *heard
      - *may_be_cold
  - name: stop_button
    kind: cut
    needs: [real_api]
    no_snapshot: true
    parts:
      - *say
      - *running
      - steps: |
          - interrupt: drop
          - interrupt: stop
      - *may_be_cold
  - name: message_during_a_turn
    kind: cut
    defect: second_message
    needs: [real_api]
    parts:
      - *say
      - *running
      - steps: |
          - interrupt: drop
          - {say: "And another thing."<names>}
      - *may_be_cold
  - name: answer_twice
    kind: pause
    defect: answer_twice
    needs: [real_api]
    parts:
      - *say
      - *approved
      - *heard
      - *left_at_a_card
      - steps: |
          - resend: true

  - name: new_instructions
    kind: change
    when: {card: none, saved: "yes"}
    parts:
      - steps: |
          - {save: <agent>, agent: {<reset>instructions: {agents_md: "rules-<n>-{{nonce}} <text>"}}}
        then: {rules: rules-<n>}
      - *may_be_cold
  - name: new_key
    kind: change
    when: {connection: own}
    parts:
      - steps: |
          - request: PUT /api/secrets/{{secret}}
            body:
              header: {name: "own-{{nonce}}"}
              secret:
                kind: custom_provider
                data: {kind: custom, provider: {url: "{{model.url}}", key: "{{model.key}}.key<n>"}, models: [{slug: gate-model}]}
        then: {label: key<n>, suffix: .key<n>}
      - *may_be_cold
  - name: other_agent
    kind: change
    when: {card: none, saved: "yes"}
    parts:
      - steps: |
          - {save: other<n>, agent: {<reset>}}
        then: {agent: other<n>, names: ", revision: other<n>, agent: {}"}
      - *may_be_cold
  - name: other_agents_files
    kind: change
    defect: agent_switch
    when: {saved: "yes"}
    needs: [real_api, store]
    parts:
      - *say
      - steps: |
          - {call: write, input: {path: agent-files/own-<n>, content: x}, expect: ran, output: {contains: own-<n>}}
          - {save: other<n>, agent: {<reset>}}
          - {say: "This is another agent.", revision: other<n>, agent: {}}
          - {call: bash, input: {command: "echo <n>; ls agent-files/"}, expect: ran, output: {contains: "<n>", lacks: own-<n>}}
        then: {agent: other<n>, names: ", revision: other<n>, agent: {}"}
      - *heard
      - *is_warm
  - name: new_session_id
    kind: change
    parts:
      - steps: |
          - {say: "said-<n>-{{nonce}}"<names>, rebuild: true}
        then: {card: none, runs: ""}
      - *heard
      - *was_sent
      # The web app's client will send no history again, and this session has no records of the old.
      - then: {said: '"said-<n>-{{nonce}}", ', sandbox: warm}
  - name: invoke_as_json
    kind: change
    when: {sandbox: warm, saved: "yes", reset: ""}
    needs: [real_api, real_service]
    parts:
      - steps: |
          - request: POST /services/agent/v0/invoke
            body:
              session_id: "{{session}}"
              data: {parameters: {agent: "{{<agent>.agent}}"}, inputs: {messages: [{role: user, content: "json-<n>-{{nonce}} <text>"}]}}
            json:
              /data/outputs/messages/-1/content: {contains: ["json-<n>-{{nonce}}", "done-{{nonce}}"]}
              /data/outputs/stop_reason: {equals: end_turn}
      - *may_be_cold

  # None of these may change anything.
  - name: second_project
    kind: aside
    needs: [real_api, second_project]
    parts:
      - steps: |
          - request: POST /api/sessions/streams/
            key: second_project
            body: {session_id: "{{session}}", data: {inputs: {messages: [{role: user, content: Hi.}]}}}
          - request: DELETE /api/sessions/streams/?session_id={{session}}
            key: second_project
  - name: archive
    kind: aside
    when: {sandbox: warm}
    needs: [real_api]
    parts:
      - steps: |
          - request: POST /api/sessions/archive?session_id={{session}}
  - name: mistake
    kind: aside
    needs: [real_service]
    parts:
      - steps: |
          - request: POST /services/agent/v0/invoke
            body: {session_id: "{{session}}", data: {parameters: {agent: {harness: pi_core}}, inputs: {messages: [{role: user, content: Hi.}]}}}
            status: 4xx
