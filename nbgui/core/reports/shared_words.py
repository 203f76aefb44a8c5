"""Which words of a column of free text belong to the language, and not to someone's message."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.corpus import Corpus
from nbgui.core.data.words import TOKEN

# A word must be in this many different messages, and between this many different pairs of neighbours.
MANY_MESSAGES = 10
_MANY_SETTINGS = 5
# Of a larger column, a sample with this many characters is read. That can only leave more words out.
_MOST_READ = 3_000_000
# A word that is in small letters in less than this share of its uses, or in few, is taken for a name.
_LEAST_SMALL = 0.1
# E-mail and web addresses, handles and paths. Any script may touch an address, so its parts are Latin.
_PART = r"[\p{Latin}\d_%+~=&?#-]"
_ADDRESS = (
    rf"(?i)(?:{_PART}|\.)*@(?:{_PART}|\.)+|(?:[a-z]+://|www\.|[a-z]:\\|\\\\)[!-~]+"
    rf"|(?:{_PART}+\.)+(?:com|net|org|edu|gov|biz|info|io|co|uk|de|fr|cn|jp|ru|ly|tv|eu)(?-u:\b)[!-~]*"
    rf"|(?:{_PART}|\.)*(?:/(?:{_PART}|\.)+){{2,}}"
)
_SENTENCE_ENDS = list('.!?:…。"“(-*>')
_BEFORE_NAMES = ["mr", "mrs", "ms", "miss", "dr", "prof", "dear", "hi", "hello", "hey", "regards"]
_AFTER_NAMES = ["street", "road", "avenue", "lane"]


def shared_words(texts: Sequence[str], pairs: bool) -> set[str]:
    """Spelled as in a model. `texts` are all different, and `pairs` is that of Reading."""
    # An address becomes a number, so that its parts neither count nor join their neighbours.
    masked = pl.Series(_sample(texts), dtype=pl.String).str.replace_all(_ADDRESS, " 0 ")
    corpus = Corpus(masked.to_list())
    if not len(corpus.sequence):
        return set()
    tokens, owners = corpus.sequence, np.arange(len(masked)).repeat(corpus.lengths)
    plain = ~corpus.tokens.str.contains(r"\p{N}").to_numpy() & ~_names(corpus, masked)
    plain &= _different(tokens, owners, len(plain)) >= MANY_MESSAGES
    # Copies of a message that differ only in names, numbers, rare words or marks are one message.
    lots = np.random.default_rng(0).integers(0, 2**20, len(plain)) * (plain & ~corpus.is_mark)
    messages = np.unique(np.bincount(owners, lots[tokens], len(masked)), return_inverse=True)[1]

    keys, spots = corpus.words(pairs, slice(0, len(masked)))
    kept = plain[tokens[spots // 2]] & plain[tokens[(spots + 1) // 2]]
    (keys, words), spots = np.unique(keys[kept], return_inverse=True), spots[kept]
    first, last = spots // 2, (spots + 1) // 2
    # The inside of a stock sentence always has the same neighbours, so its pairs cannot be chained.
    before, after = (np.where(np.append(plain, False)[n], n + 1, 0) for n in _neighbours(corpus))
    settings = before[first].astype(np.int64) * (len(plain) + 1) + after[last]
    shared = _different(words, messages[owners[first]], len(keys)) >= MANY_MESSAGES
    shared &= _different(words, settings, len(keys)) >= _MANY_SETTINGS
    return set(corpus.spelled(keys[shared]))


def _sample(texts: Sequence[str]) -> list[str]:
    order = np.random.default_rng(0).permutation(len(texts))
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))[order]
    return [texts[at] for at in order[sizes.cumsum() - sizes < _MOST_READ].tolist()]


def _neighbours(corpus: Corpus) -> tuple[Ints, Ints]:
    """For each place in the corpus, the tokens before and after it, or -1 at the ends of a text."""
    before, after, held = np.roll(corpus.sequence, 1), np.roll(corpus.sequence, -1), corpus.lengths > 0
    before[corpus.starts[:-1][held]] = after[corpus.starts[1:][held] - 1] = -1
    return before, after


def _names(corpus: Corpus, texts: pl.Series) -> Bools:
    """[token]: those that are mostly written as names are, or mostly stand where names do."""
    written = texts.str.extract_all(TOKEN).filter(corpus.lengths > 0).explode()
    before, after = _neighbours(corpus)

    def among(neighbours: Ints, words: list[str]) -> Bools:
        return np.append(corpus.tokens.is_in(words).to_numpy(), False)[neighbours]

    def times(where: Bools) -> Ints:
        return np.bincount(corpus.sequence[where], minlength=len(corpus.tokens))

    # A letter by itself, as in “I” and “I’m”, names nobody.
    small = (~written.str.contains(r"^\p{Lu}") | written.str.contains(r"^.(['’]\p{Ll}{1,2})?$")).to_numpy()
    titled = ~small & written.str.contains(r"\p{Ll}").to_numpy()
    within = (before >= 0) & ~among(before, _SENTENCE_ENDS)
    placed = among(before, _BEFORE_NAMES) | among(after, _AFTER_NAMES)
    everywhere = np.bincount(corpus.sequence)
    names: Bools = times(titled & within) > times(small)
    names |= times(small) < np.maximum(_LEAST_SMALL * everywhere, MANY_MESSAGES)
    names |= (2 * times(placed) > everywhere) & ~corpus.is_mark
    return names


def _different(owners: Ints, values: Ints, count: int) -> Ints:
    """For each of `count` owners, how many different values it has."""
    pairs = pl.DataFrame({"owner": owners, "value": values}).unique()
    return np.bincount(pairs["owner"].to_numpy(), minlength=count)
