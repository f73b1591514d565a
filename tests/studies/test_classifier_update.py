import numpy as np
from sklearn.linear_model import LogisticRegression

from retcert.studies.classifier.methods import logistic_regression
from retcert.studies.classifier.task import Task
from tests.studies.running import default, run


def test_the_default_study_bears_out_every_claim():
    assert not default("classifier_update").failed


def test_replay_is_the_regression_of_scikit_learn():
    sample = Task(0, 4).draw(200, range(4))
    x = sample.x.astype(float)
    expected = LogisticRegression(tol=1e-8, max_iter=2000).fit(x, sample.labels).coef_
    assert np.abs(logistic_regression(x, sample.labels)[:, :-1] - expected).max() < 0.01


def test_a_flip_fails_the_check():
    edited = run("classifier_update").copy()
    edited.pieces[0]["rows"][-1]["retained_flips"] = 1
    assert "classifier_flips_nothing" in edited.failed
