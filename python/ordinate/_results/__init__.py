"""The result classes that several parts of the package use."""
