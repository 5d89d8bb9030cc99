# The default study at the size of docs/countercomp.md: a small encoder, for two epochs or for one.
generator: {encoder: sentence-transformers/all-MiniLM-L6-v2, encoder_lr: 5.0e-4, epochs: 1, beam: 4}

experiments:
  none: {seeds: [0, 1, 2], generator: {epochs: 2}}
  countercomp: {loss: countercomp, seeds: [0, 1, 2], generator: {epochs: 2}, baseline: none}
  compaqt: {loss: compaqt, generator: {epochs: 2}, baseline: none}
  fixed_margin: {loss: countercomp, margin: 1.0, generator: {epochs: 2}, baseline: countercomp}
  # With abstract numbers, the encoder would not see that an operand had changed.
  operands_none: {generator: {abstract_numbers: false}}
  operands: {loss: operands, generator: {abstract_numbers: false}, baseline: operands_none}

  retrieved_none: {facts: retrieved}
  retrieved_countercomp: {facts: retrieved, loss: countercomp, baseline: retrieved_none}
  retrieved_resplit: {facts: retrieved, split: adversarial}

  unseen_none: {split: compositional}
  unseen_compaqt: {split: compositional, loss: compaqt, baseline: unseen_none}
  unseen_countercomp: {split: compositional, loss: countercomp, baseline: unseen_none}

  tagop_none: {model: tagop}
  tagop_compaqt: {model: tagop, loss: compaqt, baseline: tagop_none}
  tagop_countercomp: {model: tagop, loss: countercomp, baseline: tagop_none}

  pvn_none: {model: pvn}
  pvn_compaqt: {model: pvn, loss: compaqt, baseline: pvn_none}
  pvn_countercomp: {model: pvn, loss: countercomp, baseline: pvn_none}

  short_shared: &short {loss: countercomp, questions: 960, generator: {epochs: 1, batch_size: 16}}
  short_literal: {<<: *short, loss: literal, baseline: short_shared}
