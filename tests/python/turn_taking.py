"""Steps on a stand-in for PyTorch, and logs each to $LOG. Its arguments say what else it does."""

import fcntl
import os
import socket
import sys
import threading
import time
from pathlib import Path

import torch

OPTIONS = dict(word.partition("=")[::2] for word in sys.argv[1:])
SIDE = Path.cwd().name
log = os.open(os.environ["LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def note(event):
    os.write(log, f"{event} {SIDE} {os.getpid()}\n".encode())


def tick_for_ever(name):
    while True:
        note(name)
        time.sleep(0.002)


note("start")
began = time.monotonic()
if "port" in OPTIONS:
    server = socket.socket(socket.AF_UNIX)
    server.bind("\0" + os.environ["LOG"][-100:])
if "lock" in OPTIONS:
    fcntl.flock(log, fcntl.LOCK_EX)
if "output" in OPTIONS:
    output = os.open(os.environ["LOG"] + ".csv", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
if "worker" in OPTIONS and (worker := os.fork()) == 0:
    tick_for_ever("worker")
if "session" in OPTIONS:
    if os.fork() != 0:
        sys.exit(os.wait()[1])
    os.setsid()
if "gpu" in OPTIONS:
    import stand_in_cuda

    time.sleep(float(OPTIONS.get("start_up", 0)))
    stand_in_cuda.start()
    note("context")
else:
    time.sleep(float(OPTIONS.get("start_up", 0)))

optimizer = torch.optim.Optimizer()
step_time = float(OPTIONS.get("step", 0.005))
ready = threading.Semaphore(0)
if "producers" in OPTIONS:

    def produce():
        while True:
            time.sleep(4 * step_time)
            ready.release()

    for _ in range(4):
        threading.Thread(target=produce, daemon=True).start()
        time.sleep(step_time)

due = 0.0
for step in range(int(OPTIONS.get("steps", 40))):
    if time.monotonic() - began > float(OPTIONS.get("until", "inf")):
        break
    note("step")
    if "output" in OPTIONS:
        os.write(output, f"{os.getpid()} {step}\n".encode())
    if "producers" in OPTIONS:
        ready.acquire()
    else:
        time.sleep(step_time * (6 if "stall" in OPTIONS and step % 6 == 0 else 1))
    if "timer" in OPTIONS and time.monotonic() > due:
        time.sleep(4 * step_time)
        due = time.monotonic() + float(OPTIONS["timer"])
    if "gpu" in OPTIONS:
        stand_in_cuda.launch()
    if OPTIONS.get("gpu") != "unmarked":
        torch.autograd.forward()
        optimizer.step()
note("end")
if "worker" in OPTIONS:
    os.kill(worker, 9)
