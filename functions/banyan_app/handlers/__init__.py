"""The Lambda handlers. `banyan serve` calls the same ones."""

import gc
import os

if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
    # Collecting garbage while modules load finds none, and lengthens every cold start.
    gc.set_threshold(100_000)
