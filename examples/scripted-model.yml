# Gates each pull request's preview with the scripted model, hosted once from the Dockerfile.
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
    steps:
      - uses: OWNER/agenta-gate@main
        with:
          url: ${{ needs.preview.outputs.url }}
          admin-key: ${{ secrets.AGENTA_AUTH_KEY }}
          model-url: ${{ vars.GATE_MODEL_URL }}
          model-key: ${{ secrets.GATE_MODEL_KEY }}
