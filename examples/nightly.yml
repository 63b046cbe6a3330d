# Each night, runs the suite on a deployment of main, and then tries random sessions for half an hour.
name: Nightly exploration

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  explore:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      GATE_HAS: store
    steps:
      # It holds your known failures.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # This also builds the gate.
      - uses: OWNER/agenta-gate@main
        with:
          url: ${{ vars.STAGING_URL }}
          admin-key: ${{ secrets.AGENTA_AUTH_KEY }}
          model-url: ${{ vars.GATE_MODEL_URL }}
          model-key: ${{ secrets.GATE_MODEL_KEY }}
      - name: Explore
        if: ${{ !cancelled() }}
        env:
          AGENTA_BASE: ${{ vars.STAGING_URL }}
          AGENTA_AUTH_KEY: ${{ secrets.AGENTA_AUTH_KEY }}
          GATE_MODEL_URL: ${{ vars.GATE_MODEL_URL }}
          GATE_MODEL_KEY: ${{ secrets.GATE_MODEL_KEY }}
        run: exec "$RUNNER_TEMP/agenta-gate/bin/agenta-gate" explore --seconds 1800 --max-findings 10
      - name: Upload each finding's journey
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: explored
          path: explored
          if-no-files-found: ignore
