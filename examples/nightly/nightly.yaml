title: Nightly benchmark (simulated)
results:
  - path: results.csv
    columns: {algorithm: night}
measures:
  time: {direction: minimize, unit: s, limit: 600}
analyses:
  - {kind: release_gate, baseline: recent, borderline: 0.67, on_incomplete: fail}
  - release_history  # with `fail_on_regression: true`, this build would exit with status 3
