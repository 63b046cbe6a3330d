# The programs that Pi and the agenta package run on. Pi would download rg and fd if they were missing.
channels: [conda-forge]
dependencies:
  - fd-find=10.4.2
  - nodejs=24.16.0
  - python=3.13.16
  - ripgrep=15.2.0
  - uv=0.12.21
