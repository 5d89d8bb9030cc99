# One small generator and the reranker: a quick recipe for comparing folds, blends and rerankers. See docs/results.md.
split: {method: random}
reranker: {enabled: true, trees: 600}
retrievers: {}

generator:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  optimizer: muon
  epochs: 2
  keep: last
  batch_size: 32
  encoder_lr: 5.0e-4
  head_lr: 2.0e-3
  top_k: 1
  density: 1.5e-3
  operand_loss: 1.0
  beam: 12
generators: {lstm: {}}
