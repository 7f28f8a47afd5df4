"""Matrix products for stepping learners."""

from threadpoolctl import ThreadpoolController

from cohortsim.draws import Floats

_pools = ThreadpoolController()


def product(left: Floats, right: Floats) -> Floats:
    """On one thread: they are small, and BLAS's other threads would go on spinning long after each."""
    with _pools.limit(limits=1, user_api="blas"):
        return left @ right
