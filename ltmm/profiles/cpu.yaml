# Two CPU cores. Figures are in docs/results.md.
split: {valid_size: 500}
reranker: {enabled: true, compose: true, trees: 1000}

# At this size the neural retrievers add little to the lexical one, so each gets a short epoch.
retriever:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  batch_size: 32
  encoder_lr: 1.5e-4
  negatives: 1
retrievers:
  baseline: {epoch_questions: 2000}
  # MiniLM has no masked-language-model head. This encoder costs three times as much, so it reads less.
  prompt: {encoder: distilbert/distilroberta-base, encoder_lr: 5.0e-5, shortlist: 3, epoch_questions: 600}
  contextual: {batch_size: 16, epoch_questions: 2000}

generator:
  encoder: FacebookAI/roberta-base
  optimizer: muon
  muon_strip: 96
  keep: last
  batch_size: 24
  encoder_lr: 1.7e-4
  head_lr: 1.2e-3
  top_k: 1
  density: 1.5e-3
  operand_loss: 1.0
  beam: 12
# Most of the time goes to one large model, which beats several small ones.
generators:
  lstm: {epochs: 4, epoch_questions: 5400}
  numbers_only: {start_from: lstm, epoch_questions: 600, encoder_lr: 3.0e-5, head_lr: 3.0e-4, density: 6.0e-4}
  transformer:
    encoder: sentence-transformers/all-MiniLM-L6-v2
    muon_strip: 48
    epochs: 2
    batch_size: 32
    encoder_lr: 5.0e-4
    head_lr: 2.0e-3
