# One GPU. Figures are in docs/results.md.
reranker: {enabled: true}

retriever:
  encoder: FacebookAI/roberta-base
  optimizer: muon
  batch_size: 64
  encoder_lr: 1.0e-4
  head_lr: 1.0e-3
  shortlist: 10
  shortlist_floor: 0.005
retrievers:
  baseline: {}
  prompt: {}
  contextual: {max_tokens: 384, batch_size: 32, epochs: 2}

generator:
  encoder: FacebookAI/roberta-large
  optimizer: muon
  epochs: 5
  keep: last
  batch_size: 32
  encoder_lr: 6.0e-5
  head_lr: 1.0e-3
  max_tokens: 320
  top_k: 3
  density: 5.0e-4
  operand_loss: 1.0
  beam: 12
generators: {lstm: {}, numbers_only: {}, transformer: {}}
