from harness import ltowatch  # noqa: F401
