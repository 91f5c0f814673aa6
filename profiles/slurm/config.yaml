# Run each job on a Slurm cluster with a shared file system:
#   ./run uv pip install snakemake-executor-plugin-slurm==2.8.0
#   ./run snakemake --profile profiles/slurm --default-resources "slurm_partition='NAME'" "slurm_account='NAME'"
# The rules declare their own threads, memory and run time.
executor: slurm
jobs: 50
latency-wait: 30
slurm-init-seconds-before-status-checks: 5
