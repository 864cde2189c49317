"""A file for each method: it checks the arguments, calls the core, and wraps the result."""
