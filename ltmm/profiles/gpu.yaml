# One GPU. Figures are in docs/results.md.
# The recipe is fixed, so validation only has to fit a dozen weights, and the rest of the data can train.
split: {valid_size: 300}
drills: 2400
reranker: {enabled: true, trees: 1000}

retriever:
  encoder: FacebookAI/roberta-base
  optimizer: muon
  batch_size: 96
  encoder_lr: 1.5e-4
  head_lr: 1.0e-3
  shortlist: 10
  shortlist_floor: 0.005
  negatives: 2
retrievers:
  baseline: {}
  prompt: {}
  contextual: {max_tokens: 384, batch_size: 32}

generator:
  encoder: FacebookAI/roberta-large
  optimizer: muon
  epochs: 7
  keep: last
  batch_size: 48
  encoder_lr: 1.5e-4
  head_lr: 1.0e-3
  input_dropout: 0.08
  max_tokens: 320
  top_k: 3
  density: 6.0e-4
  operand_loss: 1.0
  beam: 12
# The members differ in what they see, so that they make different mistakes.
generators:
  lstm_base: {kind: lstm, encoder: FacebookAI/roberta-base, encoder_lr: 2.0e-4, epochs: 9}
  lstm: {}
  transformer: {abstract_numbers: false}
  numbers_only: {abstract_numbers: false}
