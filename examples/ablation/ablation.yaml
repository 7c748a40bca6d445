title: What each component adds to a Q-learning agent
results:
  - path: results.csv
    columns: {instance: maze, algorithm: agent, run: seed, budget: steps}
instances:
  path: mazes.csv
  columns: {instance: maze, score_zero: random, score_one: shortest}
traces: {value: last, window: 3}
factors: [replay, traces, annealing]
nouns: {instance: maze, algorithm: agent}
measures:
  reward: {direction: maximize}
analyses: [factors, scores]
