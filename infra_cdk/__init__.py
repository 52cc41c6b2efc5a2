"""The AWS deployment: two stacks, the bundle that they ship, and the command that deploys them."""
