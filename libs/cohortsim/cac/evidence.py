"""Measures how one memory bears on a problem. No measure scores an option without the memory."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cohortsim.cac.agent import Problem
from cohortsim.cac.knowledge import unit
from cohortsim.cac.words import content_words, stems
from cohortsim.models.ports import TokenEmbedder, Vectors

# The embedder reads only so far, and an option must fit after its stem.
STEM_WORDS, OPTION_WORDS = 60, 30


class Reading(NamedTuple):
    whole: Vectors
    tokens: Vectors
    words: Vectors


class Options(NamedTuple):
    alone: Vectors
    after_stem: Vectors
    # What each adds to the stem's direction.
    added: Vectors
    # Their own tokens as read after the stem: pooled, all in a row, where each starts, and how new each is.
    pooled: Vectors
    tokens: Vectors
    starts: list[int]
    novelty: Vectors


class Evidence(NamedTuple):
    """See `weights.py` for what each column means."""

    relevance: Vectors
    support: Vectors


class Reader:
    def __init__(self, embedder: TokenEmbedder) -> None:
        self._embedder = embedder
        self._reading = lru_cache(maxsize=1 << 14)(self._read)
        self._options = lru_cache(maxsize=1 << 13)(self._read_options)

    def evidence(self, problem: Problem, text: str) -> Evidence:
        stem, fact, options = self._reading(_tail(problem.stem)), self._reading(text), self._options(problem)
        to_stem, to_options = fact.tokens @ stem.tokens.T, fact.tokens @ options.tokens.T
        asked = to_stem.max(axis=1)
        # What the memory says beyond the question is what points at an answer.
        novelty = np.clip(1 - asked, 0.01, 1) ** 2
        news = unit(novelty @ fact.tokens)
        new_words = unit(np.clip(1 - (fact.words @ stem.words.T).max(axis=1), 0, 0.7) @ fact.words)
        met = np.maximum.reduceat(to_options, options.starts, axis=1)
        fresh = (to_options * novelty[:, None] * options.novelty).max(axis=0)
        said, old = stems(text), stems(problem.stem)
        offered = [stems(option) for option in problem.options]
        relevance = [
            fact.whole @ stem.whole,
            fact.whole @ self._embedder.embed([problem.text])[0],
            (options.after_stem @ fact.whole).max(),
            asked.mean(),
            to_stem.max(axis=0).mean(),
            np.maximum(asked, met.max(axis=1)).mean(),
            len(said & old.union(*offered)) / (len(said) or 1),
        ]
        news_met, gain = novelty @ met / novelty.sum(), np.clip(met - asked[:, None], 0, 1).mean(axis=0)
        sizes = np.diff([*options.starts, len(options.tokens)])
        within = np.add.reduceat(to_options.max(axis=0), options.starts) / sizes
        quoted = np.array([bool(words - old) and words - old <= said for words in offered])
        support = [
            options.added @ fact.whole,
            options.added @ new_words,
            options.pooled @ news,
            options.alone @ news,
            options.alone @ fact.whole,
            np.maximum.reduceat(fresh, options.starts),
            met.mean(axis=0),
            news_met,
            gain,
            within,
            [bool(words & said - old) for words in offered],
            [bool(words & said & old) for words in offered],
            quoted,
            quoted * relevance[0],
            *(quoted.any() * measure for measure in (gain, within, news_met)),
            options.alone @ new_words,
            options.added @ news,
        ]
        return Evidence(np.array(relevance, dtype=np.float32), np.array(support, dtype=np.float32).T)

    def _read(self, text: str) -> Reading:
        tokens = self._embedder.tokens(text)
        words = self._embedder.embed(content_words(text) or [text])
        return Reading(unit(tokens.mean(axis=0)), unit(_inner(tokens, 0)), words)

    def _read_options(self, problem: Problem) -> Options:
        lead = _tail(problem.stem)
        stem = self._reading(lead)
        texts = [" ".join([lead, *option.split()[:OPTION_WORDS]]) for option in problem.options]
        read = [self._embedder.tokens(text) for text in texts]
        own = [_inner(tokens, len(stem.tokens)) for tokens in read]
        after_stem, tokens = unit(np.array([each.mean(axis=0) for each in read])), unit(np.concatenate(own))
        return Options(
            alone=self._embedder.embed(problem.options),
            after_stem=after_stem,
            added=unit(after_stem - np.outer(after_stem @ stem.whole, stem.whole)),
            pooled=unit(np.array([each.mean(axis=0) for each in own])),
            tokens=tokens,
            starts=np.cumsum([0, *map(len, own[:-1])]).tolist(),
            novelty=np.clip(1 - (tokens @ stem.tokens.T).max(axis=1), 0, 1),
        )


def _tail(stem: str) -> str:
    return " ".join(stem.split()[-STEM_WORDS:])


def _inner(tokens: Vectors, skipped: int) -> Vectors:
    """Without the start and end marks, unless nothing else is left."""
    return tokens[1 + skipped : -1] if len(tokens) > skipped + 2 else tokens[-1:]
