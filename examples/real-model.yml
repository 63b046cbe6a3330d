# Gates each pull request's preview with a real model. It needs two secrets and nothing hosted.
#
# Once, and whenever a red run shows a change that is meant, make that run the standard:
#   gh run download RUN_ID --name agenta-gate --dir gate-runs/ci
#   agenta-gate accept gate-runs/ci
# Then commit snapshots/ and known-failures.yaml, so that their diff is reviewed with the change.
name: Release gate

on: pull_request

permissions:
  contents: read

jobs:
  preview:
    runs-on: ubuntu-latest
    outputs:
      url: ${{ steps.deploy.outputs.url }}
    steps:
      # Replace this step with your own deployment. The gate waits for it to come up.
      - id: deploy
        env:
          NUMBER: ${{ github.event.number }}
        run: echo "url=https://pr-$NUMBER.preview.example.com" >> "$GITHUB_OUTPUT"

  gate:
    needs: preview
    # A skipped job counts as passed, so this one runs, and fails, when there is no preview.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write
    steps:
      # It holds what you have accepted, and the release, in api/pyproject.toml.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: gate
        uses: OWNER/agenta-gate@main
        with:
          url: ${{ needs.preview.outputs.url }}
          admin-key: ${{ secrets.AGENTA_AUTH_KEY }}
          provider-key: ${{ secrets.OPENAI_API_KEY }}
      - name: Post the summary on the pull request
        if: ${{ !cancelled() && steps.gate.outputs.runs-dir != '' }}
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
          RUNS: ${{ steps.gate.outputs.runs-dir }}
        run: gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNS"/*/summary.md
