title: Four heuristics for the knapsack problem
results: [results.csv]
instances: instances.csv
algorithms:
  - greedy
  - {name: swap, label: swap search}
  - multistart
  - annealing
measures:
  profit: {direction: maximize}
hypotheses:
  - {id: annealing-wins, algorithm: annealing, against: swap, gamma0: 0, p0: 0.5, p1: 0.35, ties: drop}
  - {id: greedy-is-close, algorithm: greedy, against: optimum, gamma0: 0.01, p0: 0.8, p1: 0.65, beta: 0.1}
analyses:
  - comparison
  - binomial_test
  - size_anova
  - sample_size
  - {kind: mixed_model, transform: relative}
  - consensus
