"""Machines that the tests do not have, imitated, and a process that is not ltmm's own."""

import gc
import logging
import os
import subprocess
import sys
import warnings

import lightgbm
import pytest
import torch
import transformers

from ltmm import Ensemble, LtmmError, cli, hardware, read_examples
from ltmm.config import HardwareSettings
from ltmm.pipeline.run import Run, Stage
from ltmm.pipeline.schedule import run_stages
from ltmm.process import rare_collections
from ltmm.retrievers.lexical import LexicalRetriever


def test_one_device_trains_inside_a_slurm_job_of_several_tasks(train, monkeypatch):
    for name, value in {"NTASKS": "4", "JOB_NAME": "job", "JOB_ID": "1", "PROCID": "0"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    _, folder, _ = train("baseline", 8, epochs=1)
    assert (folder / "model.safetensors").exists()


@pytest.fixture
def unusable_gpu(monkeypatch):
    def no_kernel():
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "_lazy_init", no_kernel)
    if hasattr(hardware, "usable_gpus"):
        monkeypatch.setattr(hardware, "usable_gpus", hardware.usable_gpus.__wrapped__)


def test_a_gpu_that_cannot_run_is_passed_over(unusable_gpu, caplog):
    assert hardware.Hardware(HardwareSettings()).accelerator == cli.default_profile() == "cpu"
    assert "cannot use it" in caplog.text
    with pytest.raises(LtmmError, match="torch can use 0"):
        hardware.Hardware(HardwareSettings(accelerator="cuda"))


def test_a_stage_that_freed_the_gpu_still_records_its_peak(tmp_path, monkeypatch):
    answers = {"is_initialized": True, "memory_allocated": 0, "max_memory_allocated": 2e9}
    answers |= {"max_memory_reserved": 3e9, "empty_cache": None, "reset_peak_memory_stats": None}
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda answer=answer: answer)
    run_stages([Stage("first", lambda path: {"length": path.write_text("done")})], Run(tmp_path), workers=1)
    assert Run(tmp_path).read().entries["first"]["details"]["peak_gpu_memory_gb"] == 3


@pytest.mark.parametrize(
    ("own", "expected"), [({}, "expandable_segments:True"), ({"PYTORCH_ALLOC_CONF": "backend:native"}, None)]
)
def test_the_allocator_is_set_by_the_name_that_every_torch_reads(monkeypatch, own, expected):
    monkeypatch.setattr(os, "environ", dict(own))
    hardware.Hardware(HardwareSettings(accelerator="cpu"))
    assert os.environ.get("PYTORCH_CUDA_ALLOC_CONF") == expected


def test_lightgbm_gets_one_thread_on_macos(finished, monkeypatch):
    limits = []
    monkeypatch.setattr(lightgbm.basic._LIB, "LGBM_SetMaxThreads", limits.append)
    for platform, expected in ("linux", []), ("darwin", [1]):
        monkeypatch.setattr(sys, "platform", platform)
        LexicalRetriever.load(finished / "models" / "lexical")
        assert limits == expected


WITHOUT_OPENMP = """
import ctypes, sys
def load(name, original=ctypes.cdll.LoadLibrary):
    if "lightgbm" in name:
        raise OSError("Library not loaded: @rpath/libomp.dylib")
    return original(name)
ctypes.cdll.LoadLibrary = load
import ltmm.boosting
"""


def test_a_missing_openmp_is_named():
    ended = subprocess.run([sys.executable, "-c", WITHOUT_OPENMP], capture_output=True, text=True)
    assert "LtmmError: LightGBM cannot be loaded without OpenMP" in ended.stderr


def process_settings():
    libraries = "pytorch_lightning", "lightning_fabric", "huggingface_hub", "transformers"
    return {
        "levels": [logging.getLogger(name).level for name in libraries],
        "warnings": list(warnings.filters),
        "bars": transformers.logging.is_progress_bar_enabled(),
        "collector": gc.get_threshold(),
        "cudnn": torch.backends.cuda.cudnn_sdp_enabled(),
    }


def test_the_users_process_keeps_its_settings(finished, small, caplog):
    caplog.set_level(logging.INFO, "pytorch_lightning")
    before = process_settings()
    Ensemble(finished).predict(read_examples(small / "test.json")[:1])
    assert process_settings() == before


def test_calls_that_overlap_as_threads_do_give_the_collector_back():
    before = gc.get_threshold()
    calls = rare_collections(), rare_collections()
    for call in calls:
        call.__enter__()
    for call in calls:
        assert gc.get_threshold() != before
        call.__exit__(None, None, None)
    assert gc.get_threshold() == before
