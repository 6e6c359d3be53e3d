package sightline.compare.profile;

import java.util.List;
import sightline.model.Api;
import sightline.model.Run;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Several runs of one program on one input, whose mean stands for them. */
public record Repeats(List<RunSource> sources) implements RunSource {
    /** Throws {@link BadInputException} if the metadata shows that the runs are no repeats. */
    public Repeats {
        RunSource first = sources.getFirst();
        for (RunSource other : sources) {
            if (!other.getSetup().formatRankCount().equals(first.getSetup().formatRankCount())) {
                throw createError(
                        first,
                        other,
                        "they have " + first.getSetup().formatRankCount() + " and "
                                + other.getSetup().formatRankCount()
                                + " ranks. 'sightline trend' compares rank counts");
            }
            for (Api api : Api.values()) {
                if (api != Api.CPU
                        && other.getSetup().hasData(api) != first.getSetup().hasData(api)) {
                    throw createError(first, other, "only one of them recorded " + api.getTitle());
                }
            }
        }
    }

    private static BadInputException createError(RunSource first, RunSource other, String reason) {
        return new BadInputException(
                first.getName() + " and " + other.getName() + " are no repeats of one run: " + reason + ".");
    }

    @Override
    public String getName() {
        return sources.getFirst().getName() + (sources.size() > 1 ? " and " + (sources.size() - 1) + " more" : "");
    }

    @Override
    public RunSetup getSetup() {
        return sources.getFirst().getSetup();
    }

    @Override
    public List<Run> getRuns() {
        return sources.stream().flatMap(source -> source.getRuns().stream()).toList();
    }

    @Override
    public RunProfile computeProfile(ProfilePlan plan, Progress progress) {
        RunProfile mean = sources.getFirst().computeProfile(plan, progress);
        for (RunSource source : sources.subList(1, sources.size())) {
            RunProfile profile = source.computeProfile(plan, progress);
            if (profile.completeness().isTruncated() != mean.completeness().isTruncated()) {
                throw createError(
                        sources.getFirst(), source, "one of them ended early, with MPI_Init and no MPI_Finalize");
            }
            if (!profile.basis().equals(mean.basis())) {
                throw createError(
                        sources.getFirst(),
                        source,
                        "one is a baseline that has an API which the runs to compare it with lack");
            }
            mean = mean.poolRuns(profile);
        }
        return mean;
    }
}
