"""Any Hugging Face encoder, with match features added to its token embeddings."""

import copy
import string
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import safetensors
import torch
import transformers
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import LocalEntryNotFoundError
from torch import Tensor, nn
from transformers.initialization import no_init_weights
from transformers.masking_utils import eager_mask

from ltmm.config import ModelSettings
from ltmm.data.synthetic import vocabulary as synthetic_words
from ltmm.errors import LtmmError, describe
from ltmm.files import writing
from ltmm.models.delta import checksum
from ltmm.models.features import CATEGORIES, OFFSETS
from ltmm.models.layers import Dropout, transformers_attention
from ltmm.models.tokens import FIRST_FEATURE, TOKEN_ID, Vocabulary

TINY = "tiny"
transformers.AttentionInterface.register("ltmm", transformers_attention)
transformers.AttentionMaskInterface.register("ltmm", eager_mask)


def _tiny() -> tuple[Any, Any]:
    """A two-layer BERT that needs no download. It knows the synthetic sample's words and spells the rest."""
    characters = string.ascii_lowercase + string.digits + string.punctuation
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    words += ["yes", "no", "500", *map(str, range(1990, 2021)), *synthetic_words()]
    vocab = {word: index for index, word in enumerate(dict.fromkeys(words))}
    config = transformers.BertConfig(
        vocab_size=len(vocab),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=128,
    )
    return config, transformers.BertTokenizer(vocab=vocab)


def _is_not_at_hand(error: Exception) -> bool:
    """Without a network, transformers reports the weights as absent from the hub."""
    unreachable = any(isinstance(found, LocalEntryNotFoundError) for found in (error, error.__cause__))
    return unreachable or "does not appear to have a file named" in str(error)


