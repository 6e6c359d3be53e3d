package sightline.compare.profile;

import java.util.List;
import sightline.analysis.time.SpanDefinition;
import sightline.model.Api;
import sightline.report.Report;

/**
 * What is computed for each of the runs that are compared.
 *
 * @param apis those among OpenACC, MPI and NVTX that all runs recorded. An event that only one has must not look like a change
 */
public record ProfilePlan(SpanDefinition span, List<Api> apis, List<Report> reports) {
    static final List<Api> OPTIONAL_APIS = List.of(Api.OPENACC, Api.MPI, Api.NVTX);

    public static ProfilePlan createPlan(List<RunSetup> setups, List<Report> reports) {
        List<Api> apis = OPTIONAL_APIS.stream()
                .filter(api -> setups.stream().allMatch(setup -> setup.hasData(api)))
                .toList();
        SpanDefinition span = setups.stream().anyMatch(RunSetup::hasGpuWork)
                ? SpanDefinition.GPU_WORK
                : apis.contains(Api.MPI) ? SpanDefinition.MPI : SpanDefinition.ALL_EVENTS;
        return new ProfilePlan(span, apis, reports);
    }
}
