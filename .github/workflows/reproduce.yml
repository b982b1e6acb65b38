name: reproduce

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  paper:
    name: ${{ matrix.paper }}
    runs-on: ubuntu-latest
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        paper: [gamnet, dance, lso, natya, identity]
    env:
      PAPER: ${{ matrix.paper }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      # The data is not cached, so that each run also tests its address.
      - id: rerun
        run: make rerun
      - if: ${{ !cancelled() && steps.rerun.outcome != 'skipped' }}
        run: make drift
      - if: ${{ !cancelled() && steps.rerun.outcome != 'skipped' }}
        run: make fresh-site
      # Only the public site leaves the runner: the runs themselves hold pictures of the data.
      - if: ${{ !cancelled() && steps.rerun.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.paper }}-site
          path: outputs/${{ matrix.paper }}-site
