"""All that the explicit executor brings to a problem. `python -m loadtests.cac_fit` fits these numbers."""

# How much a retrieved memory counts. All but the first are the columns of `Evidence.relevance`.
RELEVANCE = {
    "its goal is like the current goal": 4.0,
    "it is like the stem": 1.0,
    "it is like the whole problem": 2.5,
    "it is like the stem with some option": 5.1,
    "its tokens are in the stem": -3.9,
    "the stem's tokens are in it": 8.9,
    "its tokens are in the stem or an option": 5.1,
}
# How much it favours an option: the columns of `Evidence.support`. Its news is what the stem does not say.
SUPPORT = {
    "what the option adds to the stem is like it": 3.1,
    "what the option adds is like its new words": 3.0,
    "the option, in context, is like its news": 5.9,
    "the option, alone, is like its news": 2.5,
    "the option, alone, is like it": -2.7,
    "a new token of the option meets one of its own": 2.2,
    "its tokens are in the option": 4.9,
    "its new tokens are in the option": -3.1,
    "the option covers it better than the stem does": -9.2,
    "the option's tokens are in it": -3.3,
    "the option repeats a new word of it": -0.6,
    "the option repeats a word of both it and the stem": -1.6,
}
