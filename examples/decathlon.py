"""A whole PCA of decathlon results: how many axes, what they mean, and who stands out."""

from pathlib import Path

import pandas as pd

import ordinate

table = pd.read_csv(Path(__file__).with_name("decathlon.csv"), index_col=0)

# The ten events make the axes. The outcome and the meeting only help to read them, and two
# athletes are held back to be placed afterwards.
fit = ordinate.pca(
    table,
    "kaiser",
    supplementary=["Rank", "Points", "Competition"],
    supplementary_rows=["Karpov", "BOURGUIGNON"],
)
print(fit, end="\n\n")

for rule in ("variance", "kaiser", "jolliffe", "cattell", "broken-stick", "horn"):
    print(f"{rule:12} keeps {ordinate.choose_components(fit, rule)} axes")

print("\nThe events that contribute most to axis 1:")
print(fit.variables.to_pandas("contributions")["PC1"].nlargest(3).round(3).to_string())

print("\nThe athletes that the first plane shows best:")
print(fit.to_pandas("cos2")[["PC1", "PC2"]].sum(axis=1).nlargest(3).round(3).to_string())

print("\nThe share of each axis that lies between the two meetings:")
print(fit.supplementary_categories.to_pandas("eta2").round(3))

print(f"\nKarpov's results, and what {len(fit.eigenvalues)} axes keep of them:")
karpov = table.loc["Karpov", list(fit.variables.labels)]
print(pd.DataFrame({"real": karpov, "rebuilt": fit.inverse_transform(fit.transform(karpov))}))
