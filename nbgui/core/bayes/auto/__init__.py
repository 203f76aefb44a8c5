"""Auto: Naive Bayes that chooses its estimators, weighs its attributes and joins pairs. See docs/auto.md."""
