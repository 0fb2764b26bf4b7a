"""The learned similarity: our replacement for the published score in UIUTDC."""
