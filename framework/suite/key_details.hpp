#pragma once

#include <string_view>

/// What the keys of a workload do, where their summaries in recipe.cpp do not say it all. The text
/// is Markdown: `perfgate list KEY` prints it, editors show it, and `ci/manual` makes a page of it.
namespace perfgate::suite_file::details {

inline constexpr std::string_view k_command = R"(
Words may be numbers or booleans. Quote a number whose spelling matters, since `3.10` is passed on
as `3.1`.

In a string such as `python3 train.py | tee log`, a failure of `train.py` makes the run invalid,
although the shell reports only that of `tee`. These are not failures: a command whose reader has
had enough, as in `yes | head`; status 1 from `grep`, `diff` or `cmp`; and any status in a
condition, after `!`, before `|| true`, in the background or in `$(...)`. Script files, and strings
with syntax that only bash has, need their own `set -o pipefail`.

Nothing that the command starts outlives it: what is left two seconds after its end is killed. An
idle server or pool of workers does no harm. A process that is still working, by taking a quarter
of a processor or waiting for a disk, makes the run invalid. If more processes than in the baseline
sleep on a timer or finish late, a gain in time is undecided until it is blessed.
)";

inline constexpr std::string_view k_setup = R"(
It runs in `cwd` and with `env`, and like the command it leaves no process behind. In a paired run
it runs on both sides. The base has only committed files, so `setup` must fetch any submodules, and
should build into the tree. If the base's `setup` installs code outside its tree, yours runs again
at the end, to put your code back.
)";

inline constexpr std::string_view k_paths = R"(
With `paths = ["model", "/src", "!/src/**/*.md"]`, `run --changed-since REF` skips the workload if
none of those files differs from that ref. A glob starts at the suite file's folder, or after a
slash at the top of the repository. `*` stays within a folder, `**` does not, and a folder stands
for all that is in it. `!` takes files out of the globs before it.

An added, deleted or untracked file is a change, and a moved one counts under both its names. Links
are followed. These count without being listed: the suite file, so that a change cannot choose its
own paths; the workload's baselines and traces; the files that its `command` and `setup` name; and
every link and submodule. If a glob matches no file in git, or git cannot compare, the workload
runs and a note says why.
)";

inline constexpr std::string_view k_window = R"(
- `"all"` lasts from a device's first operation to its last, or for a host workload, for the life
  of the process.
- `"steps"` covers the steps of the program's main loop, apart from their warm-up.
- `"nvtx:GLOB"` covers all NVTX ranges whose names match.
- `"profiler"` lasts from `cudaProfilerStart` to `cudaProfilerStop`. Host workloads cannot use it.

A window or range owns the work that any thread of its process launched while it was open, and it
lasts until that work has ended. Work with no record of its launch is placed by its start.

In the window `steps`, sums such as `kernel_time` are scaled so that the two sides compare per step.
To hold the number of steps too, budget `step_count`. If no steps can be trusted, the whole run is
measured and the report says so, but a run is invalid if the baseline or another run had steps.
)";

inline constexpr std::string_view k_skip_steps = R"(
By default each process's first two steps are left out. So are one or two steps that compile or
autotune, wherever they are; three or more recur, and all count. Of the first ten steps, those up to
the last that takes 50 ms and five times as long as any later one are left out too.

A number leaves out exactly so many. Reports spell that as `steps:skip=N`, and a baseline with
another number is not compared.
)";

inline constexpr std::string_view k_max_steps = R"(
It closes any window after so many steps. Once the window's records have arrived, perfgate sends
SIGTERM, and two seconds later SIGKILL, and the run counts as a success. That usually takes a
quarter of a second more, or up to 5,000 kernels if the GPU never rests.

Loading a model has loops too, so steps that no optimizer or earlier run vouches for must go on for
three seconds. `cpu_time` is unmeasured, and so is whatever the program would print at its end.
`PYTHONUNBUFFERED` is set, so that the log is whole.
)";

