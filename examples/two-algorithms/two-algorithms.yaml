title: Algorithm A against algorithm B
results: [results.csv]
algorithms: [A, B]
measures:
  cost: {direction: minimize}
hypotheses:
  - {id: at-least-80, algorithm: A, against: B, gamma0: 0, p0: 0.8, p1: 0.6, beta: 0.1, case: 1}
analyses: [binomial_test, sample_size, comparison]
