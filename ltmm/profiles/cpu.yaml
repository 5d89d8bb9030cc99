# Two CPU cores. Figures are in docs/results.md.
reranker: {enabled: true}

retriever:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  batch_size: 32
  encoder_lr: 1.5e-4
  negatives: 1
retrievers:
  baseline: {}
  # MiniLM has no masked-language-model head. This encoder costs three times as much, so it reads less.
  prompt: {encoder: distilbert/distilroberta-base, encoder_lr: 5.0e-5, shortlist: 3}
  contextual: {batch_size: 16}

generator:
  encoder: sentence-transformers/all-MiniLM-L12-v2
  optimizer: muon
  batch_size: 32
  encoder_lr: 4.0e-4
  head_lr: 2.0e-3
  top_k: 1
  density: 1.5e-3
  operand_loss: 1.0
  beam: 12
generators:
  lstm: {epochs: 6}
  numbers_only: {epochs: 1, start_from: lstm, encoder_lr: 2.5e-4, head_lr: 1.5e-3}
  transformer: {epochs: 5, encoder: sentence-transformers/all-MiniLM-L6-v2, encoder_lr: 5.0e-4}
