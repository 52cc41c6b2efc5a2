"""Batches that the model kept failing on. They are listed for the person, who can have them read again."""

from banyan.features.memory.learning import batches, extraction
from banyan.features.memory.store import failed_batches as batch_store
from banyan.features.memory.store import progress as progress_store
from banyan.kernel import jobs
from banyan.kernel.errors import found
from banyan.kernel.host import Host
from banyan.llm.errors import ModelError, StillLoadingError


def retry(host: Host, user_id: str, batch_id: str) -> None:
    found(batch_store.get(host.db, user_id, batch_id), "batch")
    jobs.enqueue(host, host.db, RETRY.name, {"id": batch_id}, key=batch_id, user_id=user_id)


def _run(host: Host, job: jobs.Job) -> None:
    batch = batch_store.get(host.db, str(job.user_id), job.payload["id"])
    progress = progress_store.get(host.db, batch.session_id) if batch else None
    if not batch or not progress:
        return
    try:
        extraction.learn(host, progress, batch.first_position - 1, batch.last_position)
    except StillLoadingError:
        raise
    except ModelError as error:
        batch_store.set_reason(host.db, batch.id, error.code)
    else:
        batch_store.delete(host.db, batch.id)
        batches.schedule(host, host.db, progress.person.id, progress.session_id)


RETRY = jobs.JobKind(batch_store.RETRY_JOB, _run, lease_s=300, slow=True, asks_model=True)
