"""All that the explicit executor brings to a problem.

`python -m loadtests.cac_fit openbookqa/train.jsonl` fits these numbers.
"""

# How much a retrieved memory counts. All but the first are the columns of `Evidence.relevance`.
RELEVANCE = {
    "its goal is like the current goal": 2.8,
    "it is like the stem": 1.4,
    "it is like the whole problem": 2.1,
    "it is like the stem with some option": 2.8,
    "its tokens are in the stem": -3.6,
    "the stem's tokens are in it": 9.5,
    "its tokens are in the stem or an option": 5.2,
    "its words are in the problem": 1.1,
}
# How much it favours an option: the columns of `Evidence.support`. Its news is what the stem does not say.
SUPPORT = {
    "what the option adds to the stem is like it": 0.9,
    "what the option adds is like its new words": 3.0,
    "the option, in context, is like its news": 7.6,
    "the option, alone, is like its news": 3.5,
    "the option, alone, is like it": -1.7,
    "a new token of the option meets one of its own": 2.8,
    "its tokens are in the option": 5.0,
    "its new tokens are in the option": -2.9,
    "the option covers it better than the stem does": -10.0,
    "the option's tokens are in it": -4.9,
    "the option repeats a new word of it": -0.7,
    "the option repeats a word of both it and the stem": -1.2,
    "it quotes the option: all of the option's new words are in it": 1.0,
    "it quotes the option, and is like the stem": 1.9,
    "it quotes some option, and this one covers it better than the stem does": 0.1,
    "it quotes some option, and this one's tokens are in it": 1.9,
    "it quotes some option, and its new tokens are in this one": -6.9,
    "the option, alone, is like its new words": -1.8,
    "what the option adds is like its news": 1.7,
}
