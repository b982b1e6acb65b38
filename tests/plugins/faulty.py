"""A small network that counts its training steps in a file, and can be made to fail at one."""

import os
import signal
import time
from pathlib import Path

import torch
from torch import nn


class Faulty(nn.Sequential):
    def __init__(self, num_classes, image_size, fault):
        layers = [nn.Conv2d(3, 8, 5, 4), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Dropout(0.3)]
        super().__init__(*layers, nn.Linear(8 * (image_size // 4 - 1) ** 2, num_classes))
        self.fault, self.steps = fault, 0

    def forward(self, images):
        if self.training:
            self.steps += 1
            with open("steps.log", "a") as log:
                print(os.getpid(), len(images), torch.get_num_threads(), file=log)
            if self.steps == 7 and Path(self.fault).exists():
                self.fail()
        return super().forward(images)

    def fail(self):
        if self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "kill_slot":
            Path(self.fault).unlink()
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(600)
        if self.fault == "interrupt":
            raise SystemExit  # as SIGTERM does
        if self.fault == "memory":
            torch.empty(2**60, dtype=torch.uint8)
        if self.fault == "diverge":
            self[0].weight.data.fill_(torch.nan)
        if self.fault == "hang":
            Path("hanging").write_text(str(os.getpid()))
            while Path(self.fault).exists():
                time.sleep(0.05)