inline constexpr std::string_view k_runs = R"(
A gate takes `min` runs of each kind that it needs, and goes on towards `max` only while more runs
could decide a check. `bless` and `run --full` take `max`. If you give only one end, the other keeps
its default unless they would cross.
)";

inline constexpr std::string_view k_watch_device = R"(
perfgate reads each GPU's state through NVML before a run, and every 100 ms during it. It changes no
setting. A disturbed run is taken again after half a second, and its log is kept under a name such
as `run-2-discarded-1.log`. The fourth disturbed run makes the workload invalid.

A run is disturbed by thermal slowdown, the power brake, hardware slowdown in two samples, another
process that runs kernels or makes a context, or an untraced utilisation of 10% that lasts 1.2 s
before the launch. It is not disturbed by a power cap, by low clocks, or by a process that only
holds memory, such as a notebook. Another process's work can be missed if it is light, or shorter
than a second. Where one holds a context, perfgate watches for about 0.3 s after each run.

In a container that hides process ids, perfgate can only count the processes on the GPU. Under MPS
or MIG it does not judge them one by one, and with `source = "file"` it does not judge those that
start during the run. A workload that sends its work to a server that was already running needs
`watch_device = false`.
)";

inline constexpr std::string_view k_locate = R"(
`bless SUITE`, `calibrate` and `run --full` always take a run that records stacks, so that the
baseline has them. `run` takes one only if a check fails, is undecided or has no baseline. Its log
is `origins-1.log`. If it fails, the verdict stands, and the report says why no line is named.

It works under the probe, and for Python with `source = "host"`. With `traces`, a file from
`perfgate profile --trace stacks` serves.
)";

inline constexpr std::string_view k_turns = R"(
The first run has the machine to itself. Later runs that take a second or more to start do so at
once, are held before their windows, and are measured one by one while the others are stopped. As
many start as there are processors, up to 16, and as fit in 60% of the host's free memory and 80% of
the GPU's. If two do not fit in the GPU, as with JAX's defaults, they are held before they initialise
CUDA, unless what they do until then is timed. Times that the program prints include these pauses, so
runs are taken one by one under a budget on a printed figure or on `cpu_time`, and where there are
several ranks.

The sides of a paired run also hand over to each other every few steps. They run as whole processes
instead, and the report says why, if the program:

- has fewer than four turns' worth of steps, where a turn is at least about three steps and 6 ms;
- leaves a step's work on the GPU when a step ends, since its times then repeat without turns;
- waits for a DataLoader's workers in 2% of its window, or for anything else that a pause would be
  seen to hide. That check finds a wait of a few percent, or of about a tenth where other threads
  compute meanwhile, and does not find one that spins;
- does more on one side that goes by the clock, such as logging each second, since clocks go on in
  a pause. That is found once it has come up some twenty times in all turns together, if it stands
  out from the steps' noise; for rarer work of that kind, set `turns = false`;
- takes so much memory that two do not fit, has several processes at work, or writes code outside
  its tree;
- has a budget on a printed figure or on the GPU's sensors; or
- has too little of `--max-time` left for the one or two pairs that turns add.

Runs that were alive together are discarded, and the rest are taken one by one, if one of them fails
or hangs, if their work or their times differ from the first run's, or if two write the same file.
Their logs are kept as `together-discarded-N.log`. Set `turns = false` if runs harm each other
without such signs, say by changing the same input file, or if you budget a short wait for work
that began before the window.
)";

inline constexpr std::string_view k_counters = R"(
With `"explain"`, `bless` stores counters for the ten heaviest kernels, and a failed check of kernel
time reads them again for the slower ones. The suspects are instructions, bank conflicts,
uncoalesced loads and stores, and traffic to device memory. Each is weighed by how busy its hardware
unit is, times the share of its work that is new. If none accounts for a quarter of the added time,
the finding names a fall in tensor-core use or occupancy, or says that no counter explains it.
)";

