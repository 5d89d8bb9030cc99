"""The device, the precision that suits it, and the few things that processes must agree on."""

import atexit
import logging
import math
import os
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import torch
import torch.distributed as distributed
from lightning_fabric import Fabric

from ltmm.config import HardwareSettings
from ltmm.errors import LtmmError, describe
from ltmm.process import while_working

log = logging.getLogger(__name__)
T = TypeVar("T")


def _limit_memory() -> None:
    """Torch reads these at its first operation."""
    # Its CPU kernels keep a plan for each tensor shape, 1,024 by default. Length buckets seldom repeat a
    # shape, and the stale plans fragment the heap until training takes twice the memory.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "48")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
    # For the same reason, fixed-size blocks on a GPU would reserve half as much again as is used.
    # Every torch that we allow reads the name with CUDA in it, and only the newer ones the other.
    if "PYTORCH_ALLOC_CONF" not in os.environ:
        os.environ.setdefault("PYTORCH_CUDA_ALLOC_CONF", "expandable_segments:True")


@cache
def usable_gpus() -> int:
    """Torch also lists a card that its build or the driver cannot run. Only an operation on it tells."""
    listed = torch.cuda.device_count()
    if not listed:
        return 0
    _limit_memory()
    own = int(os.environ.get("LOCAL_RANK", os.environ.get("SLURM_LOCALID", 0))) % listed
    try:
        torch.ones(1, device=f"cuda:{own}").add(1).item()
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        log.warning("Torch lists a GPU, but cannot use it: %s", describe(error))
        return 0
    return listed


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to the device without waiting for the work that it has queued."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


@while_working
def without_cudnn_attention() -> Iterator[None]:
    """It builds a plan for each new shape, and length buckets seldom repeat one."""
    before = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(before)


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def gather(value: T) -> list[T]:
    """Every process's value, on every process."""
    if world_size() == 1:
        return [value]
    values: list[Any] = [None] * world_size()
    distributed.all_gather_object(values, value)
    return values


def on_first(work: Callable[[], T]) -> T:
    """Do `work` in the first process alone. The others wait, and get its result or its error."""
    if world_size() == 1:
        return work()
    outcome: list[Any] = [None, None]
    if rank() == 0:
        try:
            outcome[0] = work()
        except (LtmmError, OSError) as error:
            outcome[1] = error
    distributed.broadcast_object_list(outcome)
    if outcome[1]:
        raise outcome[1]
    return outcome[0]


def _stop_together(children: list[subprocess.Popen[Any]]) -> None:
    """On SIGTERM, end the processes that this one started. They would wait for it for ever."""

    def stop(number: int, frame: Any) -> None:
        for child in children:
            child.kill()
        os._exit(128 + number)

    signal.signal(signal.SIGTERM, stop)


def _leave_group() -> None:
    """A thread of gloo that outlives the interpreter aborts the process, after all its work is done."""
    if distributed.is_initialized():
        distributed.destroy_process_group()


class Hardware:
    def __init__(self, settings: HardwareSettings) -> None:
        _limit_memory()
        gpus = 0 if settings.accelerator == "cpu" else usable_gpus()
        self.accelerator = "cuda" if gpus or settings.accelerator == "cuda" else "cpu"
        self.devices, self.nodes = settings.devices, settings.nodes
        self._workers = settings.workers
        self.processes = self.devices * self.nodes
        if self.accelerator == "cuda" and gpus < self.devices:
            raise LtmmError(f"{self.devices} GPU(s) wanted, but torch can use {gpus}")
        self.precision: Any = (
            self._fastest_precision() if settings.precision == "auto" else settings.precision
        )

    def _fastest_precision(self) -> str:
        if self.accelerator == "cuda":
            return "bf16-mixed" if torch.cuda.is_bf16_supported(including_emulation=False) else "16-mixed"
        # Without the instructions, bf16 is emulated and slower than fp32.
        return "bf16-mixed" if torch.cpu._is_avx512_bf16_supported() else "32-true"

    def memory(self) -> float:
        """A worker's share of the GPU, in bytes. A CPU's memory is taken to suffice."""
        return self._gpu_memory() / self.workers() or math.inf

    def _gpu_memory(self) -> int:
        return torch.cuda.get_device_properties(0).total_memory if self.accelerator == "cuda" else 0

    def workers(self) -> int:
        """One Python process cannot launch kernels fast enough to keep a large GPU busy."""
        return 1 if self.parallel else self._workers or min(max(int(self._gpu_memory() / 26e9), 1), 4)

    def describe(self) -> str:
        if self.accelerator == "cuda":
            device = torch.cuda.get_device_name()
        else:
            device = f"{torch.get_num_threads()} CPU threads ({torch.backends.cpu.get_cpu_capability()})"
        return f"{world_size()} x {device}, {self.precision}"

    @property
    def parallel(self) -> bool:
        return self.processes > 1

    def launch(self) -> None:
        """Join the other processes, starting them unless torchrun or SLURM has. All run the same code."""
        if not self.parallel:
            return
        if not distributed.is_initialized():
            try:
                fabric: Any = Fabric(
                    accelerator=self.accelerator, strategy="ddp", devices=self.devices, num_nodes=self.nodes
                )
                fabric.launch()
            except (RuntimeError, ValueError) as error:
                raise LtmmError(f"the processes cannot be started: {describe(error)}") from error
            atexit.register(_leave_group)
            if children := getattr(fabric.strategy.launcher, "procs", []):
                _stop_together(children)
        if world_size() != self.processes:
            raise LtmmError(
                f"{self.processes} processes wanted, but {world_size()} run; start one task per device"
            )

    @property
    def device(self) -> torch.device:
        return (
            torch.device("cuda", torch.cuda.current_device())
            if self.accelerator == "cuda"
            else torch.device("cpu")
        )

    def autocast(self) -> AbstractContextManager[Any]:
        half = torch.float16 if self.precision == "16-mixed" else torch.bfloat16
        return torch.autocast(self.accelerator, half, enabled=self.precision != "32-true")


def exact_hardware(accelerator: Any = "cpu") -> Hardware:
    """One process in fp32, so that a result does not depend on the machine."""
    return Hardware(HardwareSettings(accelerator=accelerator, precision="32-true"))
