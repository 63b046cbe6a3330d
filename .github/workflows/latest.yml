# Runs .ci/real-parts with the latest release of one part at a time, so that a change in Agenta, Pi
# or the AI SDK shows here before it shows in a user's gate.
name: Latest releases

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        part: [agenta, pi, ai]
    defaults:
      run:
        shell: bash -leo pipefail {0}
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: tests/real_parts/environment.yml
          environment-name: parts
      - run: rustup update stable
      - run: .ci/pin-latest ${{ matrix.part }}
      - run: .ci/real-parts
