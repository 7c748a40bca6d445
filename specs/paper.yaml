# yaml-language-server: $schema=spec.schema.json
#
# An appendix for a paper. Copy this file, point `results` at your own, and run
#   reportgen build paper.yaml --format pdf,latex,docx
version: 1
title: Computational results
layout: brief                 # about two pages of a paper; `full` has every detail
paper: a4                     # or letter
nouns: {algorithm: heuristic} # your own words; also for instance, run and dataset

results:                      # paths are relative to this file
  - path: ../examples/knapsack/results.csv
    where: {dataset: strong}  # keep only these rows
instances: ../examples/knapsack/instances.csv   # sizes and optima; optional
select: {size: {min: 100}}    # restricts the whole study

algorithms:                   # selects and orders; a label is what the document prints
  - greedy
  - {name: swap, label: swap search}
  - annealing

measures:
  profit:
    direction: maximize       # or minimize
    digits: 1                 # decimals; `percent: true` prints shares as percentages
    aggregate: mean           # over the runs on one instance: mean, median, best or worst

hypotheses:
  - id: mostly-better
    algorithm: swap
    against: greedy           # or: optimum
    gamma0: 0.001             # better by at least 0.1% ...
    case: at_least            # ... on at least ...
    p0: 0.7                   # ... 70% of instances
    p1: 0.5                   # the true share that should refute the claim

analyses:                     # the brief layout prints one table or figure of each
  - binomial_test
  - {kind: comparison, note: "Your own *Markdown* can go here."}
  - friedman
  - {kind: results_table, rows: classes}   # or `algorithms`, for mean ± sd
