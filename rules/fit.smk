# Needs: the data files. Makes: results/NAME/fit-KEY.json, with the draws in results/NAME/draws.nc.
# The data are not declared as inputs: KEY covers their content, and one missing file must not stop the other analyses.


rule fit:
    input:
        finished=lambda wildcards: plan.nuts_files(wildcards.name),
        earlier=lambda wildcards: plan.earlier_fit(wildcards.name),
    output:
        fit="results/{name}/fit-{key}.json",
        rows="results/{name}/fit-{key}.npz",
    log:
        "results/{name}/fit-{key}.log",
    threads: 1
    resources:
        mem_mb=lambda wildcards: int(1500 + 25 * plan.megabytes(wildcards.name)),
        runtime=lambda wildcards: int(60 + plan.megabytes(wildcards.name) / 20),
    run:
        this_run.fit(wildcards.name, output.fit, log[0])


rule sample:
    output:
        "results/{name}/nuts-{key}-{model}.pickle",
    log:
        "results/{name}/nuts-{key}-{model}.log",
    threads: 1
    resources:
        mem_mb=lambda wildcards: int(2500 + 25 * plan.megabytes(wildcards.name)),
        runtime=240,
    run:
        this_run.sample(wildcards.name, wildcards.model, output[0], log[0])
