"""Claims about shares of instances. Private."""

__all__: list[str] = []

MODULES = (
    "binomial_test",
    "sample_size",
    "size_anova",
)
