"""The Naive Bayes model: estimators, cuts and explanations."""