inline constexpr std::string_view k_counter_launches = R"(
A profiled launch runs alone, and is replayed as often as the counters need. So only the first few
in the window are profiled for each kernel, device, launch shape and set of budgeted ranges. The
rest are taken to be like them, and the check says `extrapolated from 3 of 100 launches`.

Launches of one shape may do different work, as persistent GEMM kernels do, and a change in those
that are not profiled then goes unseen. The check says so when their counts or times differ. Raise
this number, and bless again. A budget is invalid if the program launches other kernels when it
runs more slowly.

Kernels that wait for peers would never end a replay. Those of NCCL, NVSHMEM and the common
all-reduce libraries are left out. Any other ends the run after 120 seconds, or after
`$PERFGATE_COUNTER_DEADLINE`, such as `10min`.
)";

inline constexpr std::string_view k_source = R"(
- `"probe"` traces CUDA.
- `"host"` needs no GPU, and measures times, memory, steps and NVTX ranges.
- `"file"` runs the command without the probe, and reads the file that it writes to
  `$PERFGATE_RESULTS`. That may be of any kind that `perfgate list` shows as an input.
- `"traces"` follows from the key `traces`.

`$PERFGATE_RESULTS` is a fresh path for each run. It is in the command's environment, and is filled
in, with or without braces, in an array's words and in `env`. The tool may add an extension, and
among several files the `.sqlite` is read. A file that is missing or older than the run gives exit
code 3, and a damaged one gives 2. The baseline is stored under the GPU that the file names, or
under `unknown`.
)";

inline constexpr std::string_view k_traces = R"(
This is a shell pattern, relative to the suite file. The files may be perfgate's traces or another
tool's. If `setup` writes any of them, only those count.

PyTorch traces of several ranks are one run, by the rank that each names. Where every rank has
three files there are three runs, in the order of their names, or of the time stamps that
`tensorboard_trace_handler` puts there. Up to half of a job's ranks may stand for it, but a run that
has more and not all is invalid. A baseline compares only with the same ranks.
)";

inline constexpr std::string_view k_matrix = R"(
```toml
[[workload]]
name = "mnist-b${batch}"
command = ["python3", "train.py", "--batch", "${batch}", "--amp", "${amp}"]
matrix = { batch = [64, 256], amp = [true] }
```

This makes `mnist-b64-amp=true` and `mnist-b256-amp=true`. Each axis is a variable, and one that
`name` does not use is appended to it. The last axis changes fastest.
)";

inline constexpr std::string_view k_budgets = R"(
A workload with no budget gets the defaults that `perfgate list` shows, for the metrics that were
measured. They fail what costs time or memory. So a count or a number of bytes may grow by as much
as would cost 3% of the baseline's `wall_time`, or of ten times its `gpu_busy_time` if that is less.
A busy window of 1 s may thus add about 6,000 kernels, or 300 syncs. `peak_rss` has its default only
in a host workload, and `peak_gpu_memory` has none for JAX. Each imported benchmark's `real_time`
may grow by 10%.

A budget that you write gets no such slack, and it turns all the defaults off. They stay on only if
all your budgets are on counts or bytes in `ranges`, `kernels` or `modules`, one of them gates, and
there is a baseline or a base to compare with.

Tests and benchmarks in Python have defaults of their own. Each benchmark may add 5% or 250 ns of
`kernel_time`, or if none launches a kernel, 10% of `real_time`. Without benchmarks, each of two or
more tests may add 5% or 20 µs of `kernel_time`. These do not see slower host code or copies. Outside
pytest, if the benchmarks have under a quarter of the kernel time, the usual defaults on time and
memory stay on too.
)";

inline constexpr std::string_view k_kernels = R"(
The glob is tried on each kernel's demangled name, and on its bare function name without namespace,
template arguments and parameters. The matches are summed.

