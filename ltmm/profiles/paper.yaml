# The papers' own settings, without our additions. Where LTMM is silent, FinQANet's are used.
# It needs GPUs and days. docs/papers.md says where each value comes from.
lexical: {stacked: false}
countercomp: {enabled: true, weight: 0.4, pairs: 5, margin: adaptive, normalize: false}
vote: {by: program}

retriever:
  <<: &published
    encoder: FacebookAI/roberta-large
    row_style: finqanet
    features: false
    abstract_numbers: false
    max_tokens: 512
    pad_to_max: true
    frozen_epochs: 10
    train_embeddings: true
    batch_size: 16
    attention_dropout: 0.1
  epochs: 20
  encoder_lr: 2.0e-5
  head_lr: 2.0e-5
  shortlist: null
  negatives: 3
  window: 8
retrievers: {baseline: {}, prompt: {}, contextual: {}}

generator:
  <<: *published
  epochs: 50
  encoder_lr: 5.0e-5
  head_lr: 5.0e-5
  top_k: 3
  positive_only: true
  noise: 0.0
  width: 1024
  relations: false
  beam: 1
generators: {lstm: {}, numbers_only: {}, transformer: {}}

hardware: {precision: 32-true}
