"""A support vector machine with an RBF kernel."""

from joblib import parallel_config
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from ner_features.study.trial import Findings, Trial


def try_svm(trial: Trial) -> Findings:
    grid = {name: sorted(set(values)) for name, values in trial.settings.svm}
    # libsvm releases the interpreter lock.
    with parallel_config("threading", n_jobs=-1):
        search = GridSearchCV(SVC(), grid, cv=trial.folds, error_score="raise").fit(trial.train, trial.targets)
    scores = search.cv_results_
    folds = [scores[f"split{fold}_test_score"][search.best_index_] for fold in range(len(trial.folds))]
    return trial.result(search.predict(trial.test), folds) | {
        "chosen": search.best_params_,
        "search": grid | {"accuracy": scores["mean_test_score"].reshape(len(grid["C"]), -1).tolist()},
    }
