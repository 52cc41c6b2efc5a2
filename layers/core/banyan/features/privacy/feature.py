from banyan.features.privacy import erasure, exports
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("privacy", jobs=(exports.BUILD, erasure.REMOVE_BLOBS))
