"""All that the explicit executor brings to a problem.

`python -m loadtests.cac_fit openbookqa/train.jsonl --most 3000` gives these numbers.
"""

# How much a retrieved memory counts. All but the first are the columns of `Evidence.relevance`.
RELEVANCE = {
    "its goal is like the current goal": 3.3,
    "it is like the stem": 1.5,
    "it is like the whole problem": 1.7,
    "it is like the stem with some option": 5.3,
    "its tokens are in the stem": -3.7,
    "the stem's tokens are in it": 9.2,
    "its tokens are in the stem or an option": 5.4,
}
# How much it favours an option: the columns of `Evidence.support`. Its news is what the stem does not say.
SUPPORT = {
    "what the option adds to the stem is like it": 3.3,
    "what the option adds is like its new words": 1.9,
    "the option, in context, is like its news": 5.1,
    "the option, alone, is like its news": 3.0,
    "the option, alone, is like it": -2.1,
    "a new token of the option meets one of its own": 3.3,
    "its tokens are in the option": 4.6,
    "its new tokens are in the option": -0.7,
    "the option covers it better than the stem does": -8.9,
    "the option's tokens are in it": -4.2,
    "the option repeats a new word of it": -0.9,
    "the option repeats a word of both it and the stem": -1.1,
    "it quotes the option: all of the option's new words are in it": 0.9,
    "it quotes the option, and is like the stem": 2.2,
    "it quotes some option, and this one covers it better than the stem does": -0.8,
    "it quotes some option, and this one's tokens are in it": 1.8,
    "it quotes some option, and its new tokens are in this one": -6.2,
}
