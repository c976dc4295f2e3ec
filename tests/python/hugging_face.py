"""Trains for two epochs of four updates, each of which accumulates three batches."""

import torch
from transformers import LlamaConfig, LlamaForCausalLM, Trainer, TrainingArguments

config = LlamaConfig(
    vocab_size=32, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2
)
arguments = TrainingArguments(
    "output",
    per_device_train_batch_size=2,
    gradient_accumulation_steps=3,
    num_train_epochs=2,
    save_strategy="no",
    report_to=[],
    use_cpu=True,
    disable_tqdm=True,
)
rows = [{"input_ids": row, "labels": row} for row in torch.randint(32, (2 * 3 * 4, 4))]
trainer = Trainer(LlamaForCausalLM(config), arguments, train_dataset=rows)
print("updates:", trainer.train().global_step)
