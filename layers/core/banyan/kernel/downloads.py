"""Files that are made for one download."""

from datetime import timedelta
from urllib.parse import quote

from banyan.kernel import clock, jobs
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person

DIRECT_LIMIT = 4 * 1024 * 1024
_KEPT = timedelta(minutes=30)

EXPIRE = jobs.JobKind("download.expire", lambda host, job: host.blobs.delete(job.payload["key"]))


def disposition(filename: str) -> str:
    return f"attachment; filename*=UTF-8''{quote(filename, safe='')}"


def stage(host: Host, person: Person, content: bytes, filename: str, content_type: str) -> str:
    """Returns the address from which it can be fetched for a short while."""
    key = f"users/{person.id}/downloads/{new_id()}"
    jobs.enqueue(host, host.db, EXPIRE.name, {"key": key}, at=clock.now() + _KEPT)
    host.blobs.put(key, content, content_type)
    return host.blobs.download_url(key, filename, content_type)
