title: Seven regression methods on the motorcycle data
results:
  - path: results.csv
    columns: {instance: sample}
algorithms: [nnet, lm, rpart, gamboost, gam, nls, loess]
measures:
  mse: {direction: minimize, label: mean squared error}
analyses:
  - comparison
  - {kind: summary, lines: true}
  - mixed_model
  - rank_stability
  - friedman
