"""A predictor of small variance, which regression on principal components misses and PLS finds."""

import numpy as np

import ordinate

# Spectra of 30 wavelengths. They vary most with the baseline and its tilt, and what we want to
# measure is the height of one faint peak.
rng = np.random.default_rng(0)
wavelengths = np.linspace(-1, 1, 30)
shapes = np.array([np.ones(30), wavelengths, wavelengths**2, np.exp(-((wavelengths / 0.1) ** 2))])
amounts = rng.normal(size=(4000, 4)) * [1, 1, 1.5, 0.5]
spectra = amounts @ shapes + rng.normal(size=(4000, 30)) / 20
concentration = amounts[:, 3]

fitted, new = slice(3000), slice(3000, None)
for method in ordinate.pcr, ordinate.pls:
    fit = method(spectra[fitted], concentration[fitted], 3, scale=False)
    errors = fit.predict(spectra[new]) - concentration[new]
    r2 = 1 - np.mean(errors**2) / concentration[new].var()
    share = fit.proportion_explained.sum()
    print(f"{method.__name__}: 3 axes hold {share:.1%} of the spectra; R2 on new ones = {r2:.2f}")

print()
print(ordinate.pls(spectra, concentration, "cv", scale=False))
