"""Updates one group of parameters at a time, as DeepSpeed's ZeRO does."""

import torch

torch.manual_seed(0)
model = torch.nn.Sequential(*(torch.nn.Linear(4, 4) for _ in range(3)))
optimizer = torch.optim.AdamW([{"params": layer.parameters()} for layer in model])
groups = optimizer.param_groups
for _ in range(6):
    for _ in range(2):
        model(torch.ones(4)).sum().backward()
    for group in groups:
        optimizer.param_groups = [group]
        optimizer.step()
    optimizer.param_groups = groups
    optimizer.zero_grad()
print(model(torch.ones(4)).tolist())
