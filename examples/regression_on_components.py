"""Principal component regression: how many axes predict a decathlete's points best?"""

from pathlib import Path

import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline

from ordinate.sklearn import PCA

table = pd.read_csv(Path(__file__).with_name("decathlon.csv"), index_col=0)
events, points = table.iloc[:, :10], table["Points"]

search = GridSearchCV(
    make_pipeline(PCA(scale=True), LinearRegression()),
    {"pca__n_components": [1, 2, 4, 7, 10]},
    cv=KFold(5, shuffle=True, random_state=0),
).fit(events, points)

for options, score in zip(
    search.cv_results_["params"], search.cv_results_["mean_test_score"], strict=True
):
    print(f"{options['pca__n_components']:2} axes: R2 = {score:.3f} on held-out athletes")
