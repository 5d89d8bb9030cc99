# Every stage on the synthetic sample, with a tiny untrained encoder. Downloads nothing.
split: {valid_size: 100}
lexical: {trees: 30}
reranker: {enabled: true, trees: 30, candidates: 4}
countercomp: {enabled: true}

retriever: &tiny
  encoder: tiny
  train_embeddings: true
  encoder_lr: 2.0e-3
  head_lr: 3.0e-3
  dropout: 0.0
  epochs: 3
retrievers: {baseline: {}, prompt: {}, contextual: {}}

generator:
  <<: *tiny
  epochs: 8
  width: 64
generators: {lstm: {}, numbers_only: {}, transformer: {}}
