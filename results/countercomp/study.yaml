# CounterComp on a converged model: every row trains on from `converged` for one more epoch. See docs/countercomp.md.
generator: {muon_strip: 48, encoder_lr: 2.5e-4, head_lr: 1.0e-3, epochs: 1, beam: 4}

experiments:
  converged: {generator: {encoder_lr: 5.0e-4, head_lr: 2.0e-3, epochs: 4}}
  none: &continued {start_from: converged, seeds: [1, 2, 3], baseline: converged}
  # The paper's distances, between the hidden states as they are. Its weight is 0.4.
  weight_04: &paper {<<: *continued, loss: countercomp, normalize: false, weight: 0.4, baseline: none}
  weight_01: {<<: *paper, weight: 0.1}
  weight_002: {<<: *paper, weight: 0.02}
  # What `countercomp.enabled=true` does.
  unit_vectors: {<<: *paper, normalize: true}

  # Operator sequences that training sees on five pages each.
  rare_converged: {split: compositional, generator: {encoder_lr: 5.0e-4, head_lr: 2.0e-3, epochs: 4}}
  rare_none: {split: compositional, start_from: rare_converged, seeds: [1], baseline: rare_converged}
