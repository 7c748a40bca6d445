title: Five classifiers on five data sets
results: [results.csv]
resampled: {role: instance, test_share: 0.37}  # bootstrap samples overlap
algorithms: [logistic, naive Bayes, 5-NN, tree, forest]
measures:
  error: {direction: minimize, label: error rate}
  time: {direction: minimize, unit: ms}
analyses:
  # Five data sets are too few for signed ranks, so means are tested.
  - {kind: comparison, measures: [error], test: t}
  - {id: speed, kind: comparison, measures: [time], test: t, scale: ratio}
  - summary
  - friedman
  - {id: accurate, kind: consensus, measures: [error]}
  - {id: overall, kind: consensus, weights: {measures: {error: 3}}}
  - {kind: domain_model, measures: [error]}
  - {kind: rank_stability, measures: [error]}
