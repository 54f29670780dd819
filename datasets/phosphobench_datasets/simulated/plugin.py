"""The simulators' entry point. It imports nothing heavy until a hook is called."""