@contextmanager
def _loading(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        cause = describe(error)
        if not Path(source).is_dir() and _is_not_at_hand(error):
            cause = (
                "it is not in this machine's cache, and could not be downloaded. Connect to the network "
                "once, or bring a folder: one from `ltmm export` as --model, or the encoder's own to train"
            )
        raise LtmmError(f"encoder {source}: cannot be loaded: {cause}") from error


class Base(NamedTuple):
    """The pretrained weights that training began with."""

    revision: str | None
    """The hub's commit. A folder has none."""
    checksum: int | None = None


def read_architecture(settings: ModelSettings, saved: Path | None = None) -> tuple[Any, Any]:
    """The encoder's configuration and tokenizer, checked against the settings. Fetches no weights."""
    source = str(saved or settings.encoder)
    with _loading(source):
        if source == TINY:
            config, tokenizer = _tiny()
        else:
            config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        # Without its files, transformers builds a tokenizer that reads every word as unknown.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("its tokenizer files are missing")
        if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
            raise ValueError("its tokenizer has no start and separator tokens, so it is not an encoder")
        limit = min(getattr(config, "max_position_embeddings", 10**9), tokenizer.model_max_length)
        if settings.max_tokens > limit:
            raise ValueError(f"it reads at most {limit} tokens; lower max_tokens")
    # Each architecture has its own names for these.
    for key, value in config.to_dict().items():
        if "dropout" in key and isinstance(value, float):
            setattr(config, key, settings.attention_dropout if "att" in key else settings.dropout)
    return config, tokenizer


def _pretrained(auto: Any, source: str, config: Any, revision: str | None = None) -> Any:
    with _loading(source):
        model, report = auto.from_pretrained(
            source, config=config, revision=revision, dtype=torch.float32, output_loading_info=True
        )
        missing = sorted(key for key in report["missing_keys"] if "pooler" not in key)
        if missing and auto is transformers.AutoModelForMaskedLM:
            raise ValueError(
                "it has no pretrained masked-language-model head; distilbert/distilroberta-base has one"
            )
        if missing:
            raise ValueError(f"its weights lack {missing[0]}")
    return model


class FeatureEmbedding(nn.Embedding):
    """The sum of one vector per match feature. It starts at zero, so the pretrained model starts intact."""

    offsets: Tensor

    def __init__(self, width: int) -> None:
        super().__init__(CATEGORIES, width)
        nn.init.zeros_(self.weight)
        self.register_buffer("offsets", torch.tensor(OFFSETS), persistent=False)

    def forward(self, input: Tensor) -> Tensor:
        # A product with the one-hot matrix has a much faster backward pass than a lookup.
        chosen = input.long() + self.offsets
        return self.weight.new_zeros(*input.shape[:-1], CATEGORIES).scatter_(-1, chosen, 1.0) @ self.weight


class Encoder(nn.Module):
    def __init__(self, settings: ModelSettings, saved: Path | None = None, masked_lm: bool = False) -> None:
        """With `saved`, only the architecture and tokenizer are read from that folder: weights come later."""
        super().__init__()
        config, tokenizer = read_architecture(settings, saved)
        auto: Any = transformers.AutoModelForMaskedLM if masked_lm else transformers.AutoModel
        self._auto, self._source = auto, settings.encoder
        is_pretrained = not saved and settings.encoder != TINY
        revision = self._current_revision() if is_pretrained else None
        if is_pretrained:
            self.model = _pretrained(auto, settings.encoder, config, revision)
        else:
            with no_init_weights() if saved else nullcontext():
                self.model = auto.from_config(config, dtype=torch.float32)
        self.vocabulary = Vocabulary(tokenizer)
        self.width: int = config.hidden_size
        embeddings = self.model.get_input_embeddings()
        embeddings.requires_grad_(settings.train_embeddings)
        self.features = FeatureEmbedding(embeddings.embedding_dim) if settings.features else None
        self.frozen = False
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None
        self.base = Base(revision, checksum(self.model.state_dict())) if is_pretrained else None
        if not torch.cuda.is_available():
            self.model.set_attn_implementation("ltmm")
        for parent in list(self.model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Dropout:
                    setattr(parent, name, Dropout(child.p))

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """From tokens [batch, length, 1 + features] to the model's first output."""
        ids = tokens[..., TOKEN_ID].long()
        options = {}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            separator = (ids == self.vocabulary.tokenizer.sep_token_id).long()
            options["token_type_ids"] = (separator.cumsum(1) - separator).clamp(max=1)
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen):
            embedded = self.model.get_input_embeddings()(ids)
            if self.features:
                embedded = embedded + self.features(tokens[..., FIRST_FEATURE:])
            return self.model(inputs_embeds=embedded, attention_mask=mask.long(), **options)[0]

    def _current_revision(self, cached: bool = False) -> str | None:
        if Path(self._source).is_dir():
            return None
        with _loading(self._source):
            return Path(hf_hub_download(self._source, "config.json", local_files_only=cached)).parent.name

    def pretrained_weights(self) -> dict[str, Tensor]:
        """What this encoder was before any training. At a known commit, a cached one needs no network."""
        if self._source == TINY:
            raise LtmmError(
                f"encoder {TINY}: has no pretrained weights to leave out; export without --compact"
            )
        if self.base is None:  # A model of ltmm 0.1.0. What this machine last fetched is the best guess.
            is_cached = not Path(self._source).is_dir() and try_to_load_from_cache(
                self._source, "config.json"
            )
            self.base = Base(self._current_revision(cached=bool(is_cached)))
        model = _pretrained(self._auto, self._source, copy.deepcopy(self.model.config), self.base.revision)
        own = self.model.state_dict()
        weights = {name: weight for name, weight in model.state_dict().items() if name in own}
        if self.base.checksum not in (None, checksum(weights)):
            raise LtmmError(f"encoder {self._source}: has changed since the model was trained from it")
        return weights

    def save_architecture(self, folder: Path) -> None:
        with writing(folder):
            self.model.config.save_pretrained(folder)
            self.vocabulary.tokenizer.save_pretrained(folder)
