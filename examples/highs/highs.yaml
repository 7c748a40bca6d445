title: Releases of HiGHS on generated integer programs
results: ["runs/{algorithm}.csv"]
measures:
  time: {direction: minimize, unit: s, limit: 10}
  objective: {direction: minimize, accept: [timeout]}
analyses:
  - {kind: release_gate, objective: objective}
  - runtime
  - performance_profile
