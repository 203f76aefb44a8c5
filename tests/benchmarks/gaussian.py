"""Print the best of three cross-validations by scikit-learn's GaussianNB, in seconds."""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from nbgui.core.io.read import read_file


def cross_validate(numbers, classes):
    started = time.perf_counter()
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    probabilities = cross_val_predict(GaussianNB(), numbers, classes, cv=folds, method="predict_proba")
    confusion_matrix(classes, probabilities.argmax(axis=1))
    for index, chances in enumerate(probabilities.T):
        roc_auc_score(classes == index, chances)
        average_precision_score(classes == index, chances)
    return time.perf_counter() - started


*columns, target = read_file(Path(sys.argv[1])).dataset.attributes
# It takes neither gaps nor labels. Filling the gaps, and using the labels' codes, is not timed.
filled = np.column_stack([np.where(c.missing, c.values[~c.missing].mean(), c.values) for c in columns])
print(min(cross_validate(filled, target.values) for _ in range(3)))
