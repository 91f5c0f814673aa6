# Needs: the fits. Makes: reports/ and history/, which are published by atomic rename and never declared as outputs.
# The declared outputs are copies, written last, that show the publishing to be complete.


rule report:
    input:
        lambda wildcards: list(map(plan.fit_file, plan.fitted_for(wildcards.name))),
    output:
        report("results/{name}/report-{key}.pdf", category="Briefs", labels={"analysis": "{name}"}),
    log:
        "results/{name}/report-{key}.log",
    threads: 1
    resources:
        mem_mb=lambda wildcards: int(1000 + 8 * max(map(plan.megabytes, plan.fitted_for(wildcards.name)))),
        runtime=lambda wildcards: 10 * len(plan.fitted_for(wildcards.name)),
    run:
        this_run.report(wildcards.name, output[0], log[0])


rule index:
    localrule: True
    input:
        lambda _: plan.reports_to_make,
    output:
        "results/index-{key}.html",
    log:
        "results/index-{key}.log",
    run:
        this_run.index(output[0])
