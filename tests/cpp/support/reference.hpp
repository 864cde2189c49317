#pragma once

#include <vector>

#include "ordinate/views.hpp"

// Answers from Eigen's own solver, which is slow to compile. The matrices hold doubles.

/// Of a symmetric matrix, descending.
std::vector<double> reference_eigenvalues(const ordinate::MatrixView& matrix);

/// The largest eigenvalue of X^T X, for the table X with its columns centred.
double first_pca_inertia(const ordinate::MatrixView& table);

/// The largest eigenvalue of -1/2 J (D o D) J.
double first_pcoa_eigenvalue(const ordinate::MatrixView& distances);
