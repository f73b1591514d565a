"""Studies as durable background jobs. The only place that knows DBOS."""
