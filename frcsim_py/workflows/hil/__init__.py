"""Setting up hardware in the loop: `frcsim hil-install` and `frcsim hil-arm`."""
