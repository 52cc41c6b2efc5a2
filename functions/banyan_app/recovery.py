from banyan.features.conversation import store as turns
from banyan.kernel import job_runner
from banyan.kernel.db import Db


def take_over(db: Db) -> None:
    """For when no earlier socket or worker is alive: as the only server starts, and in a restored database."""
    db.run("DELETE FROM connections")
    job_runner.release_leases(db)
    turns.release_leases(db)
