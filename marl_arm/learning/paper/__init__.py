"""The learner of Karigiannis and Tzafestas, as written. docs/papers.md maps it to the paper."""
