# yaml-language-server: $schema=spec.schema.json
#
# Results for reviewers. Send report.pdf or report.html: each carries the spec, the data and
# the results, and `reportgen verify` recomputes it from nothing else.
version: 1
title: Supplementary results
anonymous: true               # no output names the authors
embed_data: true              # only the columns and rows selected below are embedded

results:                      # paths are relative to this file
  - ../examples/classifiers/results.csv
resampled: {role: instance, test_share: 0.37}   # for folds and bootstrap samples only

measures:
  error: {direction: minimize, label: error rate}

analyses:
  - comparison
  - summary
  - {kind: friedman, posthoc: wilcoxon}   # one ranking for each data set
  - consensus                             # the order closest to those rankings
  - domain_model                          # what to expect on a new data set
