"""Stands in for `python -m server.retraining JOB`, with weights that are ready."""

import json
import sys
import time
from pathlib import Path

_LONGER_THAN_A_HEARTBEAT = 1.2

if __name__ == "__main__":
    plan = json.loads(Path("given", f"job-{sys.argv[1]}.json").read_bytes())
    adapter, weights = Path(plan["adapter"]), bytes.fromhex(plan["weights"])
    try:
        adapter.parent.mkdir(parents=True)
        adapter.write_bytes(weights[: len(weights) // 2])
        time.sleep(_LONGER_THAN_A_HEARTBEAT)
        print(json.dumps({"reading": ["training", 0.5, 1]}), flush=True)
        adapter.write_bytes(weights)
        print(json.dumps({"outcome": plan["outcome"]}), flush=True)
    except OSError as error:
        sys.exit(str(error))
