"""Methods that are not shown to help. The registries import them when they are named."""
