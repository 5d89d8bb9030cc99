import pytest
import torch

from ltmm.models.optimizer import MuonAdamW, orthogonalize


@pytest.mark.parametrize("size", [(16, 64), (64, 16)])
def test_singular_values_go_towards_one(size):
    torch.manual_seed(0)
    matrices = torch.randn(3, *size) * torch.logspace(1, 2, size[1])
    values = torch.linalg.svdvals(orthogonalize(matrices, torch.float32))
    assert 0.6 < values.min() < values.max() < 1.3


@pytest.mark.parametrize("tall", [False, True])
def test_each_strip_is_orthogonalized_alone(tall):
    torch.manual_seed(0)
    wide = torch.randn(2, 16, 64) * torch.logspace(0, 2, 16)[:, None]
    expected = torch.cat([orthogonalize(half, torch.float32) for half in wide.split(8, 1)], 1)
    found = orthogonalize(wide.mT if tall else wide, torch.float32, strip=8)
    torch.testing.assert_close(found.mT if tall else found, expected)
    assert torch.equal(orthogonalize(wide, torch.float32, strip=5), orthogonalize(wide, torch.float32))


def test_matrices_get_the_same_step_together_as_in_turn(monkeypatch):
    torch.manual_seed(0)
    starts, gradients = torch.randn(2, 3, 8, 8)
    results = []
    for cached in 64, 1000:
        monkeypatch.setattr("ltmm.models.optimizer._CACHED_NUMBERS", cached)
        parameters = [torch.nn.Parameter(start.clone()) for start in starts]
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient
        MuonAdamW([{"params": parameters, "muon": True}], torch.float32, fused=False).step()
        results.append(torch.stack(parameters))
    torch.testing.assert_close(*results)
    assert (results[0] != starts).any(dim=(1, 2)).all()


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
