"""One queue's workers on this host: as many as its work needs, each within the limits.

The limits are kept from outside, so they hold whatever a worker is in the middle of.
"""

import logging
import time

from django.conf import settings

from analyses import jobs
from analyses.jobs import State
from analyses.work import claims, turns
from logitcore.wording import counted
from logitweb.worker import Task, Worker

logger = logging.getLogger(__name__)

GRACE_SECONDS = 0.3  # for a worker to notice by itself that its job was cancelled
GROW_AFTER_SECONDS = 0.7
# Of CPU. A lighter job that nobody waits for is left to finish, as a new worker would cost more.
HEAVY_SECONDS = 2.0
RESTART_PAUSE = 2.0  # after a worker that could not even start
BLOATED_MB = 1000  # a long-idle worker that holds more is replaced, to give the memory back


class Pool:
    def __init__(self, queue: str) -> None:
        self.queue, self.limits = queue, settings.JOB_QUEUES[queue]
        self.standing = min(self.limits.standing, self.limits.most)
        self.workers: list[Worker] = []
        self.failed_at: float | None = None  # until a worker starts properly
        self.needed_at = self.coping_at = time.monotonic()

    @property
    def ready(self) -> bool:
        return sum(worker.ready for worker in self.workers) >= self.standing

    @property
    def busy(self) -> list[tuple[Worker, Task]]:
        return [(worker, task) for worker in self.workers if (task := worker.task)]

    def keep_workers(self) -> None:
        """Replace the dead, stop the greedy, and let go of those no longer needed."""
        now = time.monotonic()
        if all(worker.task or not worker.ready for worker in self.workers):
            self.needed_at = now
        for worker in list(self.workers):
            task = worker.task
            if worker.ended:
                self._remove(worker)
            elif task and worker.megabytes > settings.JOB_MEMORY_MB:
                limit = f"{settings.JOB_MEMORY_MB:,} MB of memory"
                self._fail(worker, task, limit, "Try fewer predictors or rows.")
            elif worker.ready and not task and self._can_spare(worker, now):
                self._dismiss(worker)
        if self.workers and all(worker.ready for worker in self.workers):
            self.failed_at = None
        self._refill()

    def _refill(self) -> None:
        for _ in range(self.standing - len(self.workers)):
            self._add()

    def _can_spare(self, worker: Worker, now: float) -> bool:
        long_ago = now - settings.WORKER_IDLE_SECONDS
        is_bloated = worker.changed_at < long_ago and worker.megabytes > BLOATED_MB
        return is_bloated or (self.needed_at < long_ago and len(self.workers) > self.standing)

    def watch_jobs(self) -> None:
        """Vouch for the jobs in hand, and stop those that were cancelled or have run too long."""
        busy = self.busy
        held = claims.still_held([task.claim for _, task in busy])
        for worker, task in busy:
            now = time.monotonic()
            if task.claim not in held:
                task.lost = task.lost or now
                if now - task.lost >= GRACE_SECONDS and worker.task is task:
                    self._dismiss(worker)
            elif now - task.vouched >= settings.JOB_BEAT_SECONDS:
                self._vouch(worker, task)
        self._refill()

    def _vouch(self, worker: Worker, task: Task) -> None:
        # No more than this, or a laptop's sleep could count as work.
        seconds = min(time.monotonic() - task.vouched, settings.JOB_STRANDED_SECONDS)
        task.vouched = time.monotonic()
        if claims.vouch(task.claim, seconds) > 60 * self.limits.minutes:
            limit = counted(max(self.limits.minutes, 1), "minute")
            self._fail(worker, task, limit, "Try a simpler model, or fewer rows or replicates.")
        elif worker.cpu_seconds - task.cpu_before > HEAVY_SECONDS:
            claims.drop_if_overtaken(task.claim)

    def grow(self, has_jobs: bool) -> None:
        now = time.monotonic()
        stretched = len(self.workers) < self.limits.most and all(w.task for w in self.workers)
        if not (has_jobs and stretched and turns.next_job(self.queue)):
            self.coping_at = now
        elif not self.workers or now - self.coping_at >= GROW_AFTER_SECONDS:
            self._add()

    def call_idle_workers(self) -> None:
        """For work whose message was lost or never sent, and for long jobs that want help."""
        idle = sum(not worker.task for worker in self.workers)
        calls = idle if idle and turns.next_job(self.queue) else 0
        if all(jobs.call_worker(self.queue) for _ in range(calls)):  # a busy one needs no call
            claims.mark_sent(self.queue)
        if self.failed_at is None or any(worker.ready for worker in self.workers):
            claims.attend(self.queue)

    def stop(self) -> None:
        for worker in self.workers:
            worker.dismiss()

    def give_jobs_back(self) -> None:
        for worker in list(self.workers):
            self._remove(worker)

    def _add(self) -> None:
        if self.failed_at is None or time.monotonic() - self.failed_at >= RESTART_PAUSE:
            self.workers.append(Worker(self.queue))

    def _fail(self, worker: Worker, task: Task, limit: str, advice: str) -> None:
        logger.warning("A %s job was stopped at the limit of %s.", self.queue, limit)
        worker.dismiss()
        message = f"This was stopped because it needs more than the limit of {limit}. {advice}"
        claims.end(task.claim, State.FAILED, message=message)
        self._remove(worker)

    def _dismiss(self, worker: Worker) -> None:
        worker.dismiss()
        self._remove(worker)

    def _remove(self, worker: Worker) -> None:
        self.workers.remove(worker)
        if not worker.dismissed:
            logger.warning("A %s worker ended (%s).", self.queue, worker.process.returncode)
            if not worker.ready:
                self.failed_at = time.monotonic()
        if worker.task:
            claims.give_back(worker.task.claim, interrupted=not worker.dismissed)
