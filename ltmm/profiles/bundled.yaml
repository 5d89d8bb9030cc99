# The model that ships in the package: one generator, quick enough for two cores. `make bundle` builds it.
drills: 3000
reranker: {enabled: true, trees: 1000}
retrievers: {}

generator:
  encoder: FacebookAI/roberta-base
  optimizer: muon
  epochs: 8
  keep: last
  batch_size: 32
  encoder_lr: 1.2e-4
  head_lr: 1.0e-3
  input_dropout: 0.05
  top_k: 2
  density: 1.2e-3
  operand_loss: 1.0
  beam: 12
generators: {lstm: {}}
