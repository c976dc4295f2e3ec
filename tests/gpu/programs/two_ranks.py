"""Data-parallel training under torchrun. The rank in $STRAGGLER also waits for a slow loader."""

import os
import time

import torch
import torch.distributed as dist
from torch.utils.data import DataLoader, Dataset


class Samples(Dataset):
    def __len__(self):
        return 12

    def __getitem__(self, index):
        if os.environ["RANK"] == os.environ.get("STRAGGLER"):
            time.sleep(0.02)
        return torch.ones(256, 256)


# NCCL refuses two ranks on one GPU, unless it takes them for two hosts.
os.environ.update(
    NCCL_HOSTID=f"node{os.environ['RANK']}",
    NCCL_NET="Socket",
    NCCL_SOCKET_IFNAME="lo",
    NCCL_MNNVL_ENABLE="0",
    NCCL_NVLS_ENABLE="0",
)
dist.init_process_group(os.environ.get("BACKEND", "gloo"))
torch.cuda.set_device(dist.get_rank() % torch.cuda.device_count())
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(256, 256).cuda())
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for batch in DataLoader(Samples()):
    optimizer.zero_grad()
    model(batch.cuda()).mean().backward()
    optimizer.step()
dist.destroy_process_group()
