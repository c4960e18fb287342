"""Measurements on real projects. Run each as `python -m benchmarks.NAME` from the checkout."""
