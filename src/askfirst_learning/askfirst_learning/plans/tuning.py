"""Fine-tunes a small open model on chats, with transformers' Trainer."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)
from transformers.trainer_utils import get_last_checkpoint

from askfirst_core.model_client import Messages

_BATCH = 4
_UNSCORED = -100
_STEPS_BETWEEN_NEWS, _STEPS_BETWEEN_SAVES = 10, 50


class _Progress(TrainerCallback):
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say

    def on_step_end(self, _settings: Any, state: Any, *_: Any, **__: Any) -> None:
        if state.global_step % _STEPS_BETWEEN_NEWS == 0:
            self._say(f"step {state.global_step} of {state.max_steps}")


def tune(
    base: Path, chats: Sequence[Messages], folder: Path, epochs: int, seed: int, say: Callable[[str], None]
) -> None:
    """Only the replies are scored. An interrupted run goes on from its last checkpoint."""
    draft = folder.with_suffix(".part")
    draft.mkdir(exist_ok=True)
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    # No word is new, and the lowest layers would cost a quarter of the time.
    for part in (model.get_input_embeddings(), model.model.layers[: len(model.model.layers) // 3]):
        part.requires_grad_(False)
    on_gpu = torch.cuda.is_available()
    settings = TrainingArguments(
        output_dir=str(draft),
        num_train_epochs=epochs,
        per_device_train_batch_size=_BATCH,
        learning_rate=3e-4,
        warmup_steps=5,
        train_sampling_strategy="group_by_length",
        use_cpu=not on_gpu,
        bf16=torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported(),
        optim="adamw_torch_fused",
        save_steps=_STEPS_BETWEEN_SAVES,
        save_total_limit=1,
        disable_tqdm=True,
        report_to="none",
        seed=seed,
    )
    tokenizer, examples = AutoTokenizer.from_pretrained(base), []
    for chat in chats:
        asked = tokenizer.apply_chat_template(chat[:-1], add_generation_prompt=True)["input_ids"]
        reply = tokenizer(chat[-1]["content"] + tokenizer.eos_token)["input_ids"]
        examples.append({"input_ids": asked + reply, "labels": [_UNSCORED] * len(asked) + reply})
    # With few different shapes, the CPU's matrix kernels are compiled less often.
    batches = DataCollatorForSeq2Seq(tokenizer, pad_to_multiple_of=8)
    trainer = Trainer(model, settings, batches, examples, callbacks=[_Progress(say)])
    trainer.train(get_last_checkpoint(draft))
    model.to(torch.bfloat16).save_pretrained(draft)
    for path in base.glob("*.json"):  # As the base has them, which is how the converter reads them.
        shutil.copyfile(path, draft / path.name)
    for checkpoint in draft.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)
    draft.rename(folder)