With `each = true`, every kernel's `kernel_time` or `kernel_count` is checked apart. A kernel that
comes or goes has only its `max` and `min`, and the glob's sum is then checked too.
)";

inline constexpr std::string_view k_ranges = R"(
The matches are summed. With `each = true`, every name is checked apart, and one that comes or goes
is treated as a benchmark is. The baseline then holds only the metrics that have budgets, so bless
again when you add one. Counters cannot be checked in this way.
)";

inline constexpr std::string_view k_slowest_rank = R"(
```toml
[workload.slowest_rank]
compute_time = { max_increase = "3%" }
data_wait_time = { max = "200 ms" }
```

Other budgets hold for the sum over all ranks, in which one slow rank of many hardly shows. These
hold for whichever rank has the most of that metric in each run, or where there are no ranks,
whichever device. They take `wall_time`, `kernel_time`, `compute_time`, `nccl_time`,
`nccl_wait_time`, `nccl_transfer_time`, `data_wait_time` and `gpu_idle_fraction`, from traced runs.

A process's rank is read as it initialises CUDA, from the first that is set of `RANK`,
`OMPI_COMM_WORLD_RANK`, `PMI_RANK`, `PMIX_RANK`, `MV2_COMM_WORLD_RANK` and `SLURM_PROCID`.
)";

inline constexpr std::string_view k_modules = R"(
The glob is tried on names as `named_modules()` gives them for the largest model that holds the
module, without what DDP, FSDP, `torch.compile` and checkpoint wrappers add. A module has the
kernels of its parts and of its backward pass. `each = true` works as it does for ranges.

Only runs that record stacks know modules, so these checks take up to six of those, whatever
`locate` says. If one fails, or no module with kernels matches, the check is invalid.
)";

inline constexpr std::string_view k_benchmarks = R"(
Each benchmark that matches gets checks of its own. `real_time`, `cpu_time`, NVBench's `batch_time`,
`kernel_time`, `gpu_busy_time` and `memcpy_time` are times. Any other key is a plain number: a
counter such as `items_per_second` or `bytes_per_second`, or NVBench's `bandwidth_utilization`. A
file gives one sample however many repetitions it holds, so a limit on change needs several runs.

Under the probe, a Python benchmark has `kernel_time`, `gpu_busy_time`, `memcpy_time`,
`kernel_count` and `sync_count` for one call, as means over the middle half of its rounds. The
harness's calibration, warm-up, setup and cache flushes are left out, and after 256 rounds ever
fewer are measured. Its `real_time` is the harness's own median, which includes the cost of tracing.

A benchmark is invalid if it failed or lacks the figure, or if it is in the baseline but is now gone
or skipped. A new one has no baseline. One that the baseline skipped too is not checked. One that is
skipped under `max` or `min` with no baseline is undecided. Blessing accepts a benchmark that came,
went or is skipped.

A test or its benchmark is named like `test_softmax[4096-1024]`, followed by its file and class in
brackets if another test has that name. A `do_bench` is named for what it calls, as in
`softmax(4096x1024 float32)`, or under `perf_report`, as in `PLOT[N=1024, provider=triton]`. Inside
a test, the test's name and a colon come first. Numbers are left out if there is a tensor, since a
block size is often just what a change tunes. `do_bench_cudagraph` adds ` in a graph`, a second
benchmark of one name adds ` #2`, and a distributed job adds the rank.
)";

inline constexpr std::string_view k_figures = R"(
Beside its limits, a figure may have one of two keys. `json` names a key, which is read from the
last line of output that is a JSON object with it; the default is the figure's own name. `regex` is
an ECMAScript pattern with one group, and its last match counts. It is tried on the last 2,000 bytes
of each line.

Both output streams are searched, without their colours. The figure must be a plain number, such as
`1200.5` or `1e3`, and is invalid otherwise. It comes from runs that are not traced, and is judged
as a host time is. It cannot have the name of a metric.
)";

}  // namespace perfgate::suite_file::details
