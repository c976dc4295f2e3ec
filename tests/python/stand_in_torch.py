"""As much of PyTorch's shape as the hook relies on. Tests install it as torch/__init__.py."""

from types import SimpleNamespace


class Fetcher:
    def fetch(self, items):
        return next(items)


class Iterator:
    def __init__(self, loader):
        self.items = iter(loader.dataset)

    def __next__(self):
        return Fetcher().fetch(self.items)


class DataLoader:
    num_workers = 0
    pin_memory = False

    def __init__(self, dataset, batch_size=1):
        self.dataset = dataset
        self.batch_size = batch_size

    def __iter__(self):
        return Iterator(self)


class Optimizer:
    def __init__(self):
        if not hasattr(self.step, "hooked"):
            type(self).step = self.profile_hook_step(type(self).step)
            type(self).step.hooked = True

    @staticmethod
    def profile_hook_step(func):
        return func

    def step(self):
        return "stepped"


class Autograd:
    nodes = 0

    def forward(self):
        self.nodes += 1

    def _get_sequence_nr(self):
        return self.nodes


autograd = Autograd()
fetch = SimpleNamespace(_MapDatasetFetcher=Fetcher, _IterableDatasetFetcher=Fetcher)
optim = SimpleNamespace(Optimizer=Optimizer)
utils = SimpleNamespace(
    data=SimpleNamespace(
        DataLoader=DataLoader,
        dataloader=SimpleNamespace(_BaseDataLoaderIter=Iterator),
        _utils=SimpleNamespace(fetch=fetch),
    )
)
