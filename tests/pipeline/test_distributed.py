"""Two CPU processes on loopback."""

import json
import os
import subprocess
import sys

from forked import ONE_THREAD_ON_LOOPBACK, run_script

from ltmm.cli import main

# Records what each process scores and trains on.
RECORDING = """
import json, os, torch
from ltmm.cli import main
from ltmm.generators.lstm import LstmGenerator as Model

def record(kind, content):
    with open(f"{kind}{torch.distributed.get_rank()}.jsonl", "a") as file:
        print(json.dumps(content), file=file)

def infer(self, batch, original=Model.infer):
    if len(batch.items) > 1:  # Each process answers the probe's one question by itself.
        record("scored", [item.question for item in batch.items])
    return original(self, batch)

def on_train_batch_end(self, output, batch, index):
    questions = [item.question for item in batch.items]
    weights = self.project.weight.sum().item()
    record("trained", [self.current_epoch, questions, list(self.loss_terms), weights])

Model.infer, Model.on_train_batch_end = infer, on_train_batch_end
main()
"""


def recorded(folder, kind):
    return [
        list(map(json.loads, (folder / f"{kind}{rank}.jsonl").read_text().splitlines())) for rank in (0, 1)
    ]


def test_two_processes_train_together_and_predict_as_one(small, quick, tmp_path):
    fewer = ["retrievers.prompt=null", "retrievers.baseline=null", "generators.numbers_only=null"]
    settings = [
        *quick,
        *fewer,
        "generator.frozen_epochs=1",
        "generator.batch_size=4",
        "split.method=official",
    ]
    command = ["submit", *settings, "hardware.devices=2", "--profile=demo", f"--data={small}", "--run=run"]
    assert run_script(RECORDING, *command, folder=tmp_path).status == 0
    first, second = recorded(tmp_path, "trained")
    for epoch in 0, 1:
        assert sorted(q for step in first + second if step[0] == epoch for q in step[1]) == list(range(64))
    assert [step[2:] for step in first] == [step[2:] for step in second]
    assert first[0][2] == ["countercomp"]

    for path in tmp_path.glob("scored*"):
        path.unlink()
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "script.py"]
    predict = ["predict", small / "test.json", "--model=run"]
    (tmp_path / "script.py").write_text(RECORDING)
    subprocess.run(
        [sys.executable, *torchrun, *predict, "--devices=2", "--output=two.json"],
        cwd=tmp_path,
        env=os.environ | ONE_THREAD_ON_LOOPBACK,
        check=True,
        timeout=400,
    )
    shares = [[q for batch in batches for q in batch] for batches in recorded(tmp_path, "scored")]
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == list(range(24))

    main(["predict", f"{small}/test.json", f"--model={tmp_path}/run", f"--output={tmp_path}/one.json"])
    assert (
        len({(tmp_path / name).read_text() for name in ("one.json", "two.json", "run/predictions.json")}) == 1
    )


TERMINATED = """
import os, signal, torch
from ltmm.cli import main
from ltmm.generators.lstm import LstmGenerator

def terminate(self, *arguments):
    if torch.distributed.get_rank() == 0:
        os.kill(os.getpid(), signal.SIGTERM)

LstmGenerator.on_before_backward = terminate
main()
"""


def test_sigterm_ends_both_processes(small, tmp_path):
    fewer = [f"retrievers.{name}=null" for name in ("baseline", "prompt", "contextual")]
    command = ["train", *fewer, "split.method=official", "hardware.devices=2", "--profile=demo"]
    ended = run_script(TERMINATED, *command, f"--data={small}", folder=tmp_path)
    assert ended.status == 143
    assert "Traceback" not in ended.errors
