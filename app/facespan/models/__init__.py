"""The neural networks: their files, their cards and the runtime."""
