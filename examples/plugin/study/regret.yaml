title: Three schedulers on eight problems
results: runs.log
measures:
  makespan: {direction: minimize, unit: min}
analyses:
  - comparison
  - {kind: regret, tolerance: 2}
