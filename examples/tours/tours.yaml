title: Three local searches over time
results:
  - path: results.csv
    columns: {budget: moves}
algorithms: [descent, threshold, annealing]
measures:
  length: {direction: minimize, label: tour length}
analyses:
  - {kind: anytime, budgets: [1600, 6400, 25600, 102400], target: 0.02}
  - comparison
  - {kind: bayesian, scale: ratio, rope: 0.01}
