"""The classic estimators. Only core/bayes imports them; all else sees terms and their descriptions."""
