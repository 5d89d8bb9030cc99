# One GPU. Batches are small and accumulated, for cards with 16 GB.
reranker: {enabled: true}

retriever:
  encoder: FacebookAI/roberta-base
  batch_size: 32
  encoder_lr: 3.0e-5
  head_lr: 4.0e-4
  epochs: 2
  shortlist: 12
  shortlist_floor: 0.002
retrievers:
  baseline: {}
  prompt: {}
  contextual: {max_tokens: 448, batch_size: 16, epochs: 3}

generator:
  encoder: FacebookAI/roberta-large
  epochs: 10
  batch_size: 16
  accumulate: 2
  encoder_lr: 2.0e-5
  head_lr: 4.0e-4
  max_tokens: 320
  top_k: 3
  density: 5.0e-4
  operand_loss: 1.0
  beam: 12
generators: {lstm: {}, numbers_only: {}, transformer: {}}
