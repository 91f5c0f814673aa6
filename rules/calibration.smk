# The simulation study, outside the default target: `snakemake calibration` or `snakemake calibration_full`.
# Makes: reports/calibration.pdf, .html and .json.


rule simulate:
    output:
        "results/calibration/{size,quick|full}-{key}-{part}.json",
    log:
        "results/calibration/{size}-{key}-{part}.log",
    threads: 1
    resources:
        mem_mb=1500,
        runtime=60,
    run:
        this_run.simulate(wildcards.size, wildcards.part, output[0], log[0])


rule calibration:
    localrule: True
    input:
        lambda _: plan.calibration_files("quick"),
    log:
        "results/calibration/bayesbrief-quick.log",
    run:
        this_run.summarise_study("quick", list(input), log[0])


rule calibration_full:
    localrule: True
    input:
        lambda _: plan.calibration_files("full"),
    log:
        "results/calibration/bayesbrief-full.log",
    run:
        this_run.summarise_study("full", list(input), log[0])
