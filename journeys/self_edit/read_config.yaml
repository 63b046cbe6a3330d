about: An agent's read_config gives any part of its configuration, and says why a path leads nowhere.
claims: [self_edit.read]
tags: [self_edit, smoke]
needs: [real_api]
since: v0.113.0
# The journey plays the runner's part, which posts a platform tool's call to the API.
steps:
  - save: mine
    body:
      uri: "agenta:builtin:agent:v0"
      parameters:
        agent:
          instructions: {agents_md: "{{long *300}}"}
          skills: [{name: notes, description: Notes., body: x, files: [{path: a.md, content: "file-{{nonce}}"}]}]
          tools: [{type: client, name: pick}]
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [parameters, agent, {list: skills, key: notes}, {list: files, key: a.md}]}}
    json: {/call/status/code: {equals: STATUS_CODE_OK}, /call/data/content: {contains: ["file-{{nonce}}", "{{mine.id}}"], lacks: long}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [parameters, agent, {list: tools, key: pick}], run_is_draft: true}}
    json: {/call/status/code: {equals: STATUS_CODE_OK}, /call/data/content: {contains: [client, warnings]}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: []}, max_bytes: 1024}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: parameters, lacks: long long}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [parameters, agent, absent]}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: [target_not_found, instructions]}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [parameters, agent, {list: skills, key: absent}]}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: [item_not_found, notes]}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [parameters, agent, instructions, agents_md, deeper]}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: target_type_mismatch}}
  - request: POST /api/tools/call
    body:
      data:
        id: call
        function:
          name: tools.agenta.read_config
          arguments: {target: {workflow_variant_id: "{{mine.variant}}", path: [url]}}
    json: {/call/status/code: {equals: STATUS_CODE_ERROR}, /call/data/content: {contains: out_of_scope}}
