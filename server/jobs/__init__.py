"""Running retrainings: the supervisor of one job, the schedule, and the worker that serves the queue."""
