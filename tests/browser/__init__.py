"""A package, so that its tests can share each browser, and close it before the next test needs an event loop."""
