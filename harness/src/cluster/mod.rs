//! A league in shards: joining their records, and running them through Slurm.
