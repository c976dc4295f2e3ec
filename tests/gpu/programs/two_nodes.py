"""Data-parallel training on two torchrun agents that share a GPU. Rank 1 has a slow loader."""

import os
import time

import torch
import torch.distributed as dist
from torch.utils.data import DataLoader, Dataset

RANK = int(os.environ["RANK"])
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Samples(Dataset):
    def __len__(self):
        return int(os.environ.get("STEPS", "16"))

    def __getitem__(self, index):
        time.sleep(0.04 if RANK == 1 else 0.002)
        return torch.ones(64, 256)


# NCCL refuses two ranks on one GPU, unless it takes them to be on two hosts.
os.environ.update(NCCL_HOSTID=f"node{RANK}", NCCL_NET="Socket", NCCL_SOCKET_IFNAME="lo")
os.environ.update(NCCL_P2P_DISABLE="1", NCCL_SHM_DISABLE="1", NCCL_IB_DISABLE="1")
os.environ.update(NCCL_NVLS_ENABLE="0", NCCL_MNNVL_ENABLE="0", GLOO_SOCKET_IFNAME="lo")
dist.init_process_group("nccl" if DEVICE == "cuda" else "gloo")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(256, 256).to(DEVICE))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for batch in DataLoader(Samples()):
    optimizer.zero_grad()
    loss = model(batch.to(DEVICE)).mean()
    loss.backward()
    optimizer.step()
    loss.item()
dist.destroy_process_group()
