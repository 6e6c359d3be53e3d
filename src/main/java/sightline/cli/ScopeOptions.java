package sightline.cli;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepOptions;
import sightline.analysis.scope.StepRange;
import sightline.model.RankList;
import sightline.util.DurationParser;
import sightline.util.TimeRange;

/** The options that define a {@link Scope}. */
final class ScopeOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Only from this time since the session's start, such as 1.5s.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Only up to this time, such as 2500ms.")
    private @Nullable String to;

    @Option(names = "--rank", paramLabel = "RANKS", description = "Only these ranks, such as 0,2-3.")
    private @Nullable String ranks;

    @Option(
            names = "--nvtx",
            paramLabel = "NAME",
            description = "Only inside the NVTX ranges of this name, with the GPU work launched there.")
    private String nvtx = "";

    @Option(
            names = "--step",
            paramLabel = "STEPS",
            description = "Only these time steps, such as 10-20, with the GPU work launched there.")
    private @Nullable String stepRange;

    @Option(
            names = "--steps",
            paramLabel = "NAME",
            arity = "0..1",
            description = "The NVTX range that is a time step. Default: detected. In diff, compare the mean step.")
    private @Nullable String stepName;

    @Option(names = "--skip-startup", description = "Only from the first GPU work to the last.")
    private boolean skipStartup;

    @Option(names = "--fold-nvtx", description = "Treat NVTX names that differ only in a counter as one.")
    private boolean foldCounters;

    Scope createScope() {
        TimeRange time = DurationParser.parseTimeRange(from, to);
        StepOptions steps = new StepOptions(
                Objects.requireNonNullElse(stepName, ""),
                stepName != null,
                stepRange == null ? StepRange.ALL : StepRange.parseRange(stepRange));
        return new Scope(
                time, ranks == null ? Set.of() : RankList.parseRanks(ranks), nvtx, skipStartup, foldCounters, steps);
    }
}
