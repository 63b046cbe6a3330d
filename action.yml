name: agenta-gate
description: Runs agenta-gate's journeys against an Agenta deployment, and fails unless they pass. It reads your snapshots, known failures and journeys, and Agenta's release, from the job's checkout.

inputs:
  url:
    description: The deployment's URL. It may end in /, /w or /api.
    required: true
  admin-key:
    description: The deployment's admin key, to run in a throw-away account.
  api-key:
    description: A project's API key, in place of the admin key.
  project-id:
    description: The project of that API key.
  provider-key:
    description: A key for the cell's model provider (OpenAI by default), for the throw-away account.
  model-url:
    description: The hosted scripted model's URL, ending in /v1, in place of a provider key.
  model-key:
    description: The scripted model's key.
  baseline:
    description: An earlier run's folder, or its downloaded artifact. The reports then say what changed.
  args:
    description: Further arguments of `agenta-gate run`, split at white space. Quotes mean nothing.
  artifact-name:
    description: The name of the uploaded run folder. Each use in a workflow needs its own.
    default: agenta-gate

outputs:
  runs-dir:
    description: The folder that holds the run's folder.
    value: ${{ steps.gate.outputs.runs-dir }}

# Inputs reach a shell only as variables, so nothing in a URL or a key is ever run.
runs:
  using: composite
  steps:
    - id: prepare
      name: Check the URL and identify this version of the gate
      shell: bash
      env:
        URL: ${{ inputs.url }}
      run: |
        # GitHub does not enforce `required`, and a lost output is an empty string.
        if [[ -z ${URL//[[:space:]]/} ]]; then
          echo "::error title=agenta-gate::The url input is empty, so there is nothing to test."
          exit 2
        fi
        # hashFiles sees only the workspace, and the action's checkout is outside it.
        cd "$GITHUB_ACTION_PATH"
        sum=$(find . \( -name .git -o -path ./target \) -prune -o -type f -exec shasum -a 256 {} + |
          LC_ALL=C sort | shasum -a 256)
        echo "key=agenta-gate-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-${sum%% *}" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/agenta-gate
        key: ${{ steps.prepare.outputs.key }}

    - name: Build the gate
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
        rustup toolchain install "$rust" --profile minimal --no-self-update
        cargo "+$rust" install --path . --locked --no-default-features --force \
          --root "$RUNNER_TEMP/agenta-gate" --target-dir "$RUNNER_TEMP/agenta-gate-build"

    # Saved before the run, because a job that fails saves no cache at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/agenta-gate
        key: ${{ steps.prepare.outputs.key }}

    - id: gate
      name: Run the journeys
      shell: bash
      env:
        AGENTA_BASE: ${{ inputs.url }}
        AGENTA_AUTH_KEY: ${{ inputs.admin-key }}
        AGENTA_API_KEY: ${{ inputs.api-key }}
        AGENTA_PROJECT_ID: ${{ inputs.project-id }}
        GATE_MODEL_URL: ${{ inputs.model-url }}
        GATE_MODEL_KEY: ${{ inputs.model-key }}
        PROVIDER_KEY: ${{ inputs.provider-key }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
      run: |
        runs=$(mktemp -d "$RUNNER_TEMP/gate-runs.XXXXXX")
        echo "runs-dir=$runs" >> "$GITHUB_OUTPUT"
        read -ra args <<< "${ARGS//$'\n'/ }"
        if [[ -n $PROVIDER_KEY ]]; then
          args=(--provider-key-var PROVIDER_KEY "${args[@]}")
        fi
        # Only Agenta's own file counts: another project's low version would skip journeys.
        if [[ -z ${GATE_RELEASE:-} ]] && grep -qs '^description = "Agenta API"' api/pyproject.toml; then
          GATE_RELEASE=v$(sed -n '/^version = /{s/^[^"]*"\([^"]*\)".*/\1/p;q;}' api/pyproject.toml)
          export GATE_RELEASE
        fi
        if [[ -n $BASELINE ]]; then
          # An artifact holds the run's folder. The first run of a workflow has no artifact yet.
          baseline=
          for manifest in "$BASELINE"/*/run.json "$BASELINE"/run.json; do
            if [[ -f $manifest ]]; then baseline=${manifest%/run.json}; fi
          done
          if [[ -n $baseline ]]; then
            args=("--baseline=$baseline" "${args[@]}")
          else
            echo "::warning title=agenta-gate::The baseline input holds no run, so nothing is compared."
          fi
        fi
        # exec lets a cancelled job's signal reach the gate, which then removes its account.
        exec "$RUNNER_TEMP/agenta-gate/bin/agenta-gate" run --target live --runs-dir "$runs" "${args[@]}"

    - name: Upload the run folder
      if: always() && steps.gate.outputs.runs-dir != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.gate.outputs.runs-dir }}
        if-no-files-found: ignore

    - id: advice
      name: Say how to accept the run
      if: failure() && steps.gate.outputs.runs-dir != ''
      shell: bash
      env:
        ARTIFACT: ${{ inputs.artifact-name }}
      run: |
        {
          printf '\nTo accept this run, in a checkout of its branch:\n\n'
          printf '    gh run download %q --name %q --dir gate-runs/ci-%q\n' \
            "$GITHUB_RUN_ID" "$ARTIFACT" "$GITHUB_RUN_ID"
          printf '    agenta-gate accept gate-runs/ci-%q\n' "$GITHUB_RUN_ID"
        } >> "$GITHUB_STEP_SUMMARY"
