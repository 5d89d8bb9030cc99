import pytest
import torch

from ltmm.models.optimizer import MuonAdamW, orthogonalize


@pytest.mark.parametrize("size", [(16, 64), (64, 16)])
def test_singular_values_go_towards_one(size):
    torch.manual_seed(0)
    matrices = torch.randn(3, *size) * torch.logspace(1, 2, size[1])
    values = torch.linalg.svdvals(orthogonalize(matrices, torch.float32))
    assert 0.6 < values.min() < values.max() < 1.3


def test_other_groups_get_plain_adamw():
    torch.manual_seed(0)
    start, gradient = torch.randn(2, 8, 8)
    muon, other, plain = (torch.nn.Parameter(start.clone()) for _ in range(3))
    groups = [{"params": [muon], "muon": True}, {"params": [other], "muon": False}]
    for optimizer in MuonAdamW(groups, torch.float32, fused=False), torch.optim.AdamW([plain]):
        muon.grad = other.grad = plain.grad = gradient
        optimizer.step()
    assert torch.equal(other, plain)
    assert not torch.allclose(muon, plain, atol=1e-4, rtol=0)
    assert ((muon - start) * gradient).sum() < 0
