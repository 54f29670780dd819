"""The `prior` parameter that several methods share."""

from phosphobench.arrays import Floats
from phosphobench.model.context import Context


def chosen_prior(context: Context, choice: str, preferred: str) -> Floats | None:
    """The prior called `choice`. `auto` means `preferred` where the dataset offers it; `none` means none."""
    if choice == "none" or (choice == "auto" and preferred not in context.priors):
        return None
    return context.prior_matrix(preferred if choice == "auto" else choice)
