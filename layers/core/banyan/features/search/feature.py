from banyan.features.search import postings, vectors
from banyan.kernel.feature import Feature
from banyan.kernel.host import Host


def build() -> Feature:
    return Feature("search", jobs=(vectors.EMBED, postings.PRUNE), daily=(_catch_up,))


def _catch_up(host: Host) -> None:
    vectors.backlog(host)
