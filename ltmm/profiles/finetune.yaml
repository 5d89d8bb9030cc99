# The bundled model, trained on with your own labels. Figures are in docs/results.md.
lexical: {trees: 30}
reranker: {enabled: true, trees: 60}
retrievers: {}

generator:
  start_from: bundled
  optimizer: muon
  epochs: 4
  batch_size: 16
  encoder_lr: 6.0e-5
  head_lr: 3.0e-4
  input_dropout: 0.05
  top_k: 2
  density: 1.2e-3
  operand_loss: 1.0
  beam: 12
generators: {lstm: {}}
