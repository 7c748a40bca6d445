# yaml-language-server: $schema=spec.schema.json
#
# A release gate. Drop each release's results into the folder as <version>.csv; this file
# never needs editing. `reportgen build` exits with status 3 if the latest release fails.
version: 1
title: Release report

results:                      # paths are relative to this file
  - "../examples/highs/runs/{algorithm}.csv"
solved: [optimal]             # every other status is unsolved

measures:
  time: {direction: minimize, unit: s, limit: 10}   # unsolved runs are charged the limit
  objective: {direction: minimize, accept: [timeout]}

analyses:
  - kind: release_gate
    baseline: previous
    candidate: latest
    max_slowdown: 0.05
    objective: objective      # a wrong answer fails the gate
    on_inconclusive: fail     # so that results that are cut short fail the job too
  - runtime
